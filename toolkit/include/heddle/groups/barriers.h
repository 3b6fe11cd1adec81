// Barriers for the groups that the hardware has none for: a whole grid, and some warps of a block.
#pragma once

#include "../../cuda_runtime.h"

#define __HEDDLE_GROUP_FUNCTION__ __device__ __forceinline__

namespace cooperative_groups {
namespace details {

__HEDDLE_GROUP_FUNCTION__ unsigned lane() { return __nvvm_read_ptx_sreg_laneid(); }
__HEDDLE_GROUP_FUNCTION__ unsigned block_threads() { return blockDim.x * blockDim.y * blockDim.z; }
__HEDDLE_GROUP_FUNCTION__ unsigned rank_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__HEDDLE_GROUP_FUNCTION__ unsigned long long grid_blocks() {
  return 1ull * gridDim.x * gridDim.y * gridDim.z;
}
__HEDDLE_GROUP_FUNCTION__ unsigned long long block_in_grid() {
  return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

template <class T>
__HEDDLE_GROUP_FUNCTION__ T poll(const T* address) {
  return *static_cast<const volatile T*>(address);
}

/// Launches that run at once share a few of these. A launch owns one from its first block's arrival
/// to its last one's, and leaves it as it found it, so the host has nothing to set up.
class GridBarrier {
 public:
  /// The owner in the upper half, or 0, and the number of rounds so far in the lower.
  using State = unsigned long long;

  static __HEDDLE_GROUP_FUNCTION__ GridBarrier& of_this_launch() {
    static GridBarrier barriers[32];
    return barriers[launch_id() % 32];
  }

  /// For one thread of each block. The round is over when the state differs from the result.
  __HEDDLE_GROUP_FUNCTION__ State arrive() {
    __threadfence();
    State owned = acquire();
    if (atomicAdd(&arrivals_, 1u) + 1 == grid_blocks()) {
      atomicExch(&arrivals_, 0u);
      __threadfence();
      atomicExch(&state_, State{static_cast<unsigned>(owned + 1)});
    }
    return owned;
  }

  __HEDDLE_GROUP_FUNCTION__ void wait(State round) {
    while (poll(&state_) == round) {
    }
    __threadfence();
  }

 private:
  static __HEDDLE_GROUP_FUNCTION__ unsigned launch_id() {
    unsigned long long id;
    asm("mov.u64 %0, %%gridid;" : "=l"(id));
    return id;
  }

  __HEDDLE_GROUP_FUNCTION__ State acquire() {
    State owner = State{launch_id() | 1u << 31} << 32;
    State state = poll(&state_);
    while ((state ^ owner) >> 32 != 0) {
      State free = static_cast<unsigned>(state);
      state = atomicCAS(&state_, free, owner | free);
    }
    __threadfence();
    return state;
  }

  State state_;
  unsigned arrivals_;
};

/// The count of arrivals for the calling thread's tile of several warps. Tiles are aligned powers
/// of two, so no two of any sizes have the same middle warp.
__HEDDLE_GROUP_FUNCTION__ unsigned& tile_arrivals(unsigned tile_threads) {
  __shared__ unsigned arrivals[32];
  return arrivals[((rank_in_block() & ~(tile_threads - 1)) + tile_threads / 2) / 32];
}

/// There are too few named barriers for all the tiles that a block may have.
__HEDDLE_GROUP_FUNCTION__ void sync_warps(unsigned tile_threads) {
  __syncwarp();
  if (lane() == 0) {
    unsigned* arrivals = &tile_arrivals(tile_threads);
    __threadfence_block();
    unsigned last = atomicAdd(arrivals, 1u) | (tile_threads / 32 - 1);
    while (static_cast<int>(poll(arrivals) - last) <= 0) {
    }
    __threadfence_block();
  }
  __syncwarp();
}

}  // namespace details
}  // namespace cooperative_groups
