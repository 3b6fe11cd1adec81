#include "mri/transforms/density.h"

#include <algorithm>
#include <cmath>

#include "mri/kernels.cuh"
#include "mri/transforms/spreader.h"

namespace mri {
namespace {

constexpr int kWidth = 5;
/// On a finer grid, the window would not bridge the gap.
constexpr double kCellsPerGap = 1.85;
constexpr int kIterations = 10;

int slab_planes(Extent grid) { return std::min(grid.z, 4 * kSlabStep); }

/// The cells that a window covers along a periodic axis.
struct Footprint {
  __device__ Footprint(double center, int cells) {
    double first = ceil(center - 0.5 * kWidth);
#pragma unroll
    for (int i = 0; i < kWidth; ++i) {
      cell[i] = (int(first) + i + 2 * cells) % cells;
      weight[i] = cells == 1 ? i == 0 : Window{kWidth}(float(first - center) + i);
    }
  }

  int cell[kWidth];
  float weight[kWidth];
};

/// Adds the slab's part of the density at each sample.
__global__ void interpolate(GridMap map, Trajectory trajectory, Slab slab, float* densities) {
  int m = thread_index();
  if (m >= trajectory.count) return;
  Frequency k = trajectory.points[m];
  Footprint z(k.z * map.cells_per_cycle.z, map.grid.z);
  auto is_in_slab = [&](int plane) { return unsigned(plane - slab.first_plane) < slab.planes; };
  if (!is_in_slab(z.cell[0]) && !is_in_slab(z.cell[kWidth - 1])) return;
  Footprint x(k.x * map.cells_per_cycle.x, map.grid.x), y(k.y * map.cells_per_cycle.y, map.grid.y);
  float sum = 0;
  for (int l = 0; l < kWidth; ++l) {
    if (!is_in_slab(z.cell[l]) || z.weight[l] == 0) continue;
    int plane = (z.cell[l] - slab.first_plane) * map.grid.x * map.grid.y;
#pragma unroll
    for (int j = 0; j < kWidth; ++j) {
#pragma unroll
      for (int i = 0; i < kWidth; ++i) {
        sum += z.weight[l] * y.weight[j] * x.weight[i] *
               slab.cells[plane + spectrum_index(y.cell[j], x.cell[i], map.grid.x)].re;
      }
    }
  }
  densities[m] += sum;
}

__global__ void start_weights(int count, Complex* samples) {
  int m = thread_index();
  if (m < count) samples[m] = {1, 0};
}

/// The weights replace the densities. At the fixed point, every density is `target`.
__global__ void divide_by_density(int count, float target, Complex* samples, float* densities) {
  int m = thread_index();
  if (m >= count) return;
  samples[m].re *= target / densities[m];
  densities[m] = samples[m].re;
}

}  // namespace

app::DeviceArray<float> compute_density_weights(Extent size, Trajectory trajectory, float gap) {
  double scale = kCellsPerGap / gap;
  GridMap map{PaddedFft::grid_for(size), {kWidth}, {scale, scale, size.is_3d() ? scale : 0}};
  Spreader spreader(map, {0, 0, 0}, trajectory.count);
  spreader.set_trajectory(trajectory);
  int planes = slab_planes(map.grid);
  app::DeviceArray<Complex> cells(size_t(planes) * map.grid.x * map.grid.y);
  app::DeviceArray<Complex> samples(trajectory.count);
  app::DeviceArray<float> weights(trajectory.count);

  // What two convolutions with the window make of a weight of one for each Cartesian cell.
  double area = map.window.transform(0);
  double target = std::pow(area * area / scale, size.is_3d() ? 3 : 2);
  unsigned blocks = blocks_for(trajectory.count);
  start_weights<<<blocks, kBlock>>>(trajectory.count, samples.data());
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    weights.zero();
    for (int first = 0; first < map.grid.z; first += planes) {
      Slab slab{cells.data(), first, planes};
      spreader.spread(samples.data(), slab);
      interpolate<<<blocks, kBlock>>>(map, trajectory, slab, weights.data());
    }
    divide_by_density<<<blocks, kBlock>>>(trajectory.count, target, samples.data(), weights.data());
    check_launch();
  }
  return weights;
}

size_t density_bytes_needed(Extent size, int samples) {
  Extent grid = PaddedFft::grid_for(size);
  return Spreader::bytes_needed(size, samples) +
         (size_t(slab_planes(grid)) * grid.x * grid.y + samples) * sizeof(Complex) +
         samples * sizeof(float);
}

}  // namespace mri
