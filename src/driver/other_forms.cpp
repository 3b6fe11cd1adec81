// The symbols that clients built for other versions of CUDA look for in libcuda.so.1.

#include "driver/other_forms.h"

#include "driver/call.h"

namespace heddle::driver {
namespace {

struct Form {
  std::string_view name;
  int first_version;
  int last_version;
  void* function;
};

CUmemLocation location_of(CUdevice device) {
  return {device == CU_DEVICE_CPU ? CU_MEM_LOCATION_TYPE_HOST : CU_MEM_LOCATION_TYPE_DEVICE,
          device};
}

/// The first form of the structure ends before `kern`.
constexpr size_t kFirstKernelNodeBytes = offsetof(CUDA_KERNEL_NODE_PARAMS, kern);

struct WidenedKernelNode {
  explicit WidenedKernelNode(const void* first_form) : is_given(first_form != nullptr) {
    if (is_given) __builtin_memcpy(&parameters, first_form, kFirstKernelNodeBytes);
  }
  const CUDA_KERNEL_NODE_PARAMS* get() const { return is_given ? &parameters : nullptr; }

  bool is_given;
  CUDA_KERNEL_NODE_PARAMS parameters = {};
};

CUresult get_kernel_node(CUgraphNode node, void* first_form) {
  CUDA_KERNEL_NODE_PARAMS parameters = {};
  CUresult result = cuGraphKernelNodeGetParams(node, first_form ? &parameters : nullptr);
  if (result == CUDA_SUCCESS) __builtin_memcpy(first_form, &parameters, kFirstKernelNodeBytes);
  return result;
}

CUresult update_graph(CUgraphExec executable, CUgraph graph, CUgraphNode* node,
                      CUgraphExecUpdateResult* outcome) {
  CUgraphExecUpdateResultInfo info = {};
  CUresult result = cuGraphExecUpdate(executable, graph, &info);
  answer(node, info.errorNode);
  answer(outcome, info.result);
  return result;
}

CUresult refuse_symbol(const char* feature) {
  return call_uninitialized([&] { refuse(feature); });
}

template <class Action>
CUresult in_context(CUcontext context, Action action) {
  if (!context) return action();
  if (CUresult result = cuCtxPushCurrent(context)) return result;
  CUresult result = action();
  cuCtxPopCurrent(&context);
  return result;
}

}  // namespace

// Each row is: the name, the suffix of its symbol, its versions, its parameters, and what it does.
// clang-format off
#define HEDDLE_OTHER_FORMS(X) \
  X(cuCtxCreate, _v2, 3020, 11030, (CUcontext* context, unsigned flags, CUdevice device), \
    cuCtxCreate(context, nullptr, flags, device)) \
  X(cuCtxCreate, _v3, 11040, 12040, (CUcontext* context, void*, int affinities, unsigned flags, CUdevice device), \
    affinities != 0 ? CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY : cuCtxCreate(context, nullptr, flags, device)) \
  X(cuCtxGetDevice, _v2, 13000, CUDA_VERSION, (CUdevice* device, CUcontext context), \
    in_context(context, [&] { return cuCtxGetDevice(device); })) \
  X(cuCtxSynchronize, _v2, 13000, CUDA_VERSION, (CUcontext context), in_context(context, cuCtxSynchronize)) \
  X(cuGetProcAddress, , 0, 11090, (const char* name, void** function, int version, cuuint64_t flags), \
    cuGetProcAddress(name, function, version, flags, nullptr)) \
  X(cuGraphAddDependencies, , 0, 12020, (CUgraph graph, const CUgraphNode* from, const CUgraphNode* to, size_t count), \
    cuGraphAddDependencies(graph, from, to, nullptr, count)) \
  X(cuGraphRemoveDependencies, , 0, 12020, (CUgraph graph, const CUgraphNode* from, const CUgraphNode* to, size_t count), \
    cuGraphRemoveDependencies(graph, from, to, nullptr, count)) \
  X(cuGraphGetEdges, , 0, 12020, (CUgraph graph, CUgraphNode* from, CUgraphNode* to, size_t* count), \
    cuGraphGetEdges(graph, from, to, nullptr, count)) \
  X(cuGraphNodeGetDependencies, , 0, 12020, (CUgraphNode node, CUgraphNode* nodes, size_t* count), \
    cuGraphNodeGetDependencies(node, nodes, nullptr, count)) \
  X(cuGraphNodeGetDependentNodes, , 0, 12020, (CUgraphNode node, CUgraphNode* nodes, size_t* count), \
    cuGraphNodeGetDependentNodes(node, nodes, nullptr, count)) \
  X(cuGraphAddNode, , 0, 12020, \
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count, CUgraphNodeParams* parameters), \
    cuGraphAddNode(node, graph, after, nullptr, count, parameters)) \
  X(cuGraphAddKernelNode, , 0, 11090, \
    (CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count, const void* parameters), \
    cuGraphAddKernelNode(node, graph, after, count, WidenedKernelNode(parameters).get())) \
  X(cuGraphKernelNodeGetParams, , 0, 11090, (CUgraphNode node, void* parameters), get_kernel_node(node, parameters)) \
  X(cuGraphKernelNodeSetParams, , 0, 11090, (CUgraphNode node, const void* parameters), \
    cuGraphKernelNodeSetParams(node, WidenedKernelNode(parameters).get())) \
  X(cuGraphExecKernelNodeSetParams, , 0, 11090, (CUgraphExec executable, CUgraphNode node, const void* parameters), \
    cuGraphExecKernelNodeSetParams(executable, node, WidenedKernelNode(parameters).get())) \
  X(cuGraphExecUpdate, , 0, 11090, \
    (CUgraphExec executable, CUgraph graph, CUgraphNode* node, CUgraphExecUpdateResult* outcome), \
    update_graph(executable, graph, node, outcome)) \
  X(cuGraphInstantiate, _v2, 0, 11090, (CUgraphExec* executable, CUgraph graph, CUgraphNode*, char*, size_t), \
    cuGraphInstantiateWithFlags(executable, graph, 0)) \
  X(cuMemAdvise, , 0, 12010, (CUdeviceptr address, size_t bytes, CUmem_advise advice, CUdevice device), \
    cuMemAdvise(address, bytes, advice, location_of(device))) \
  X(cuMemPrefetchAsync, , 0, 12010, (CUdeviceptr address, size_t bytes, CUdevice device, CUstream stream), \
    cuMemPrefetchAsync(address, bytes, location_of(device), 0, stream)) \
  X(cuStreamBeginCapture, , 0, 10000, (CUstream stream), cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL)) \
  X(cuStreamGetCaptureInfo, , 0, 11020, (CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id), \
    cuStreamGetCaptureInfo(stream, status, id, nullptr, nullptr, nullptr, nullptr)) \
  X(cuStreamGetCaptureInfo, _v2, 11030, 12020, \
    (CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id, CUgraph* graph, const CUgraphNode** nodes, size_t* count), \
    cuStreamGetCaptureInfo(stream, status, id, graph, nodes, nullptr, count)) \
  X(cuStreamUpdateCaptureDependencies, , 0, 12020, (CUstream stream, CUgraphNode* nodes, size_t count, unsigned flags), \
    cuStreamUpdateCaptureDependencies(stream, nodes, nullptr, count, flags)) \
  X(cuCtxDestroy, , 0, 3020, (CUcontext context), cuCtxDestroy(context)) \
  X(cuCtxPushCurrent, , 0, 3020, (CUcontext context), cuCtxPushCurrent(context)) \
  X(cuCtxPopCurrent, , 0, 3020, (CUcontext* context), cuCtxPopCurrent(context)) \
  X(cuEventDestroy, , 0, 3020, (CUevent event), cuEventDestroy(event)) \
  X(cuStreamDestroy, , 0, 3020, (CUstream stream), cuStreamDestroy(stream)) \
  X(cuDeviceGetUuid, , 0, 11030, (CUuuid* uuid, CUdevice device), cuDeviceGetUuid(uuid, device)) \
  X(cuDevicePrimaryCtxRelease, , 0, 10020, (CUdevice device), cuDevicePrimaryCtxRelease(device)) \
  X(cuDevicePrimaryCtxReset, , 0, 10020, (CUdevice device), cuDevicePrimaryCtxReset(device)) \
  X(cuDevicePrimaryCtxSetFlags, , 0, 10020, (CUdevice device, unsigned flags), cuDevicePrimaryCtxSetFlags(device, flags)) \
  X(cuIpcOpenMemHandle, , 0, 10020, (CUdeviceptr* address, CUipcMemHandle handle, unsigned flags), \
    cuIpcOpenMemHandle(address, handle, flags)) \
  X(cuMemHostRegister, , 0, 6000, (void* memory, size_t bytes, unsigned flags), cuMemHostRegister(memory, bytes, flags)) \
  X(cuMemcpyDtoDAsync, , 0, 3010, (), refuse_symbol("cuMemcpyDtoDAsync with 32-bit addresses")) \
  X(cuEventElapsedTime, _v2, 12080, CUDA_VERSION, (float* milliseconds, CUevent start, CUevent end), \
    cuEventElapsedTime(milliseconds, start, end))

