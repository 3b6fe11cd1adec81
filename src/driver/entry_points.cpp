// How clients find the driver's functions, and how the runtime tells this driver from NVIDIA's.

#include <fmt/core.h>

#include "driver/call.h"

extern "C" __attribute__((visibility("default"))) const char heddle_cpu_driver = 1;

namespace heddle::driver {
namespace {

/// Each function exists in one form only. These had another in some recent version.
constexpr struct {
  std::string_view name;
  int first_version;
  int last_version = CUDA_VERSION;
} kChangedFunctions[] = {
    {"cuCtxCreate", 12050},
    {"cuCtxGetDevice", 0, 12090},
    {"cuCtxSynchronize", 0, 12090},
    {"cuGetProcAddress", 12000},
    {"cuGraphAddDependencies", 12030},
    {"cuGraphAddKernelNode", 12000},
    {"cuGraphAddNode", 12030},
    {"cuGraphExecKernelNodeSetParams", 12000},
    {"cuGraphExecUpdate", 12000},
    {"cuGraphGetEdges", 12030},
    {"cuGraphKernelNodeGetParams", 12000},
    {"cuGraphKernelNodeSetParams", 12000},
    {"cuGraphNodeGetDependencies", 12030},
    {"cuGraphNodeGetDependentNodes", 12030},
    {"cuGraphRemoveDependencies", 12030},
    {"cuMemAdvise", 12020},
    {"cuMemPrefetchAsync", 12020},
    {"cuStreamBeginCapture", 10010},
    {"cuStreamGetCaptureInfo", 12030},
    {"cuStreamUpdateCaptureDependencies", 12030},
};

bool has_our_parameters(std::string_view wanted, int version) {
  for (auto [name, first_version, last_version] : kChangedFunctions) {
    if (name == wanted) return first_version <= version && version <= last_version;
  }
  return true;
}

void* find_function(std::string_view wanted) {
// The cast chooses among C++ overloads.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define HEDDLE_FUNCTION(Result, name, parameters, arguments) \
  if (wanted == #name) return reinterpret_cast<void*>(static_cast<Result(*) parameters>(name));
// NOLINTEND(bugprone-macro-parentheses)
#include "driver_functions.inc"
  return nullptr;
}

}  // namespace
}  // namespace heddle::driver

using namespace heddle::driver;

CUresult cuDriverGetVersion(int* version) {
  return call_uninitialized([&] { required(version) = CUDA_VERSION; });
}

CUresult cuGetProcAddress(const char* name, void** function, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult* status) {
  return call_uninitialized([&] {
    ensure(name != nullptr && version <= CUDA_VERSION);
    if (flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM)
      refuse("per-thread default streams in cuGetProcAddress");
    if (!has_our_parameters(name, version))
      refuse(fmt::format("the form of {} in CUDA version {}", name, version));
    required(function) = find_function(name);
    answer(status, *function ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
  });
}

// Nothing records on the CPU device unless the whole program is profiled.
CUresult cuProfilerStart() {
  return call([] {});
}
CUresult cuProfilerStop() {
  return call([] {});
}
