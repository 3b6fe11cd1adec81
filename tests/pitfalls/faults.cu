// Kernels that go wrong. A fault spoils the context, so each case needs a process of its own.
#include <cassert>

#include "cases.h"

void expect_sticky(cudaError_t error) {
  CHECK_EQ(cudaDeviceSynchronize(), error);
  cudaGetLastError();
  void* memory;
  CHECK_EQ(cudaMalloc(&memory, 4), error);
}

__global__ void store_at(int* base, long long stride) {
  base[threadIdx.x * stride] = 1;  // The line of the store
}

CASE(null_pointer) {
  store_at<<<1, 32>>>(nullptr, 1);
  expect_sticky(cudaErrorIllegalAddress);
}

CASE(wild_index) {
  Array<int> cell(1);
  store_at<<<1, 32>>>(cell, 1ll << 40);
  expect_sticky(cudaErrorIllegalAddress);
}

CASE(malloc_pointer) {
  int* host = static_cast<int*>(calloc(32, sizeof(int)));
  store_at<<<1, 32>>>(host, 1);
  expect_sticky(cudaErrorIllegalAddress);
  for (int i = 0; i < 32; ++i) CHECK_EQ(host[i], 0);
  free(host);
}

CASE(stack_pointer) {
  int host[32] = {};
  store_at<<<1, 32>>>(host, 1);
  expect_sticky(cudaErrorIllegalAddress);
  for (int value : host) CHECK_EQ(value, 0);
}

__global__ void follow(int** pointers) { *pointers[threadIdx.x] = 1; }

CASE(one_lane_follows_a_host_pointer) {
  int host = 0;
  Array<int> cells(64);
  Array<int*> pointers(64, [&](int i) { return i == 45 ? &host : cells + i; });
  follow<<<1, 64>>>(pointers);
  expect_sticky(cudaErrorIllegalAddress);
  CHECK_EQ(host, 0);
}

__global__ void index_shared(int* out, int index) {
  __shared__ int slots[32];
  slots[threadIdx.x + index] = 1;
  __syncthreads();
  *out = slots[0];
}

CASE(wild_shared_index) {
  Array<int> out(1);
  index_shared<<<1, 32>>>(out, 1 << 20);
  expect_sticky(cudaErrorIllegalAddress);
}

__global__ void give_up(int thread) {
  if (threadIdx.x == thread) __trap();
}

CASE(trap) {
  give_up<<<2, 64>>>(40);
  expect_sticky(cudaErrorLaunchFailure);
}

__global__ void insist(int thread) { assert(threadIdx.x != thread); }

CASE(failed_assertion) {
  insist<<<1, 64>>>(40);
  expect_sticky(cudaErrorAssert);
}

__device__ __noinline__ int descend(int depth, volatile int* above) {
  volatile int frame[64];
  frame[depth % 64] = *above;
  return depth == 0 ? 0 : descend(depth - 1, frame + depth % 64) + frame[depth % 64];
}

__global__ void recurse(int* cell, int depth) { *cell = descend(depth, cell); }

CASE(stack_overflow) {
  Array<int> cell(1);
  recurse<<<1, 1>>>(cell, 1 << 24);
  expect_sticky(cudaErrorIllegalAddress);
}
