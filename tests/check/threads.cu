// race, and the barriers of a grid.

#include <cooperative_groups.h>

#include "cases.h"

__global__ void reverse(int* x, bool waits) {
  __shared__ int tile[128];
  tile[threadIdx.x] = x[TID];  // missing_barrier: race
  if (waits) __syncthreads();
  x[TID] = tile[127 - threadIdx.x];  // missing_barrier: race
}
CASE(missing_barrier) { reverse<<<2, 128>>>(Array<int>(256), false); }
CASE(with_barrier) { reverse<<<2, 128>>>(Array<int>(256), true); }

__global__ void sum_tiles(const int* in, int* out, bool waits) {
  __shared__ int tile[64];
  int sum = 0;
  for (int round = 0; round < 2; ++round) {
    tile[threadIdx.x] = in[round * 64 + threadIdx.x];  // tile_reused_early: race
    __syncthreads();
    for (int value : tile) sum += value;
    if (waits) __syncthreads();
  }
  out[TID] = sum;
}
CASE(tile_reused_early) { sum_tiles<<<1, 64>>>(Array<int>(128), Array<int>(64), false); }
CASE(tile_reused) { sum_tiles<<<1, 64>>>(Array<int>(128), Array<int>(64), true); }

__global__ void last_writer(int* out) {
  __shared__ int winner;
  winner = threadIdx.x;  // shared_scalar: race
  __syncthreads();
  out[TID] = winner;
}
CASE(shared_scalar) { last_writer<<<1, 64>>>(Array<int>(64)); }

__global__ void any_zero(const int* in, int* found) {
  if (in[TID] == 0) *found = 1;
}
CASE(same_value) { any_zero<<<4, 64>>>(Array<int>(256), Array<int>(1)); }

__global__ void tally(int* out, bool waits) {
  __shared__ int total;
  if (threadIdx.x == 0) total = 0;  // cleared_without_barrier: race
  if (waits) __syncthreads();
  atomicAdd(&total, 1);
  __syncthreads();
  out[TID] = total;
}
CASE(cleared_without_barrier) { tally<<<1, 32>>>(Array<int>(32), false); }
CASE(cleared_before_barrier) { tally<<<1, 32>>>(Array<int>(32), true); }

__global__ void warp_sum(int* out, bool waits) {
  __shared__ int sums[32];
  sums[threadIdx.x] = threadIdx.x;
  __syncwarp();
  for (int step = 16; step > 0; step /= 2) {
    if (threadIdx.x < step) sums[threadIdx.x] += sums[threadIdx.x + step];  // lanes_in_step: race
    if (waits) __syncwarp();
  }
  if (threadIdx.x == 0) *out = sums[0];
}
CASE(lanes_in_step) { warp_sum<<<1, 32>>>(Array<int>(1), false); }
CASE(lanes_synchronized) { warp_sum<<<1, 32>>>(Array<int>(1), true); }

__global__ void swap_in_half_warps(int* out, int distance) {
  __shared__ int slots[32];
  slots[threadIdx.x] = threadIdx.x;
  __syncwarp(threadIdx.x < 16 ? 0xffff : 0xffff0000);
  out[TID] = slots[threadIdx.x ^ distance];  // across_half_warps: race
}
CASE(across_half_warps) { swap_in_half_warps<<<1, 32>>>(Array<int>(32), 16); }
CASE(within_half_warps) { swap_in_half_warps<<<1, 32>>>(Array<int>(32), 8); }

__global__ void add_to_total(int* total) {
  if (threadIdx.x == 0) *total += blockIdx.x;  // blocks_share_sum: race
}
CASE(blocks_share_sum) { add_to_total<<<8, 32>>>(Array<int>(1)); }
CASE(launches_share_sum) {
  Array<int> total(1);
  for (int i = 0; i < 8; ++i) add_to_total<<<1, 32>>>(total);
}

__global__ void shift_left(int* x) {
  int next = x[TID + 1];
  __syncthreads();
  x[TID] = next;  // in_place_across_blocks: race
}
CASE(in_place_across_blocks) { shift_left<<<2, 64>>>(Array<int>(129)); }
CASE(in_place_within_block) { shift_left<<<1, 128>>>(Array<int>(129)); }

__global__ void write_bytes(char* text, int stride) {
  text[TID / stride] = TID;  // bytes_collide: race
}
CASE(bytes_collide) { write_bytes<<<1, 64>>>(Array<char>(64), 2); }
CASE(bytes_side_by_side) { write_bytes<<<1, 64>>>(Array<char>(64), 1); }

__global__ void count_in_block(int* total) {
  atomicAdd_block(total, 1);  // block_scope_across_blocks: race
}
CASE(block_scope_across_blocks) { count_in_block<<<2, 32>>>(Array<int>(1)); }
CASE(block_scope_within_block) { count_in_block<<<1, 64>>>(Array<int>(1)); }

__global__ void add_by_swapping(int* total) {
  int old = *total, expected;
  do {
    expected = old;
    old = atomicCAS(total, expected, __float_as_int(__int_as_float(expected) + 1));
  } while (old != expected);
}
CASE(compare_and_swap_loop) { add_by_swapping<<<4, 64>>>(Array<int>(1)); }

enum Fence { kNoFence, kBlockFence, kDeviceFence };
__device__ void fence(Fence kind) {
  if (kind == kBlockFence) __threadfence_block();
  if (kind == kDeviceFence) __threadfence();
}

