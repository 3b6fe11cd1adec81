// Barriers and warp operations in the places where other tools have mishandled them.
#include <cassert>

#include "cases.h"

__global__ void ragged(int* out) {
  __shared__ int slots[2][64];
  const int t = threadIdx.x;
  int sum = 0;
  for (int round = 0; round < 2 + t; ++round) {
    if (round < 2) {
      slots[round][t] = t * (round + 1);
      __syncthreads();
      sum += slots[round][(t + 33) % 64];
    }
    sum += 1000;
  }
  out[t] = sum;
}

CASE(barrier_in_a_loop_with_per_thread_trip_counts) {
  Array<int> out(64);
  ragged<<<1, 64>>>(out);
  const auto got = out.to_host();
  for (int t = 0; t < 64; ++t) CHECK_EQ(got[t], 3 * ((t + 33) % 64) + 1000 * (2 + t));
}

__global__ void count_blocks(int* work, int* counts, int rounds) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int round = 0; round < rounds; ++round) {
    work[i] += round;
    __syncthreads();
  }
  if (threadIdx.x == 0) {
    atomicAdd(&counts[0], 1);
    counts[1 + blockIdx.x] += 1;
  }
}

CASE(one_threads_region_runs_once) {
  Array<int> work(9 * 100), counts(1 + 9);
  count_blocks<<<9, 100>>>(work, counts, 5);
  const auto got = counts.to_host();
  for (int i = 0; i <= 9; ++i) CHECK_EQ(got[i], i == 0 ? 9 : 1);
  CHECK_EQ(work.to_host()[899], 10);
}

__global__ void reverse_after_assert(int* values) {
  __shared__ int slots[128];
  slots[threadIdx.x] = values[threadIdx.x];
  assert(slots[threadIdx.x] >= 0);
  __syncthreads();
  values[threadIdx.x] = slots[127 - threadIdx.x];
}

__global__ void reverse_after_endless_branch(int* values) {
  __shared__ int slots[128];
  slots[threadIdx.x] = values[threadIdx.x];
  if (slots[threadIdx.x] < 0) {
    printf("negative\n");
    for (;;) __nanosleep(1);
  }
  __syncthreads();
  values[threadIdx.x] = slots[127 - threadIdx.x];
}

CASE(untaken_failure_paths_before_a_barrier) {
  for (auto kernel : {reverse_after_assert, reverse_after_endless_branch}) {
    Array<int> values(128, [](int i) { return i; });
    kernel<<<1, 128>>>(values);
    const auto got = values.to_host();
    for (int i = 0; i < 128; ++i) CHECK_EQ(got[i], 127 - i);
  }
}

__global__ void tiled_scan(int* values, int tiles) {
  __shared__ int slots[1024];
  const int size = blockDim.x * blockDim.y * blockDim.z;
  const int t = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  int carry = 0;
  for (int tile = 0; tile < tiles; ++tile) {
    slots[t] = values[tile * size + t];
    __syncthreads();
    for (int distance = 1; distance < size; distance *= 2) {
      const int left = t >= distance ? slots[t - distance] : 0;
      __syncthreads();
      slots[t] += left;
      __syncthreads();
    }
    values[tile * size + t] = carry + slots[t];
    carry += slots[size - 1];
    __syncthreads();
  }
}

// So many shapes that the engine stops specializing the kernel for each.
CASE(nested_barrier_loops_in_3d_blocks) {
  for (u32 shape = 0; shape < 12; ++shape) {
    const dim3 block(3 + shape, 4 - shape % 3, 2 + shape % 2);
    const int count = 3 * block.x * block.y * block.z;
    Array<int> values(count, [](int i) { return i; });
    tiled_scan<<<1, block>>>(values, 3);
    const auto got = values.to_host();
    for (int i = 0; i < count; ++i) CHECK_EQ(got[i], i * (i + 1) / 2);
  }
}

__global__ void exchange_among_survivors(int* out) {
  __shared__ int slots[21];
  if (threadIdx.x > 20) return;
  slots[threadIdx.x] = 100 + threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = slots[20 - threadIdx.x];
}

CASE(barrier_after_threads_have_returned) {
  Array<int> out(64);
  exchange_among_survivors<<<1, 64>>>(out);
  const auto got = out.to_host();
  for (int t = 0; t < 64; ++t) CHECK_EQ(got[t], t > 20 ? 0 : 120 - t);
}

__global__ void rotate_through_global(int* slots, int* out) {
  int value = threadIdx.x;
  for (int round = 0; round < 1000; ++round) {
    slots[threadIdx.x] = value + 1;
    __syncthreads();
    value = slots[(threadIdx.x + 37) % 128];
    __syncthreads();
  }
  out[threadIdx.x] = value;
}

CASE(barrier_orders_global_memory) {
  Array<int> slots(128), out(128);
  rotate_through_global<<<1, 128>>>(slots, out);
  const auto got = out.to_host();
  for (int t = 0; t < 128; ++t) CHECK_EQ(got[t], (t + 37 * 1000) % 128 + 1000);
}

__global__ void vote_until_done(int* out) {
  int left = threadIdx.x % 5, rounds = 0, work = 0;
  while (__syncthreads_or(left > 0)) {
    ++rounds;
    --left;
    if (threadIdx.x == 3) continue;
    work += rounds;
  }
  out[threadIdx.x] = 100 * rounds + work;
}

CASE(loop_on_a_block_vote_that_one_thread_cuts_short) {
  Array<int> out(64);
  vote_until_done<<<1, 64>>>(out);
  const auto got = out.to_host();
  for (int t = 0; t < 64; ++t) CHECK_EQ(got[t], t == 3 ? 400 : 410);
}

__global__ void shuffle_down(int* out, int distance, int width) {
  const int lanes = min(32, int(blockDim.x - threadIdx.x / 32 * 32));
  out[threadIdx.x] = __shfl_down_sync(~0u >> (32 - lanes), threadIdx.x, distance, width);
}

CASE(shuffles_down_at_segment_and_block_edges) {
  for (int threads : {48, 256}) {
    Array<int> out(threads);
    for (int width : {8, 32}) {
      for (int distance : {1, 16, 31}) {
        shuffle_down<<<1, threads>>>(out, distance, width);
        const auto got = out.to_host();
        for (int t = 0; t < threads; ++t) {
          const int source = t % width + distance < width ? t + distance : t;
          if (source < threads) CHECK_EQ(got[t], source);
        }
      }
    }
  }
}
