// What every file of kernels needs.
#pragma once

#include "common/launch.cuh"
#include "dft/geometry.h"

namespace dft {

using app::divide_up;
using app::kWarpSize;
using app::launch;
using app::thread_index;
using app::warp_sum;

/// The threads in a block of a kernel that walks a field as a flat array.
inline constexpr int kFlatBlock = 256;

inline int3 points_of(const Grid& grid) { return {grid.points[0], grid.points[1], grid.points[2]}; }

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
