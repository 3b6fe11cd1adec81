// Allocation, and questions about pointers. Unlike the driver, the runtime accepts empty
// allocations, which are null.

#include <iterator>

#include "runtime/context.h"

namespace heddle::runtime {
namespace {

template <class Allocate>
cudaError_t allocate(void** pointer, size_t bytes, Allocate allocate_at) {
  return call([&] {
    required(pointer) = nullptr;
    return bytes == 0 ? CUDA_SUCCESS : allocate_at(alike_pointer<CUdeviceptr>(pointer));
  });
}

}  // namespace
}  // namespace heddle::runtime

using namespace heddle::runtime;

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return allocate(pointer, bytes, [&](CUdeviceptr* at) { return cuMemAlloc(at, bytes); });
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned int flags) {
  return allocate(pointer, bytes,
                  [&](CUdeviceptr* at) { return cuMemAllocManaged(at, bytes, flags); });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return call([&] {
    required(pointer) = nullptr;
    required(pitch) = 0;
    if (width == 0 || height == 0) return CUDA_SUCCESS;
    return cuMemAllocPitch(alike_pointer<CUdeviceptr>(pointer), pitch, width, height, sizeof(int));
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pitched, cudaExtent extent) {
  return call([&] {
    cudaPitchedPtr& out = required(pitched);
    out = make_cudaPitchedPtr(nullptr, 0, extent.width, extent.height);
    size_t rows = 0;
    ensure(!__builtin_mul_overflow(extent.height, extent.depth, &rows), cudaErrorMemoryAllocation);
    return cudaMallocPitch(&out.ptr, &out.pitch, extent.width, rows);
  });
}

cudaError_t cudaFree(void* pointer) {
  return call([&] { return cuMemFree(address_of(pointer)); });
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  return call([&] { return cuMemGetInfo(free_bytes, total_bytes); });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return call([&] {
    cudaPointerAttributes& out = required(attributes);
    out = {};
    unsigned type = 0;
    unsigned is_managed = 0;
    CUpointer_attribute questions[] = {
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
        CU_POINTER_ATTRIBUTE_HOST_POINTER};
    void* answers[] = {&type, &is_managed, &out.device, static_cast<void*>(&out.devicePointer),
                       static_cast<void*>(&out.hostPointer)};
    check(cuPointerGetAttributes(std::size(questions), questions, answers, address_of(pointer)));
    out.type = is_managed ? cudaMemoryTypeManaged : alike<cudaMemoryType>(type);
    if (out.type == cudaMemoryTypeUnregistered) out.device = cudaInvalidDeviceId;
  });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return call(
      [&](Context& context) { required(pointer) = pointer_to(context.variable(symbol).address); });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return call([&](Context& context) { required(bytes) = context.variable(symbol).size; });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return cudaHostAlloc(pointer, bytes, cudaHostAllocDefault);
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned int flags) {
  return allocate(pointer, bytes,
                  [&](CUdeviceptr* /*at*/) { return cuMemHostAlloc(pointer, bytes, flags); });
}

cudaError_t cudaFreeHost(void* pointer) {
  return call([&] { return pointer ? cuMemFreeHost(pointer) : CUDA_SUCCESS; });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned int flags) {
  return call([&] { return cuMemHostRegister(pointer, bytes, flags); });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return call([&] { return cuMemHostUnregister(pointer); });
}

cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* host_pointer,
                                     unsigned int flags) {
  return call([&] {
    return cuMemHostGetDevicePointer(alike_pointer<CUdeviceptr>(device_pointer), host_pointer,
                                     flags);
  });
}

cudaError_t cudaHostGetFlags(unsigned int* flags, void* host_pointer) {
  return call([&] { return cuMemHostGetFlags(flags, host_pointer); });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                          cudaMemLocation location) {
  return call([&] {
    return cuMemAdvise(address_of(pointer), bytes, alike<CUmem_advise>(advice),
                       alike<CUmemLocation>(location));
  });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation location,
                                 unsigned int flags, cudaStream_t stream) {
  return call([&] {
    return cuMemPrefetchAsync(address_of(pointer), bytes, alike<CUmemLocation>(location), flags,
                              resolve(stream));
  });
}

cudaError_t cudaMemRangeGetAttribute(void* data, size_t data_bytes, cudaMemRangeAttribute attribute,
                                     const void* pointer, size_t bytes) {
  return call([&] {
    return cuMemRangeGetAttribute(data, data_bytes, alike<CUmem_range_attribute>(attribute),
                                  address_of(pointer), bytes);
  });
}

cudaError_t cudaMemRangeGetAttributes(void** data, size_t* data_bytes,
                                      cudaMemRangeAttribute* attributes, size_t count,
                                      const void* pointer, size_t bytes) {
  return call([&] {
    ensure(data && data_bytes && attributes);
    for (size_t i = 0; i < count; ++i)
      check(cuMemRangeGetAttribute(data[i], data_bytes[i],
                                   alike<CUmem_range_attribute>(attributes[i]), address_of(pointer),
                                   bytes));
  });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t bytes,
                                     unsigned int flags) {
  return call(
      [&] { return cuStreamAttachMemAsync(resolve(stream), address_of(pointer), bytes, flags); });
}

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t* handle, void* pointer) {
  return call([&] {
    return cuIpcGetMemHandle(alike_pointer<CUipcMemHandle>(handle), address_of(pointer));
  });
}

cudaError_t cudaIpcOpenMemHandle(void** pointer, cudaIpcMemHandle_t handle, unsigned int flags) {
  return call([&] {
    return cuIpcOpenMemHandle(alike_pointer<CUdeviceptr>(pointer), alike<CUipcMemHandle>(handle),
                              flags);
  });
}

cudaError_t cudaIpcCloseMemHandle(void* pointer) {
  return call([&] { return cuIpcCloseMemHandle(address_of(pointer)); });
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return allocate(pointer, bytes,
                  [&](CUdeviceptr* at) { return cuMemAllocAsync(at, bytes, resolve(stream)); });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return allocate(pointer, bytes, [&](CUdeviceptr* at) {
    return cuMemAllocFromPoolAsync(at, bytes, pool, resolve(stream));
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return call([&] {
    return pointer ? cuMemFreeAsync(address_of(pointer), resolve(stream)) : CUDA_SUCCESS;
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return call([&] { return cuDeviceGetDefaultMemPool(pool, device); });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return call([&] { return cuDeviceGetMemPool(pool, device); });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return call([&] { return cuDeviceSetMemPool(device, pool); });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return call(
      [&] { return cuMemPoolCreate(pool, alike_pointer<const CUmemPoolProps>(properties)); });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return call([&] { return cuMemPoolDestroy(pool); });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t kept_bytes) {
  return call([&] { return cuMemPoolTrimTo(pool, kept_bytes); });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return call(
      [&] { return cuMemPoolGetAttribute(pool, alike<CUmemPool_attribute>(attribute), value); });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return call(
      [&] { return cuMemPoolSetAttribute(pool, alike<CUmemPool_attribute>(attribute), value); });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool,
                                 cudaMemLocation* location) {
  return call([&] {
    return cuMemPoolGetAccess(alike_pointer<CUmemAccess_flags>(flags), pool,
                              alike_pointer<CUmemLocation>(location));
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* accesses,
                                 size_t count) {
  return call([&] {
    return cuMemPoolSetAccess(pool, alike_pointer<const CUmemAccessDesc>(accesses), count);
  });
}
