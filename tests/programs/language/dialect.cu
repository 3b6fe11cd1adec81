// nvcc: -w
// What nvcc accepts and Clang by itself does not.
#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "check.h"

#if !defined(__NVCC__) || !defined(__CUDACC__) || __CUDACC_VER_MAJOR__ < 12
#error Programs recognize a CUDA compiler by these.
#endif

__device__ unsigned sum_of(const uint3& v) { return v.x + v.y + v.z; }

__global__ void built_in_variables() {
  static_assert(std::is_same<decltype(threadIdx), const uint3>::value);
  auto extent = blockDim;
  dim3 place = blockIdx;
  DEVICE_CHECK(extent.x == 3 && extent.y == 2 && extent.z == 1 && place.z < gridDim.z);
  DEVICE_CHECK(sum_of(threadIdx) == threadIdx.x + threadIdx.y);
  DEVICE_CHECK((&threadIdx.x)[blockIdx.z] == (blockIdx.z == 0 ? threadIdx.x : threadIdx.y));
  DEVICE_CHECK(std::min(blockDim.x, gridDim.z) == 2);
}

__managed__ int managed_count = 5;
__device__ __managed__ float managed_values[4] = {1, 2, 3, 4};

__global__ void use_managed() { managed_values[threadIdx.x] *= atomicAdd(&managed_count, 0); }

void test_managed() {
  CHECK_EQ(managed_count, 5);
  ++managed_count;
  use_managed<<<1, 4>>>();
  CHECK_KERNELS();
  float* chosen = managed_count > 0 ? &managed_values[3] : managed_values;
  CHECK_EQ(*chosen, 24);
  CHECK_CUDA(cudaDeviceReset());
  CHECK_EQ(managed_count, 5);
}

struct Counter {
  __device__ Counter() { value = -1; }
  int value = -2;
};
__shared__ Counter file_scope_counter;

template <class T>
__global__ void shared_with_constructor() {
  __shared__ T counters[2];
  if (threadIdx.x == 0) counters[1].value = file_scope_counter.value = blockIdx.x;
  __syncthreads();
  auto count = [=] { atomicAdd(&counters[1].value, 1); };
  count();
  __syncthreads();
  DEVICE_CHECK(__isShared(counters) && __isShared(&file_scope_counter));
  DEVICE_CHECK(counters[1].value == file_scope_counter.value + blockDim.x);
}

template <class T>
__global__ void reverse_through_dynamic_memory() {
  extern __shared__ T buffer[];
  buffer[threadIdx.x] = threadIdx.x;
  __syncthreads();
  DEVICE_CHECK(buffer[63 - threadIdx.x] == 63 - threadIdx.x && uintptr_t(buffer) % 16 == 0);
}

template <class Function>
__global__ void apply(int* out, Function function) {
  out[threadIdx.x] = function(threadIdx.x);
}

void test_lambdas() {
  DeviceArray<int> out(4);
  int offset = 10;
  apply<<<1, 4>>>(out.data(), [=] __device__(int i) { return i + offset; });
  CHECK_EQ(out.to_host()[3], 13);
  auto square = [] __host__ __device__(auto i) { return i * i; };
  [&] { apply<<<1, 4>>>(out.data(), square); }();
  CHECK_EQ(out.to_host()[3], square(3));
}

__global__ void old_style() {
  register int lane = threadIdx.x;
  DEVICE_CHECK(__shfl_xor(lane, 1) == (lane ^ 1) && __ballot(lane < 3) == 7 && __all(1));
}

struct Interval {
  __host__ __device__ Interval(int end);
  template <class T>
  __device__ T length() const;
  int end;
};
Interval::Interval(int end) : end(end) {}
template <class T>
T Interval::length() const {
  return end + threadIdx.x;
}

int twice(int value);
__host__ __device__ int twice(int value) { return 2 * value; }

// Code for Clang may define a function once for each side.
int side() { return 1; }
__device__ int side() { return 2; }

__global__ void qualified_once(Interval interval);
void qualified_once(Interval interval) {
  __device__ __shared__ int length;
#pragma unroll
  length = interval.length<int>();
  DEVICE_CHECK(twice(length) == Interval(6).end && side() == 2);
}

#define READ_REGISTER(name, value) asm("mov.u32 %0, %" #name ";" : "=r"(value))

__global__ void bare_registers() {
  unsigned lane, below, odd;
  asm volatile("mov.u32 %0, %laneid;" : "=r"(lane));
  READ_REGISTER(lanemask_lt, below);
  asm volatile(".reg .u32 %kept; mov.u32 %kept, %%laneid;");
  asm volatile("and.b32 %0, %kept, 1;" : "=r"(odd));
  DEVICE_CHECK(lane == threadIdx.x && __popc(below) == lane && odd == lane % 2);
}

__device__ int set_before_main;
__global__ void set(int value) { set_before_main = value; }
const cudaError_t kEarlyLaunch = (set<<<1, 1>>>(7), cudaDeviceSynchronize());

int main() {
  int value = 0;
  CHECK_CUDA(kEarlyLaunch);
  CHECK_CUDA(cudaMemcpyFromSymbol(&value, set_before_main, sizeof value));
  CHECK_EQ(value, 7);

  int narrowed = 3;
  built_in_variables<<<dim3(1, 1, 2), dim3{narrowed, 2}>>>();
  shared_with_constructor<Counter><<<3, 40>>>();
  reverse_through_dynamic_memory<char><<<1, 64, 64>>>();
  reverse_through_dynamic_memory<double><<<1, 64, 512>>>();
  qualified_once<<<1, 1>>>(Interval(twice(side()) + 1));
  bare_registers<<<1, 32>>>();
  // clang-format off
  old_style << <1, 32 >> > ();
  // clang-format on
  CHECK_KERNELS();
  test_managed();
  test_lambdas();
}
