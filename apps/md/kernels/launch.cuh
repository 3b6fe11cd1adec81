// Launches with one thread for each item.
#pragma once

#include "common/error.h"

namespace md {

constexpr int kBlockThreads = 128;

inline int blocks_for(int items, int per_block) { return (items + per_block - 1) / per_block; }

__device__ inline int thread_item() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <class... Parameters, class... Arguments>
void launch_over(int items, void (*kernel)(Parameters...), const Arguments&... arguments) {
  if (items == 0) return;
  kernel<<<blocks_for(items, kBlockThreads), kBlockThreads>>>(arguments...);
  app::check(cudaGetLastError());
}

}  // namespace md
