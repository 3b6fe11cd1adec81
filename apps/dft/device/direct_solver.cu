#include <numbers>

#include "dft/device/launch.cuh"
#include "dft/device/multigrid.h"

namespace dft {
namespace {

constexpr int kWarps = 16;

/// A block solves one field. Each pass transforms the slowest axis and makes it the fastest, so
/// three passes restore the layout. The transform is its own inverse.
__global__ void solve_by_sines(FieldSpan u, FieldSpan f, FieldSpan scratch, int3 points,
                               const float* tables, const float* shifts) {
  int size = points.x * points.y * points.z;
  float shift = shifts ? shifts[blockIdx.x] : 0;
  const float* eigenvalues =
      tables + points.z * points.z + points.y * points.y + points.x * points.x;
  const float* in = f[blockIdx.x];
  const float* sines = tables;
#pragma unroll 1
  for (int pass = 0; pass < 6; ++pass) {
    int length = pass % 3 == 0 ? points.z : pass % 3 == 1 ? points.y : points.x;
    int lines = size / length;
    float* out = pass % 2 ? u[blockIdx.x] : scratch[blockIdx.x];
    for (int mode = threadIdx.y; mode < length; mode += kWarps) {
      for (int line = threadIdx.x; line < lines; line += kWarpSize) {
        float sum = 0;
        for (int i = 1; i < length; ++i) sum += sines[mode * length + i] * in[i * lines + line];
        if (pass == 2) sum /= eigenvalues[line * length + mode] + shift;
        out[line * length + mode] = sum;
      }
    }
    __syncthreads();
    in = out;
    sines = pass == 2 ? tables : sines + length * length;
  }
}

}  // namespace

DirectSolver::DirectSolver(const Grid& grid, const CompactStencil& stencil) : grid_(grid) {
  std::vector<float> tables;
  std::vector<double> neighbor_sums[3];  // Of a mode's two neighbors, relative to its own value.
  for (int axis = 2; axis >= 0; --axis) {
    int length = grid.points[axis];
    for (int mode = 0; mode < length; ++mode) {
      double angle = std::numbers::pi * mode / length;
      neighbor_sums[axis].push_back(2 * std::cos(angle));
      for (int i = 0; i < length; ++i) {
        tables.push_back(std::sqrt(2.0 / length) * std::sin(angle * i));
      }
    }
  }
  for (double z : neighbor_sums[2]) {
    for (double y : neighbor_sums[1]) {
      for (double x : neighbor_sums[0]) {
        double eigenvalue = stencil.center + stencil.face * (x + y + z) +
                            stencil.edge * (x * y + y * z + z * x) + stencil.corner * x * y * z;
        tables.push_back(eigenvalue > 0 ? eigenvalue : 1);  // A constant has no part in sines.
      }
    }
  }
  tables_ = app::DeviceArray<float>(tables);
}

void DirectSolver::solve(FieldSpan u, FieldSpan f, FieldSpan scratch, const float* shifts) const {
  launch(solve_by_sines, f.count, dim3(kWarpSize, kWarps), u, f, scratch, points_of(grid_),
         tables_.data(), shifts);
}

}  // namespace dft
