// What every file of kernels needs.
#pragma once

#include "common/error.h"
#include "dft/geometry.h"

namespace dft {

inline constexpr int kWarpSize = 32;
/// The threads in a block of a kernel that walks a field as a flat array.
inline constexpr int kFlatBlock = 256;

__host__ __device__ constexpr int divide_up(int count, int group) {
  return (count + group - 1) / group;
}

inline int3 points_of(const Grid& grid) { return {grid.points[0], grid.points[1], grid.points[2]}; }

template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), dim3 blocks, dim3 threads, const Arguments&... values) {
  kernel<<<blocks, threads>>>(Parameters(values)...);
  app::check(cudaGetLastError());
}

__device__ inline int flat_index() { return blockIdx.x * kFlatBlock + threadIdx.x; }

template <class Number>
__device__ Number warp_sum(Number value) {
#pragma unroll
  for (int offset = kWarpSize / 2; offset > 0; offset /= 2) {
    value += __shfl_xor_sync(~0u, value, offset);
  }
  return value;
}

/// For a block of one warp: adds up each of its threads' values, and stores the sums as part `part`
/// of `parts`, in the layout that `Sums` reads.
template <int kCount>
__device__ void store_partial_sums(const float (&values)[kCount], float* partials, int part,
                                   int parts) {
  static_assert(kCount <= kWarpSize);
  float mine = 0;
#pragma unroll
  for (int k = 0; k < kCount; ++k) {
    float sum = warp_sum(values[k]);
    if (threadIdx.x == k) mine = sum;
  }
  if (threadIdx.x < kCount) partials[threadIdx.x * parts + part] = mine;
}

}  // namespace dft
