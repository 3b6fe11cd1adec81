// The runtime API within kernels, for those that launch other kernels.
//
// A grid's children run one after another, in the order of their launches. That satisfies every
// order that streams and events could ask for, so those have nothing to do.
#pragma once

#include "../cuda_runtime_api.h"
#include "c_library.h"

#define cudaStreamTailLaunch ((cudaStream_t)0x3)
#define cudaStreamFireAndForget ((cudaStream_t)0x4)

extern "C" {

// The CPU device serves these. The last three give whether it has accepted the work.
__device__ void* cudaGetParameterBuffer(size_t __alignment, size_t __size);
__device__ size_t __heddle_swap_last_error(size_t __error);
__device__ size_t __heddle_launch_child(void* __kernel, void* __parameters, const unsigned* __shape,
                                        size_t __is_tail);
__device__ size_t __heddle_queue_copy(void* __to, const void* __from, size_t __bytes,
                                      size_t __is_tail);
__device__ size_t __heddle_queue_fill(void* __to, size_t __byte, size_t __bytes, size_t __is_tail);

__HEDDLE_DEVICE__ cudaError_t __heddle_fail_unless(bool __succeeded, cudaError_t __error) {
  if (__succeeded) return cudaSuccess;
  __heddle_swap_last_error(__error);
  return __error;
}

// Clang turns <<<>>> in device code into calls of cudaGetParameterBuffer and this.
inline __device__ cudaError_t cudaLaunchDevice(void* __kernel, void* __parameters, dim3 __grid,
                                               dim3 __block, unsigned __shared_bytes,
                                               cudaStream_t __stream) {
  unsigned __shape[] = {__grid.x,  __grid.y,  __grid.z,      __block.x,
                        __block.y, __block.z, __shared_bytes};
  return __heddle_fail_unless(
      __heddle_launch_child(__kernel, __parameters, __shape, __stream == cudaStreamTailLaunch),
      cudaErrorInvalidConfiguration);
}

__device__ void cudaGraphSetConditional(unsigned long long __handle, unsigned __value);

// These are the device's side of functions that are declared for both. Overloads would break host
// code such as decltype(&cudaFree).
#ifdef __CUDA_ARCH__
#define __HEDDLE_DEVICE_API__ inline HEDDLE_ALSO_IN_KERNELS

__HEDDLE_DEVICE_API__ cudaError_t cudaGetLastError() {
  return static_cast<cudaError_t>(__heddle_swap_last_error(cudaSuccess));
}
__HEDDLE_DEVICE_API__ cudaError_t cudaPeekAtLastError() {
  cudaError_t __error = cudaGetLastError();
  return __heddle_fail_unless(__error == cudaSuccess, __error);
}

#define HEDDLE_DRIVER_ERROR(value, name, text)
#define HEDDLE_ERROR(value, name, driver_name, text) \
  case value: return __wants_name ? #name : text;
#define HEDDLE_RUNTIME_ERROR(value, name, text) \
  case value: return __wants_name ? #name : text;
__HEDDLE_DEVICE__ const char* __heddle_describe_error(int __error, bool __wants_name) {
  switch (__error) {
#include "errors.def"
    default: return "unrecognized error code";
  }
}
#undef HEDDLE_ERROR
#undef HEDDLE_RUNTIME_ERROR
#undef HEDDLE_DRIVER_ERROR

__HEDDLE_DEVICE_API__ const char* cudaGetErrorName(cudaError_t __error) {
  return __heddle_describe_error(__error, true);
}
__HEDDLE_DEVICE_API__ const char* cudaGetErrorString(cudaError_t __error) {
  return __heddle_describe_error(__error, false);
}

__HEDDLE_DEVICE_API__ cudaError_t cudaRuntimeGetVersion(int* __version) {
  *__version = CUDART_VERSION;
  return cudaSuccess;
}

__HEDDLE_DEVICE_API__ cudaError_t cudaMalloc(void** __pointer, size_t __bytes) {
  *__pointer = malloc(__bytes);
  return __heddle_fail_unless(*__pointer != nullptr, cudaErrorMemoryAllocation);
}
__HEDDLE_DEVICE_API__ cudaError_t cudaFree(void* __pointer) {
  free(__pointer);
  return cudaSuccess;
}

__HEDDLE_DEVICE_API__ cudaError_t cudaMemcpyAsync(void* __to, const void* __from, size_t __bytes,
                                                  cudaMemcpyKind, cudaStream_t __stream) {
  return __heddle_fail_unless(
      __heddle_queue_copy(__to, __from, __bytes, __stream == cudaStreamTailLaunch),
      cudaErrorInvalidValue);
}
__HEDDLE_DEVICE_API__ cudaError_t cudaMemsetAsync(void* __to, int __byte, size_t __bytes,
                                                  cudaStream_t __stream) {
  return __heddle_fail_unless(
      __heddle_queue_fill(__to, __byte, __bytes, __stream == cudaStreamTailLaunch),
      cudaErrorInvalidValue);
}

// As on a GPU, a kernel's streams must be non-blocking and its events must not record times.
__HEDDLE_DEVICE_API__ cudaError_t cudaStreamCreateWithFlags(cudaStream_t* __stream,
                                                            unsigned __flags) {
  *__stream = cudaStreamFireAndForget;
  return __heddle_fail_unless(__flags == cudaStreamNonBlocking, cudaErrorInvalidValue);
}
__HEDDLE_DEVICE_API__ cudaError_t cudaEventCreateWithFlags(cudaEvent_t* __event, unsigned __flags) {
  *__event = reinterpret_cast<cudaEvent_t>(1);
  return __heddle_fail_unless(__flags == cudaEventDisableTiming, cudaErrorInvalidValue);
}
__HEDDLE_DEVICE_API__ cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t) { return cudaSuccess; }
__HEDDLE_DEVICE_API__ cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned) {
  return cudaSuccess;
}
__HEDDLE_DEVICE_API__ cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }
__HEDDLE_DEVICE_API__ cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }

#undef __HEDDLE_DEVICE_API__
#endif

}  // extern "C"
