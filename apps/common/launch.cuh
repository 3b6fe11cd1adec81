// What the kernels of every application share.
#pragma once

#include <source_location>

#include "common/error.h"

namespace app {

inline constexpr int kWarpSize = 32;

template <class Count>
__host__ __device__ constexpr Count divide_up(Count count, int group) {
  return (count + group - 1) / group;
}

inline void check_launch(std::source_location where = std::source_location::current()) {
  check(cudaGetLastError(), where);
}

/// The values are converted to the kernel's parameters.
template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), dim3 blocks, dim3 threads, const Arguments&... values) {
  kernel<<<blocks, threads>>>(Parameters(values)...);
  check_launch();
}

/// Among all the threads along x.
__device__ inline int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

/// Every thread of the warp calls it, and gets the sum.
template <class Number>
__device__ Number warp_sum(Number value) {
#pragma unroll
  for (int offset = kWarpSize / 2; offset > 0; offset /= 2) {
    value += __shfl_xor_sync(~0u, value, offset);
  }
  return value;
}

}  // namespace app