// As those of unsupported.h, but cuda.h does not declare them.
#define HEDDLE_REFUSED(X) \
  X(cuGetExportTable) X(cuDeviceGetProperties) X(cuTexRefSetAddress2D_v2) \
  X(cuGraphicsMapResources) X(cuGraphicsUnmapResources) X(cuGraphicsUnregisterResource) \
  X(cuGraphicsResourceGetMappedPointer_v2) X(cuGraphicsResourceSetMapFlags) \
  X(cuGraphicsSubResourceGetMappedArray) X(cuGraphicsGLRegisterBuffer) X(cuGraphicsGLRegisterImage)
// clang-format on

// NOLINTBEGIN(bugprone-macro-parentheses)
#define HEDDLE_DEFINE(name, suffix, first, last, parameters, body)                               \
  [[gnu::visibility("default")]] CUresult form_##name##suffix parameters __asm__(#name #suffix); \
  CUresult form_##name##suffix parameters { return body; }
HEDDLE_OTHER_FORMS(HEDDLE_DEFINE)
// NOLINTEND(bugprone-macro-parentheses)

#define HEDDLE_REFUSE(name) \
  extern "C" [[gnu::visibility("default")]] CUresult name() { return refuse_symbol(#name); }
HEDDLE_REFUSED(HEDDLE_REFUSE)

void* find_other_form(std::string_view name, int version) {
#define HEDDLE_ROW(name, suffix, first, last, parameters, body) \
  {#name, first, last, reinterpret_cast<void*>(form_##name##suffix)},
  static const Form kForms[] = {HEDDLE_OTHER_FORMS(HEDDLE_ROW)};
  for (const Form& form : kForms) {
    if (form.name == name && form.first_version <= version && version <= form.last_version)
      return form.function;
  }
  return nullptr;
}

}  // namespace heddle::driver

// NOLINTBEGIN(misc-unused-parameters)
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define HEDDLE_FUNCTION(Result, name, parameters, arguments) \
  Result name parameters { return heddle::driver::refuse_symbol(#name); }
#include "unsupported_driver_functions.inc"
// NOLINTEND(misc-unused-parameters)
