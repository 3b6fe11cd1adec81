// Each kind of memory, questions about pointers, and pools.
#include <cstdint>

#include "expect.h"

cudaPointerAttributes attributes_of(const void* pointer) {
  cudaPointerAttributes attributes = {};
  EXPECT_OK(cudaPointerGetAttributes(&attributes, pointer));
  return attributes;
}

void test_device_memory() {
  char* memory = nullptr;
  EXPECT_OK(cudaMalloc(&memory, 1000));
  EXPECT_EQ(uintptr_t(memory) % 256, 0);
  cudaPointerAttributes inside = attributes_of(memory + 999);
  EXPECT_EQ(inside.type, cudaMemoryTypeDevice);
  EXPECT_EQ(inside.device, 0);
  EXPECT_EQ(inside.devicePointer, memory + 999);
  EXPECT_EQ(inside.hostPointer, 0);
  EXPECT_ERROR(cudaFreeHost(memory), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaHostRegister(memory, 100, 0), cudaErrorInvalidValue);
  EXPECT_OK(cudaFree(memory));
  EXPECT_EQ(attributes_of(memory).type, cudaMemoryTypeUnregistered);

  cudaPointerAttributes stack = attributes_of(&memory);
  EXPECT_EQ(stack.type, cudaMemoryTypeUnregistered);
  EXPECT_EQ(stack.device, cudaInvalidDeviceId);
  EXPECT_EQ(stack.devicePointer, 0);
  EXPECT_EQ(stack.hostPointer, &memory);
  EXPECT_EQ(attributes_of(nullptr).type, cudaMemoryTypeUnregistered);

  EXPECT_OK(cudaMalloc(&memory, 0));
  EXPECT_EQ(memory, 0);
  EXPECT_ERROR(cudaMalloc((void**)nullptr, 4), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaMalloc(&memory, SIZE_MAX), cudaErrorMemoryAllocation);
  size_t pitch = 0;
  EXPECT_OK(cudaMallocPitch(&memory, &pitch, 513, 3));
  EXPECT_EQ(pitch, 1024);
  EXPECT_OK(cudaFree(memory));
  EXPECT_OK(cudaMallocPitch(&memory, &pitch, 0, 3));
  EXPECT_ERROR(cudaMallocPitch(&memory, &pitch, 1 << 30, 1 << 30), cudaErrorMemoryAllocation);
  size_t free_bytes = 0, total_bytes = 0;
  EXPECT_OK(cudaMemGetInfo(&free_bytes, &total_bytes));
  EXPECT(0 < free_bytes && free_bytes <= total_bytes);
}

void expect_mapped(int* host) {
  int* device = nullptr;
  EXPECT_OK(cudaHostGetDevicePointer(&device, host, 0));
  *host = 1;
  append<<<1, 1>>>(device, 2);
  CHECK_KERNELS();
  EXPECT_EQ(*host, 12);
  EXPECT_EQ(attributes_of(host).type, cudaMemoryTypeHost);
  EXPECT_EQ(attributes_of(host).hostPointer, host);
  EXPECT_EQ(attributes_of(host).devicePointer, device);
}

void test_host_memory() {
  int* pinned = nullptr;
  unsigned flags = 0;
  EXPECT_OK(cudaHostAlloc(&pinned, 64, cudaHostAllocPortable));
  EXPECT_OK(cudaHostGetFlags(&flags, pinned));
  EXPECT_EQ(flags, cudaHostAllocPortable | cudaHostAllocMapped);
  expect_mapped(pinned + 3);
  EXPECT_ERROR(cudaFree(pinned), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaFreeHost(pinned + 1), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaHostRegister(pinned, 64, 0), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaHostUnregister(pinned), cudaErrorInvalidValue);
  EXPECT_OK(cudaFreeHost(pinned));
  EXPECT_ERROR(cudaFreeHost(pinned), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaHostAlloc(&pinned, 64, 0x100), cudaErrorInvalidValue);
  EXPECT_OK(cudaMallocHost(&pinned, 0));
  EXPECT_OK(cudaFreeHost(nullptr));

  std::vector<int> plain(4096);
  EXPECT_ERROR(cudaHostGetDevicePointer(&pinned, plain.data(), 0), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaHostRegister(plain.data(), 0, 0), cudaErrorInvalidValue);
  EXPECT_OK(cudaHostRegister(plain.data(), 16384, cudaHostRegisterMapped));
  EXPECT_ERROR(cudaHostRegister(&plain[100], 64, 0), cudaErrorHostMemoryAlreadyRegistered);
  expect_mapped(&plain[4000]);
  EXPECT_ERROR(cudaFreeHost(plain.data()), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaHostUnregister(&plain[2000]), cudaErrorInvalidValue);
  EXPECT_OK(cudaHostUnregister(plain.data()));
  EXPECT_ERROR(cudaHostUnregister(plain.data()), cudaErrorHostMemoryNotRegistered);
}

int range_attribute(cudaMemRangeAttribute attribute, const void* begin, size_t bytes) {
  int value = 99;
  EXPECT_OK(cudaMemRangeGetAttribute(&value, sizeof value, attribute, begin, bytes));
  return value;
}

