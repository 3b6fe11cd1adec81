#include <fmt/core.h>

#include <algorithm>

#include "mri/commands/commands.h"
#include "mri/commands/limits.h"
#include "mri/io/cfl.h"
#include "mri/simulation/phantom.h"
#include "mri/simulation/trajectories.h"

namespace mri {
namespace {

/// The readout and the shots. By default they give about a third as many samples as voxels.
Extent sampling_of(const Simulation& simulation) {
  Extent size = simulation.size;
  int readout = simulation.readout;
  if (readout == 0) readout = std::max(size.x, size.y) * (simulation.is_radial ? 2 : 4);
  int shots = simulation.shots;
  if (shots == 0) shots = std::max(int(size.count() / 3 / readout), size.z);
  return {1, readout, shots};
}

std::vector<Complex> as_cfl(const std::vector<Frequency>& points) {
  std::vector<Complex> values;
  for (Frequency k : points) values.insert(values.end(), {{k.x, 0}, {k.y, 0}, {k.z, 0}});
  return values;
}

}  // namespace

void simulate(const Simulation& simulation) {
  const std::filesystem::path& folder = simulation.folder;
  Extent size = simulation.size;
  int coils = simulation.coils;
  require_indexable("--size", size, 0, 0);
  Extent sampling = sampling_of(simulation);
  require_indexable(folder.string(), {}, sampling.count(), coils);
  double bytes =
      double(size.count() * coils + sampling.count() * (2 * coils + 5)) * sizeof(Complex);
  require_memory(folder.string(), {bytes, bytes});
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error)
    throw app::Error(fmt::format("cannot create {}: {}", folder.string(), error.message()));

  auto* trajectory = simulation.is_radial ? radial_trajectory : spiral_trajectory;
  std::vector<Frequency> points = trajectory(size, sampling.y, sampling.z);
  write_cfl(folder / "traj", Shape({3, sampling.y, sampling.z}), as_cfl(points));
  write_cfl(folder / "kspace", Shape(sampling, coils),
            phantom_samples(size, coils, points, simulation.noise, simulation.seed));
  write_cfl(folder / "sens", Shape(size, coils), phantom_coil_maps(size, coils));
  write_cfl(folder / "truth", Shape(size), phantom_image(size, Contrast::kScanned));
  write_cfl(folder / "reference", Shape(size), phantom_image(size, Contrast::kReference));
}

}  // namespace mri
