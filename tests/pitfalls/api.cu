// The runtime is as strict as a GPU's, and does what it advertises.
#include <thread>

#include "cases.h"

__global__ void store(int* p, int value) { *p = value; }

CASE(launches_beyond_the_limits_fail) {
  Array<int> cell(1);
  store<<<1, 1025>>>(cell, 1);
  CHECK(cudaGetLastError() != cudaSuccess);
  store<<<1, 1, 49 * 1024>>>(cell, 1);
  CHECK(cudaGetLastError() != cudaSuccess);
  CHECK_EQ(cell.to_host()[0], 0);
}

CASE(a_failed_call_leaves_nothing_half_built) {
  try {
    const cudaResourceDesc no_array = {};
    const cudaTextureDesc sampling = {};
    cudaTextureObject_t texture;
    if (cudaError_t error = cudaCreateTextureObject(&texture, &no_array, &sampling, nullptr)) {
      throw error;
    }
    CHECK(!"a texture of no array is refused");
  } catch (cudaError_t error) {
    CHECK_EQ(cudaGetLastError(), error);
  }
  Array<int> cell(1);
  store<<<1, 1>>>(cell, 5);
  CHECK_EQ(cell.to_host()[0], 5);
}

bool advertises(cudaDeviceAttr attribute) {
  int value = 0;
  CHECK_CUDA(cudaDeviceGetAttribute(&value, attribute, 0));
  return value != 0;
}

void expect_kernel_writes(int* host, int* device) {
  *host = 0;
  store<<<1, 1>>>(device, 9);
  CHECK_CUDA(cudaDeviceSynchronize());
  CHECK_EQ(*host, 9);
}

CASE(advertised_kinds_of_memory_work) {
  int *host, *device;
  if (advertises(cudaDevAttrManagedMemory)) {
    CHECK_CUDA(cudaMallocManaged(&host, sizeof(int)));
    expect_kernel_writes(host, host);
    CHECK_CUDA(cudaFree(host));
  }
  if (advertises(cudaDevAttrCanMapHostMemory)) {
    CHECK_CUDA(cudaHostAlloc(&host, sizeof(int), cudaHostAllocMapped));
    CHECK_CUDA(cudaHostGetDevicePointer(&device, host, 0));
    expect_kernel_writes(host, device);
    CHECK_CUDA(cudaFreeHost(host));
  }
  host = static_cast<int*>(aligned_alloc(4096, 4096));
  if (advertises(cudaDevAttrHostRegisterSupported)) {
    CHECK_CUDA(cudaHostRegister(host, 4096, cudaHostRegisterMapped));
    CHECK_CUDA(cudaHostGetDevicePointer(&device, host, 0));
    expect_kernel_writes(host,
                         advertises(cudaDevAttrCanUseHostPointerForRegisteredMem) ? host : device);
    CHECK_CUDA(cudaHostUnregister(host));
  }
  if (advertises(cudaDevAttrPageableMemoryAccess)) expect_kernel_writes(host, host);
  if (advertises(cudaDevAttrMemoryPoolsSupported)) {
    CHECK_CUDA(cudaMallocAsync(&device, sizeof(int), nullptr));
    store<<<1, 1>>>(device, 4);
    CHECK_CUDA(cudaMemcpy(host, device, sizeof(int), cudaMemcpyDeviceToHost));
    CHECK_CUDA(cudaFreeAsync(device, nullptr));
    CHECK_EQ(*host, 4);
  }
  free(host);
}

__global__ void meet(int* arrived) {
  if (threadIdx.x != 0) return;
  atomicAdd(arrived, 1);
  while (*(volatile int*)arrived < gridDim.x) continue;
}

CASE(advertised_cooperative_launch_works) {
  if (!advertises(cudaDevAttrCooperativeLaunch)) return;
  int processors, blocks_each;
  CHECK_CUDA(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
  CHECK_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, meet, 64, 0));
  Array<int> arrived(1);
  int* pointer = arrived;
  void* arguments[] = {&pointer};
  CHECK_CUDA(cudaLaunchCooperativeKernel((void*)meet, processors * blocks_each, 64, arguments));
  CHECK_EQ(arrived.to_host()[0], processors * blocks_each);
}

CASE(advertised_peer_access_works) {
  int devices, can_access = 0;
  CHECK_CUDA(cudaGetDeviceCount(&devices));
  if (devices > 1) CHECK_CUDA(cudaDeviceCanAccessPeer(&can_access, 1, 0));
  if (!can_access) return;
  Array<int> cell(1);
  CHECK_CUDA(cudaSetDevice(1));
  CHECK_CUDA(cudaDeviceEnablePeerAccess(0, 0));
  store<<<1, 1>>>(cell, 6);
  CHECK_CUDA(cudaDeviceSynchronize());
  CHECK_CUDA(cudaSetDevice(0));
  CHECK_EQ(cell.to_host()[0], 6);
}

__global__ void churn(int* counter) {
  for (int i = 0; i < 100; ++i) atomicAdd(counter, 1);
}

// Last, so that main returns at once.
CASE(exit_with_work_on_a_per_thread_stream) {
  std::thread([] {
    int* counter;
    CHECK_CUDA(cudaMalloc(&counter, sizeof(int)));
    for (int i = 0; i < 4; ++i) churn<<<16, 64, 0, cudaStreamPerThread>>>(counter);
    CHECK_CUDA(cudaGetLastError());
  }).join();
}