__global__ void last_block_sums(int* partial, unsigned* done, Fence kind) {
  __shared__ bool is_last;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = 1;  // last_block_unfenced: race, last_block_weak_fence: race
    fence(kind);
    is_last = atomicInc(done, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (is_last) atomicAdd(partial + gridDim.x, partial[threadIdx.x]);
  if (is_last && threadIdx.x == 0) *done = 0;
}
CASE(last_block_unfenced) {
  last_block_sums<<<64, 64>>>(Array<int>(65), Array<unsigned>(1), kNoFence);
}
CASE(last_block_weak_fence) {
  last_block_sums<<<64, 64>>>(Array<int>(65), Array<unsigned>(1), kBlockFence);
}
CASE(last_block) { last_block_sums<<<64, 64>>>(Array<int>(65), Array<unsigned>(1), kDeviceFence); }

__global__ void locked_sum(int* locks, int lock_count, int* total, bool unlocks) {
  int* lock = locks + blockIdx.x % lock_count;
  while (atomicCAS(lock, 0, 1) != 0) continue;  // lock_never_released: barrier
  __threadfence();
  *total += 1;  // two_locks: race
  __threadfence();
  if (unlocks) atomicExch(lock, 0);
}
CASE(spin_lock) { locked_sum<<<4, 48>>>(Array<int>(1), 1, Array<int>(1), true); }
CASE(two_locks) { locked_sum<<<4, 1>>>(Array<int>(2), 2, Array<int>(1), true); }
CASE(lock_never_released) { locked_sum<<<2, 1>>>(Array<int>(1), 1, Array<int>(1), false); }

__global__ void plain_flag(int* flag) {
  if (threadIdx.x == 32) *flag = 1;
  if (threadIdx.x == 0) {
    while (*flag == 0) continue;  // spin_on_plain_flag: race
  }
}
CASE(spin_on_plain_flag) { plain_flag<<<1, 64>>>(Array<int>(1)); }

__global__ void rotate(int* x, bool syncs_grid) {
  auto grid = cooperative_groups::this_grid();
  for (int round = 0; round < 3; ++round) {
    int next = x[(TID + 40) % grid.size()];
    grid.sync();
    x[TID] = next + 1;  // block_sync_for_grid: race
    syncs_grid ? grid.sync() : __syncthreads();
  }
}
void launch_rotate(bool syncs_grid) {
  Array<int> x(512);
  void* arguments[] = {&x.data, &syncs_grid};
  cudaLaunchCooperativeKernel(reinterpret_cast<void*>(rotate), 8, 64, arguments);
}
CASE(block_sync_for_grid) { launch_rotate(false); }
CASE(grid_sync) { launch_rotate(true); }

__global__ void hand_over(int* out) {
  __shared__ int slots[32];
  if (threadIdx.x < 32) {
    slots[threadIdx.x] = 1;
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  } else {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    out[threadIdx.x] = slots[63 - threadIdx.x];
  }
}
CASE(named_barrier) { hand_over<<<1, 64>>>(Array<int>(64)); }

__global__ void volatile_sum(int* out) {
  __shared__ volatile int sums[128];
  sums[threadIdx.x] = 1;
  __syncthreads();
  for (unsigned step = blockDim.x / 2; step > 0; step /= 2) {
    if (threadIdx.x < step)
      sums[threadIdx.x] = sums[threadIdx.x] + sums[threadIdx.x + step];  // volatile_warps: race
  }
  if (threadIdx.x == 0) *out = sums[0];
}
CASE(volatile_warps) { volatile_sum<<<1, 128>>>(Array<int>(1)); }
CASE(volatile_lanes) { volatile_sum<<<1, 64>>>(Array<int>(1)); }

__global__ void copy_rows(int* out, const int* in, int pitch) {
  out[blockIdx.x * pitch + threadIdx.x] = in[TID];  // equal_data_collides: race
}
CASE(equal_data_collides) { copy_rows<<<2, 64>>>(Array<int>(128), Array<int>(128), 32); }
CASE(equal_data_apart) { copy_rows<<<2, 64>>>(Array<int>(128), Array<int>(128), 64); }

__global__ void sum_rows(int* sums, const int* in) {
  int sum = in[TID];
  for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(kAllLanes, sum, step);
  sums[TID / 32] = sum;
}
CASE(every_lane_stores_the_sum) { sum_rows<<<2, 64>>>(Array<int>(4), Array<int>(128)); }

__global__ void spread(int* out, const int* in) {
  out[0] = in[0] + 1;
  out[1 + TID / 32] = in[TID / 32];
}
CASE(same_source_same_value) { spread<<<2, 64>>>(Array<int>(5), Array<int>(4)); }

__global__ void count_along(volatile int* counts) {
  while (blockIdx.x > 0 && counts[blockIdx.x - 1] == 0) continue;
  counts[blockIdx.x] = blockIdx.x > 0 ? counts[blockIdx.x - 1] + 1 : 1;
}
CASE(flag_read_again) { count_along<<<8, 1>>>(Array<int>(8).data); }

__global__ void exchange(int* x, bool waits_again) {
  cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  x[TID] = TID;
  grid.sync();  // grid_sync_in_plain_launch: barrier
  int next = x[(TID + 64) % grid.size()];
  if (waits_again) grid.sync();
  x[TID] = next;  // second_grid_sync_missing: race
}
void exchange_cooperatively(bool waits_again) {
  Array<int> x(256);
  void* arguments[] = {&x.data, &waits_again};
  cudaLaunchCooperativeKernel(exchange, 4, 64, arguments);
}
CASE(second_grid_sync_missing) { exchange_cooperatively(false); }
CASE(both_grid_syncs) { exchange_cooperatively(true); }
CASE(grid_sync_in_plain_launch) { exchange<<<4, 64>>>(Array<int>(256), true); }