void test_managed_memory() {
  constexpr size_t kHalf = 1 << 21;
  const cudaMemLocation device = {cudaMemLocationTypeDevice, 0};
  int* managed = nullptr;
  EXPECT_OK(cudaMallocManaged(&managed, 2 * kHalf));
  EXPECT_EQ(attributes_of(managed).type, cudaMemoryTypeManaged);
  EXPECT_EQ(attributes_of(managed).hostPointer, managed);
  *managed = 3;
  EXPECT_OK(cudaMemPrefetchAsync(managed, kHalf, device, 0));
  append<<<1, 1>>>(managed, 4);
  CHECK_KERNELS();
  EXPECT_EQ(*managed, 34);

  EXPECT_OK(cudaMemAdvise(managed, kHalf, cudaMemAdviseSetReadMostly, device));
  EXPECT_OK(cudaMemAdvise(managed, kHalf, cudaMemAdviseSetAccessedBy, device));
  EXPECT_EQ(range_attribute(cudaMemRangeAttributeReadMostly, managed, kHalf), 1);
  EXPECT_EQ(range_attribute(cudaMemRangeAttributeReadMostly, managed, 2 * kHalf), 0);
  EXPECT_EQ(range_attribute(cudaMemRangeAttributeAccessedBy, managed, kHalf), 0);
  EXPECT_EQ(range_attribute(cudaMemRangeAttributeLastPrefetchLocation, managed, kHalf), 0);
  EXPECT_EQ(range_attribute(cudaMemRangeAttributePreferredLocation, managed, kHalf),
            cudaInvalidDeviceId);
  EXPECT_OK(cudaStreamAttachMemAsync(nullptr, managed, 0, cudaMemAttachHost));
  EXPECT_ERROR(cudaMemPrefetchAsync(managed, 4 * kHalf, device, 0), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaMemPrefetchAsync(managed, 0, device, 0), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaFreeHost(managed), cudaErrorInvalidValue);
  EXPECT_OK(cudaFree(managed));
  EXPECT_ERROR(cudaMallocManaged(&managed, 4, 0), cudaErrorInvalidValue);
  EXPECT_OK(cudaMallocManaged(&managed, 0));
  DeviceArray<int> unmanaged(4);
  EXPECT_ERROR(cudaMemPrefetchAsync(unmanaged.data(), 4, device, 0), cudaErrorInvalidValue);
}

uint64_t pool_attribute(cudaMemPool_t pool, cudaMemPoolAttr attribute) {
  uint64_t value = 99;
  EXPECT_OK(cudaMemPoolGetAttribute(pool, attribute, &value));
  return value;
}

void test_pools() {
  cudaMemPoolProps properties = {};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, 0};
  cudaMemPool_t pool, default_pool, current;
  cudaStream_t stream;
  CHECK_CUDA(cudaStreamCreate(&stream));
  CHECK_CUDA(cudaMemPoolCreate(&pool, &properties));
  EXPECT_OK(cudaDeviceSetMemPool(0, pool));

  int *first = nullptr, *second = nullptr;
  EXPECT_OK(cudaMallocAsync(&first, 1000, stream));
  EXPECT_EQ(pool_attribute(pool, cudaMemPoolAttrUsedMemCurrent), 1000);
  {
    Gate gate(stream);
    EXPECT_OK(cudaFreeAsync(first, stream));
    EXPECT_OK(cudaMallocAsync(&second, 1000, stream));
    EXPECT_EQ(second, first);
  }
  EXPECT_OK(cudaMemsetAsync(second, 0, 4, stream));
  append<<<1, 1, 0, stream>>>(second, 6);
  EXPECT_EQ(read(second), 6);
  EXPECT_OK(cudaFreeAsync(second, stream));
  EXPECT_OK(cudaStreamSynchronize(stream));
  EXPECT_EQ(pool_attribute(pool, cudaMemPoolAttrUsedMemCurrent), 0);
  EXPECT_EQ(pool_attribute(pool, cudaMemPoolAttrUsedMemHigh), 1000);
  EXPECT_EQ(pool_attribute(pool, cudaMemPoolAttrReservedMemCurrent), 0);

  uint64_t threshold = UINT64_MAX;
  EXPECT_OK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
  EXPECT_OK(cudaMallocFromPoolAsync(&first, 1 << 20, pool, stream));
  EXPECT_OK(cudaStreamSynchronize(stream));
  EXPECT_OK(cudaFree(first));
  EXPECT_OK(cudaStreamSynchronize(stream));
  EXPECT(pool_attribute(pool, cudaMemPoolAttrReservedMemCurrent) >= 1 << 20);
  EXPECT_OK(cudaMemPoolTrimTo(pool, 0));
  EXPECT_EQ(pool_attribute(pool, cudaMemPoolAttrReservedMemCurrent), 0);
  EXPECT_ERROR(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &threshold),
               cudaErrorInvalidValue);

  EXPECT_OK(cudaMemPoolDestroy(pool));
  EXPECT_OK(cudaDeviceGetDefaultMemPool(&default_pool, 0));
  EXPECT_OK(cudaDeviceGetMemPool(&current, 0));
  EXPECT_EQ(current, default_pool);
  EXPECT_ERROR(cudaMemPoolDestroy(default_pool), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaMallocAsync(&first, size_t{1} << 50, stream), cudaErrorMemoryAllocation);
  EXPECT_OK(cudaMalloc(&first, 4));
  EXPECT_OK(cudaFreeAsync(first, stream));
  EXPECT_OK(cudaFreeAsync(nullptr, stream));
}

int main() {
  test_device_memory();
  test_host_memory();
  test_managed_memory();
  test_pools();
  return expect::exit_status();
}
