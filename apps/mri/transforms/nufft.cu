// F^H by spreading, an inverse FFT, and division by the window's transform.
#include <algorithm>
#include <cmath>
#include <vector>

#include "mri/kernels.cuh"
#include "mri/transforms/adjoint.h"
#include "mri/transforms/spreader.h"

namespace mri {
namespace {

/// `factors` has those of x, then those of y, then those of z.
__global__ void scale_along_axes(Extent size, const float* __restrict__ factors, Complex* images,
                                 int count) {
  Voxel voxel(size);
  if (!voxel.exists) return;
  float factor = factors[voxel.x] * factors[size.x + voxel.y] * factors[size.x + size.y + voxel.z];
  for (int image = 0; image < count; ++image) {
    Complex& value = images[image * size.count() + voxel.index];
    value = factor * value;
  }
}

/// On a grid of twice the size, each cell of width is worth nearly a digit.
Window window_for(double tolerance) {
  return {std::min(int(std::ceil(std::log10(3 / tolerance))) + 1, Window::kWidest)};
}

std::vector<float> window_corrections(Extent size, const GridMap& map) {
  std::vector<float> factors;
  for (int axis = 0; axis < 3; ++axis) {
    int points = size[axis], cells = map.grid[axis];
    for (int n = 0; n < points; ++n) {
      double gain = cells == 1 ? 1 : map.window.transform(double(n - points / 2) / cells);
      factors.push_back(1 / (gain * std::sqrt(points)));
    }
  }
  return factors;
}

class Nufft : public Adjoint {
 public:
  Nufft(PaddedFft& fft, const GridMap& map, int most_samples)
      : fft_(fft),
        spreader_(map, {fft.size().x / 2, fft.size().y / 2, fft.size().z / 2}, most_samples),
        corrections_(window_corrections(fft.size(), map)) {}

  void set_trajectory(Trajectory trajectory) override { spreader_.set_trajectory(trajectory); }

  void apply(const Complex* samples, Complex* images, int count) override {
    fft_.inverse([&](const Slab& slab) { spreader_.spread(samples, slab); }, images, count);
    VoxelLaunch launch(fft_.size());
    scale_along_axes<<<launch.grid, launch.block>>>(fft_.size(), corrections_.data(), images,
                                                    count);
    check_launch();
  }

 private:
  PaddedFft& fft_;
  Spreader spreader_;
  app::DeviceArray<float> corrections_;
};

}  // namespace

std::unique_ptr<Adjoint> make_nufft(PaddedFft& fft, int most_samples, double tolerance) {
  Extent size = fft.size(), grid = fft.grid();
  double3 cells_per_cycle{double(grid.x) / size.x, double(grid.y) / size.y,
                          double(grid.z) / size.z};
  return std::make_unique<Nufft>(fft, GridMap{grid, window_for(tolerance), cells_per_cycle},
                                 most_samples);
}

size_t nufft_bytes_needed(Extent size, int most_samples) {
  return Spreader::bytes_needed(size, most_samples);
}

}  // namespace mri
