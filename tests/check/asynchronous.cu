// Copies into shared memory that finish later, and the atomics and barriers of libcu++.

#include <cuda_pipeline.h>

#include <cuda/atomic>
#include <cuda/barrier>

#include "cases.h"

__global__ void prefetch(const int* in, int* out, int in_flight) {
  __shared__ int tiles[2][64];
  int sum = 0;
  __pipeline_memcpy_async(&tiles[0][threadIdx.x], in + threadIdx.x, sizeof(int));
  __pipeline_commit();
  for (int round = 0; round < 4; ++round) {
    __pipeline_memcpy_async(&tiles[1 - round % 2][threadIdx.x], in + TID, sizeof(int));
    __pipeline_commit();
    __pipeline_wait_prior(in_flight);
    __syncthreads();
    sum += tiles[round % 2][63 - threadIdx.x];  // waits_for_too_few_copies: race
    __syncthreads();
  }
  out[TID] = sum;
}
CASE(waits_for_too_few_copies) { prefetch<<<2, 64>>>(Array<int>(128), Array<int>(128), 2); }
CASE(copies_awaited) { prefetch<<<2, 64>>>(Array<int>(128), Array<int>(128), 1); }

__global__ void stage(const int* in, int* out, int expected) {
  __shared__ int tile[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  if (threadIdx.x == 0) init(&barrier, expected);
  __syncthreads();
  cuda::memcpy_async(&tile[threadIdx.x], in + TID, cuda::aligned_size_t<4>(4), barrier);
  barrier.arrive_and_wait();  // barrier_expects_too_many: barrier
  out[TID] = tile[63 - threadIdx.x];
}
CASE(barrier_expects_too_many) { stage<<<1, 64>>>(Array<int>(64), Array<int>(64), 65); }
CASE(copies_meet_at_barrier) { stage<<<2, 64>>>(Array<int>(128), Array<int>(128), 64); }

using Order = cuda::memory_order;
template <cuda::thread_scope kScope>
__global__ void pass_message(int* message, int* flag, int* out, Order release, Order acquire) {
  cuda::atomic_ref<int, kScope> is_ready(*flag);
  if (blockIdx.x == 0) {
    *message = 42;  // relaxed_flag: race, relaxed_wait: race, flag_of_block_scope: race
    is_ready.store(1, release);
  } else {
    while (is_ready.load(acquire) == 0) continue;
    *out = *message;
  }
}
template <cuda::thread_scope kScope>
void send(Order release = cuda::memory_order_release, Order acquire = cuda::memory_order_acquire) {
  pass_message<kScope><<<2, 1>>>(Array<int>(1), Array<int>(1), Array<int>(1), release, acquire);
}
CASE(relaxed_flag) { send<cuda::thread_scope_device>(cuda::memory_order_relaxed); }
CASE(relaxed_wait) {
  send<cuda::thread_scope_device>(cuda::memory_order_release, cuda::memory_order_relaxed);
}
CASE(flag_of_block_scope) { send<cuda::thread_scope_block>(); }
CASE(release_and_acquire) { send<cuda::thread_scope_device>(); }
