#include <fmt/core.h>

#include <cmath>
#include <complex>

#include "mri/commands/commands.h"
#include "mri/io/images.h"

namespace mri {

double compare(const std::filesystem::path& reference, const std::filesystem::path& image, bool fit,
               bool magnitudes) {
  Images wanted = read_images(reference), got = read_images(image);
  if (got.shape != wanted.shape) {
    throw app::Error(fmt::format("{}: it is {}, but {} is {}", cfl_file(image).string(),
                                 got.shape.text(), cfl_file(reference).string(),
                                 wanted.shape.text()));
  }
  auto at = [&](const Images& images, size_t i) {
    Complex value = images.voxels[i];
    return magnitudes ? magnitude(value) : std::complex<double>(value.re, value.im);
  };
  std::complex<double> overlap;
  double wanted_energy = 0, got_energy = 0, error = 0;
  for (size_t i = 0; i < got.voxels.size(); ++i) {
    overlap += std::conj(at(got, i)) * at(wanted, i);
    wanted_energy += std::norm(at(wanted, i));
    got_energy += std::norm(at(got, i));
  }
  if (wanted_energy == 0) {
    throw app::Error(fmt::format("{}: it is all zero", cfl_file(reference).string()));
  }
  std::complex<double> factor = fit && got_energy > 0 ? overlap / got_energy : 1;
  for (size_t i = 0; i < got.voxels.size(); ++i) {
    error += std::norm(factor * at(got, i) - at(wanted, i));
  }
  return std::sqrt(error / wanted_energy);
}

}  // namespace mri
