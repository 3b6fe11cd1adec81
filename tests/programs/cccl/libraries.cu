// nvcc: -arch=sm_90 --extended-lambda
// A little of each of Thrust, CUB and libcu++.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <thrust/device_vector.h>
#include <thrust/scan.h>
#include <thrust/tabulate.h>

#include <cub/block/block_reduce.cuh>
#include <cuda/atomic>
#include <cuda/barrier>

#include "check.h"

namespace cg = cooperative_groups;

constexpr int kThreads = 96;

__global__ void sum_twice(const int* values, int* total) {
  using Reduce = cub::BlockReduce<int, kThreads>;
  __shared__ Reduce::TempStorage storage;
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ int copy[kThreads];
  cg::thread_block block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, kThreads);
  block.sync();
  cuda::memcpy_async(block, copy, values + blockIdx.x * kThreads, sizeof copy, barrier);
  barrier.arrive_and_wait();

  cuda::atomic_ref<int, cuda::thread_scope_device> atomic(*total);
  int value = copy[kThreads - 1 - threadIdx.x];
  int sum = Reduce(storage).Sum(value);
  if (threadIdx.x == 0) atomic += sum;
  cg::reduce_update_async(cg::tiled_partition<32>(block), atomic, value, cg::plus<int>());
}

int main() {
  constexpr int kCount = 20000;
  thrust::device_vector<int> values(kCount);
  thrust::tabulate(values.begin(), values.end(), [] __device__(int i) -> int { return i % 2; });
  thrust::inclusive_scan(values.begin(), values.end(), values.begin());
  CHECK_EQ(int{values.back()}, kCount / 2);

  DeviceArray<int> total(1);
  sum_twice<<<2, kThreads>>>(values.data().get(), total.data());
  CHECK_EQ(total.to_host()[0], 2 * kThreads * kThreads);
}
