// The ways to launch, their limits, kernels' attributes, and occupancy.
#include "expect.h"

__global__ void __launch_bounds__(64) bounded() {}

__global__ void use_shared(int* out, int last) {
  __shared__ volatile int fixed[256];
  extern __shared__ volatile int dynamic[];
  fixed[threadIdx.x] = dynamic[last] = 3;
  *out = fixed[0] + dynamic[last];
}

struct alignas(16) Wide {
  double values[3];
};

__global__ void mix_parameters(char a, Wide b, short c, double* out) { *out = a + b.values[2] + c; }

int launch_and_return(int* cell) {
  append<<<1, 1>>>(cell, 1);
  return 2;
}

void test_ways_to_launch() {
  DeviceArray<int> cell(1);
  int* digits = cell.data();
  append<<<1, 1>>>(digits, launch_and_return(digits));
  int digit = 3;
  void* arguments[] = {&digits, &digit};
  EXPECT_OK(cudaLaunchKernel((void*)append, 1, 1, arguments, 0, nullptr));
  EXPECT_OK(cudaLaunchCooperativeKernel((void*)append, 1, 1, arguments));
  cudaLaunchAttribute priority = {cudaLaunchAttributePriority};
  cudaLaunchConfig_t config = {1, 1, 0, nullptr, &priority, 1};
  EXPECT_OK(cudaLaunchKernelEx(&config, append, digits, char{4}));
  EXPECT_EQ(read(digits), 12334);

  DeviceArray<double> sum(1);
  mix_parameters<<<1, 1>>>(1, {{0, 0, 20}}, 300, sum.data());
  EXPECT_EQ(read(sum.data()), 321);
  EXPECT_ERROR(cudaLaunchKernel((void*)launch_and_return, 1, 1, arguments, 0, nullptr),
               cudaErrorInvalidResourceHandle);
  EXPECT_ERROR(cudaLaunchKernel((const void*)nullptr, 1, 1, arguments, 0, nullptr),
               cudaErrorInvalidDeviceFunction);
  EXPECT_ERROR(cudaLaunchKernel((void*)append, 1, 1, nullptr, 0, nullptr), cudaErrorInvalidValue);
}

cudaError_t try_shape(dim3 grid, dim3 block, size_t shared_bytes = 0) {
  bounded<<<grid, block, shared_bytes>>>();
  return cudaGetLastError();
}

void test_limits() {
  EXPECT_OK(try_shape({1, 65535, 2}, {1, 1, 64}));
  EXPECT_OK(try_shape(1, 1, 48 << 10));
  EXPECT_EQ(try_shape(0, 1), cudaErrorInvalidValue);
  EXPECT_EQ(try_shape(1, 0), cudaErrorInvalidValue);
  EXPECT_EQ(try_shape(1, 65), cudaErrorInvalidValue);
  EXPECT_EQ(try_shape(1, 1025), cudaErrorInvalidValue);
  EXPECT_EQ(try_shape(1U << 31, 1), cudaErrorInvalidValue);
  EXPECT_EQ(try_shape({1, 1, 65536}, 1), cudaErrorInvalidValue);
  EXPECT_EQ(try_shape(1, 1, (48 << 10) + 1), cudaErrorInvalidValue);

  int blocks = 0, processors = 0;
  EXPECT_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded, 64, 0));
  EXPECT_OK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
  EXPECT_OK(cudaLaunchCooperativeKernel((void*)bounded, blocks * processors, 64, nullptr));
  EXPECT_ERROR(cudaLaunchCooperativeKernel((void*)bounded, blocks * processors + 1, 64, nullptr),
               cudaErrorCooperativeLaunchTooLarge);
}

int occupancy(int block_size, size_t shared_bytes) {
  int blocks = -1;
  EXPECT_OK(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, use_shared, block_size, shared_bytes));
  return blocks;
}

void test_attributes_and_occupancy() {
  cudaFuncAttributes attributes;
  EXPECT_OK(cudaFuncGetAttributes(&attributes, bounded));
  EXPECT_EQ(attributes.maxThreadsPerBlock, 64);
  EXPECT_OK(cudaFuncGetAttributes(&attributes, use_shared));
  EXPECT_EQ(attributes.sharedSizeBytes, 1024);
  EXPECT_EQ(attributes.maxDynamicSharedSizeBytes, 47 << 10);
  EXPECT_EQ(attributes.ptxVersion, 75);
  EXPECT_EQ(attributes.preferredShmemCarveout, -1);
  EXPECT_ERROR(cudaFuncGetAttributes(&attributes, (void*)occupancy),
               cudaErrorInvalidResourceHandle);

  EXPECT_EQ(occupancy(32, 0), 32);
  EXPECT_EQ(occupancy(200, 0), 9);
  EXPECT_EQ(occupancy(64, 20000), 10);
  EXPECT_EQ(occupancy(64, 100 << 10), 0);
  EXPECT_EQ(occupancy(2048, 0), 0);
  int grid = 0, block = 0;
  EXPECT_ERROR(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&grid, use_shared, 0, 0),
               cudaErrorInvalidValue);
  EXPECT_OK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, use_shared));
  EXPECT_EQ(block, 1024);
  EXPECT_EQ(grid, 264);
  EXPECT_OK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, use_shared, 0, 300));
  EXPECT_EQ(block, 256);

  constexpr auto kMaxShared = cudaFuncAttributeMaxDynamicSharedMemorySize;
  EXPECT_ERROR(cudaFuncSetAttribute(use_shared, kMaxShared, (226 << 10) + 1),
               cudaErrorInvalidValue);
  EXPECT_ERROR(
      cudaFuncSetAttribute(use_shared, cudaFuncAttributePreferredSharedMemoryCarveout, 101),
      cudaErrorInvalidValue);
  EXPECT_OK(cudaFuncSetAttribute(use_shared, kMaxShared, 226 << 10));
  EXPECT_OK(cudaFuncSetCacheConfig(use_shared, cudaFuncCachePreferShared));
  EXPECT_EQ(occupancy(64, 100 << 10), 2);
  DeviceArray<int> cell(1);
  use_shared<<<1, 1, 226 << 10>>>(cell.data(), (226 << 8) - 1);
  EXPECT_EQ(cell.to_host()[0], 6);
}

int main() {
  test_ways_to_launch();
  test_limits();
  test_attributes_and_occupancy();
  return expect::exit_status();
}
