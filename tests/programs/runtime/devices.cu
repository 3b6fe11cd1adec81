// Devices, their settings, the last error, and reset.
#include <cuda_profiler_api.h>

#include "expect.h"

__device__ int counter = 7;
__global__ void count() { ++counter; }

void test_properties() {
  cudaDeviceProp p;
  EXPECT_OK(cudaGetDeviceProperties(&p, 0));
  EXPECT_EQ(p.major * 10 + p.minor, 90);
  EXPECT_EQ(p.maxThreadsDim[2], 64);
  EXPECT_EQ(p.maxGridSize[1], 65535);
  EXPECT_EQ(p.sharedMemPerBlock, 48 << 10);
  EXPECT_EQ(p.sharedMemPerBlockOptin, 227 << 10);
  EXPECT_EQ(p.totalConstMem, 64 << 10);
  EXPECT_EQ(p.maxTexture2D[1], 65536);
  EXPECT(p.managedMemory && p.canMapHostMemory && p.cooperativeLaunch && p.memoryPoolsSupported);
  int value = 0;
  EXPECT_OK(cudaDeviceGetAttribute(&value, cudaDevAttrMultiProcessorCount, 0));
  EXPECT_EQ(value, p.multiProcessorCount);
  EXPECT_OK(cudaChooseDevice(&value, &p));
  EXPECT_EQ(value, 0);
  char bus[16];
  EXPECT_OK(cudaDeviceGetPCIBusId(bus, sizeof bus, 0));
  EXPECT_OK(cudaDeviceGetByPCIBusId(&value, bus));

  EXPECT_ERROR(cudaGetDeviceProperties(&p, 99), cudaErrorInvalidDevice);
  EXPECT_ERROR(cudaGetDeviceProperties(nullptr, 0), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, -1), cudaErrorInvalidDevice);
  EXPECT_ERROR(cudaDeviceGetAttribute(&value, cudaDeviceAttr(250), 0), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaGetDeviceCount(nullptr), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaGetDevice(nullptr), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaSetDevice(-1), cudaErrorInvalidDevice);
  EXPECT_ERROR(cudaDeviceEnablePeerAccess(0, 0), cudaErrorPeerAccessUnsupported);
  EXPECT_ERROR(cudaDeviceDisablePeerAccess(0), cudaErrorPeerAccessNotEnabled);
  EXPECT_OK(cudaDeviceCanAccessPeer(&value, 0, 0));
  EXPECT_EQ(value, 0);
}

size_t limit(cudaLimit which) {
  size_t value = 0;
  EXPECT_OK(cudaDeviceGetLimit(&value, which));
  return value;
}

void test_settings() {
  unsigned flags = 0;
  EXPECT_OK(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
  EXPECT_OK(cudaGetDeviceFlags(&flags));
  EXPECT_EQ(flags, cudaDeviceScheduleBlockingSync | cudaDeviceMapHost);
  EXPECT_ERROR(cudaSetDeviceFlags(3), cudaErrorInvalidValue);

  EXPECT_EQ(limit(cudaLimitStackSize), 1024);
  EXPECT_EQ(limit(cudaLimitMallocHeapSize), 8 << 20);
  EXPECT_EQ(limit(cudaLimitDevRuntimePendingLaunchCount), 2048);
  EXPECT_EQ(limit(cudaLimitMaxL2FetchGranularity), 64);
  EXPECT_OK(cudaDeviceSetLimit(cudaLimitStackSize, 8192));
  EXPECT_EQ(limit(cudaLimitStackSize), 8192);
  EXPECT_OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
  EXPECT_EQ(limit(cudaLimitMallocHeapSize), 32 << 20);
  EXPECT_ERROR(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 30), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaDeviceSetLimit(cudaLimitDevRuntimeSyncDepth, 4), cudaErrorUnsupportedLimit);
  EXPECT_ERROR(cudaDeviceSetLimit(cudaLimit(77), 4), cudaErrorInvalidValue);

  cudaFuncCache cache;
  EXPECT_OK(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
  EXPECT_OK(cudaDeviceGetCacheConfig(&cache));
  EXPECT_EQ(cache, cudaFuncCachePreferL1);
  EXPECT_OK(cudaProfilerStart());
  EXPECT_OK(cudaProfilerStop());
}

void test_last_error() {
  cudaSetDevice(99);
  cudaFree(&expect::failures);
  EXPECT_OK(cudaDeviceSynchronize());
  EXPECT_EQ(cudaPeekAtLastError(), cudaErrorInvalidValue);
  std::thread([] { EXPECT_OK(cudaGetLastError()); }).join();
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);
  EXPECT_OK(cudaGetLastError());
  EXPECT(!std::strcmp(cudaGetErrorName(cudaErrorNotReady), "cudaErrorNotReady"));
  EXPECT(!std::strcmp(cudaGetErrorString(cudaError_t(4321)), "unrecognized error code"));
}

int read_counter() {
  int value = 0;
  EXPECT_OK(cudaMemcpyFromSymbol(&value, counter, sizeof value));
  return value;
}

void test_reset() {
  count<<<1, 1>>>();
  EXPECT_EQ(read_counter(), 8);
  void* memory = nullptr;
  EXPECT_OK(cudaMalloc(&memory, 1 << 22));
  // Another thread's reset reaches this one too, if that thread has a current device.
  std::thread([] { EXPECT_OK(cudaDeviceReset()); }).join();
  EXPECT_EQ(read_counter(), 8);
  std::thread([] {
    EXPECT_OK(cudaSetDevice(0));
    EXPECT_OK(cudaDeviceReset());
  }).join();
  EXPECT_ERROR(cudaFree(memory), cudaErrorInvalidValue);
  EXPECT_EQ(read_counter(), 7);
  EXPECT_EQ(limit(cudaLimitStackSize), 1024);
  count<<<1, 1>>>();
  EXPECT_EQ(read_counter(), 8);
  EXPECT_OK(cudaDeviceReset());
  EXPECT_OK(cudaDeviceReset());
  EXPECT_EQ(read_counter(), 7);
}

int main() {
  test_properties();
  test_settings();
  test_last_error();
  test_reset();
  return expect::exit_status();
}
