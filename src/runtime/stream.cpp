// Streams, host functions and events.

#include <memory>

#include "runtime/call.h"

namespace heddle::runtime {
namespace {

/// The two APIs' callbacks differ in the type of their status.
struct Callback {
  cudaStreamCallback_t function;
  cudaStream_t stream;
  void* user_data;

  static void run(CUstream /*stream*/, CUresult status, void* self) {
    std::unique_ptr<Callback> callback(static_cast<Callback*>(self));
    callback->function(callback->stream, alike<cudaError_t>(status), callback->user_data);
  }
};

}  // namespace
}  // namespace heddle::runtime

using namespace heddle::runtime;

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned int flags) {
  return call([&] { return cuStreamCreate(stream, flags); });
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned int flags, int priority) {
  return call([&] { return cuStreamCreateWithPriority(stream, flags, priority); });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return call([&] { return cuStreamDestroy(stream); });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned int* flags) {
  return call([&] { return cuStreamGetFlags(stream, flags); });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return call([&] { return cuStreamGetPriority(stream, priority); });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return call([&] { return cuStreamGetId(resolve(stream), id); });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return call([&] { return cuStreamGetDevice(stream, device); });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID id,
                                   cudaStreamAttrValue* value) {
  return call([&] {
    return cuStreamGetAttribute(resolve(stream), alike<CUstreamAttrID>(id),
                                alike_pointer<CUstreamAttrValue>(value));
  });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID id,
                                   const cudaStreamAttrValue* value) {
  return call([&] {
    return cuStreamSetAttribute(resolve(stream), alike<CUstreamAttrID>(id),
                                alike_pointer<const CUstreamAttrValue>(value));
  });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t destination, cudaStream_t source) {
  return call([&] { return cuStreamCopyAttributes(destination, source); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return call([&] { return cuStreamQuery(resolve(stream)); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return call([&] { return cuStreamSynchronize(resolve(stream)); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned int flags) {
  return call([&] { return cuStreamWaitEvent(resolve(stream), event, flags); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void* user_data, unsigned int flags) {
  return call([&] {
    ensure(callback != nullptr);
    auto* pending = new Callback{callback, stream, user_data};
    CUresult result = cuStreamAddCallback(resolve(stream), Callback::run, pending, flags);
    if (result != CUDA_SUCCESS) delete pending;
    return result;
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* user_data) {
  return call([&] { return cuLaunchHostFunc(resolve(stream), function, user_data); });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned int flags) {
  return call([&] { return cuEventCreate(event, flags); });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return call([&] { return cuEventDestroy(event); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return call([&] { return cuEventRecord(event, resolve(stream)); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned int flags) {
  return call([&] { return cuEventRecordWithFlags(event, resolve(stream), flags); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return call([&] { return cuEventQuery(event); });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return call([&] { return cuEventSynchronize(event); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return call([&] { return cuEventElapsedTime(&required(milliseconds), start, end); });
}

cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t* handle, cudaEvent_t event) {
  return call([&] { return cuIpcGetEventHandle(alike_pointer<CUipcEventHandle>(handle), event); });
}

cudaError_t cudaIpcOpenEventHandle(cudaEvent_t* event, cudaIpcEventHandle_t handle) {
  return call([&] { return cuIpcOpenEventHandle(event, alike<CUipcEventHandle>(handle)); });
}
