#include "mri/transforms/toeplitz.h"

#include <cmath>

#include "mri/kernels.cuh"

namespace mri {
namespace {

__global__ void shift_phases(Trajectory trajectory, double3 turns_per_cycle, float scale,
                             Complex* phases) {
  int m = thread_index();
  if (m < trajectory.count) phases[m] = scale * phasor(trajectory.points[m], turns_per_cycle);
}

__global__ void halve(Complex* values, int count) {
  int i = thread_index();
  if (i < count) values[i] = 0.5f * values[i];
}

/// Moves the quadrant to its lags, and adds it with its mirror image: that doubles the real part.
__global__ void add_to_spectrum(Extent grid, int2 lag, Slab slab, bool is_first,
                                float* __restrict__ spectrum) {
  int cell = thread_index(), plane_cells = grid.x * grid.y;
  int kx = cell / kRowGroup % grid.x;
  int ky = cell / kRowGroup / grid.x * kRowGroup + cell % kRowGroup;
  Complex shift =
      2.0f / grid.count() * phasor(-double(kx * lag.x) / grid.x - double(ky * lag.y) / grid.y);
  int first = blockIdx.y * kSlabStep;
  for (int plane = first; plane < min(first + kSlabStep, slab.planes); ++plane) {
    float& gain = spectrum[size_t(slab.first_plane + plane) * plane_cells + cell];
    gain = (slab.cells[size_t(plane) * plane_cells + cell] * shift).re + (is_first ? 0 : gain);
  }
}

}  // namespace

void compute_quadrant(int quadrant, Extent size, Adjoint& adjoint, Trajectory trajectory,
                      Complex* phases, Complex* lags) {
  int2 lag = first_lag(quadrant, size);
  auto turns = [](int first, int points) { return double(first + points / 2) / points; };
  shift_phases<<<blocks_for(trajectory.count), kBlock>>>(
      trajectory, {turns(lag.x, size.x), turns(lag.y, size.y), turns(0, size.z)},
      1 / std::sqrt(double(size.count())), phases);
  check_launch();
  adjoint.apply(phases, lags, 1);
}

Toeplitz::Toeplitz(PaddedFft& fft) : fft_(fft), spectrum_(fft.grid().count()) {}

size_t Toeplitz::bytes_needed(Extent size) {
  return PaddedFft::grid_for(size).count() * sizeof(float);
}

void Toeplitz::add_quadrant(int quadrant, Complex* lags) {
  Extent size = fft_.size(), grid = fft_.grid();
  // The plane d_z = 0 is its own mirror image, and would count twice.
  halve<<<blocks_for(size.x * size.y), kBlock>>>(lags, size.x * size.y);
  fft_.forward(lags, 1, [&](const Slab& slab) {
    static_assert(32 * 32 % kBlock == 0, "a plane is a whole number of blocks");
    dim3 blocks(grid.x * grid.y / kBlock, divide_up(slab.planes, kSlabStep));
    add_to_spectrum<<<blocks, kBlock>>>(grid, first_lag(quadrant, size), slab, quadrant == 0,
                                        spectrum_.data());
    check_launch();
  });
}

}  // namespace mri
