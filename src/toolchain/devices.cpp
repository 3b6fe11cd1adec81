#include "toolchain/devices.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include "support/error.h"
#include "toolchain/installation.h"

namespace heddle::toolchain {
namespace {

/// Loaded only on demand, since it brings in a driver.
class Runtime {
 public:
  Runtime() : library_(dlopen(installation().runtime_library().c_str(), RTLD_NOW)) {
    if (library_ == nullptr) throw UserError("{}", dlerror());
  }

  template <class Function, class... Args>
  void call(const char* name, Args... arguments) const {
    cudaError_t status = find<Function>(name)(arguments...);
    if (status == cudaSuccess) return;
    throw UserError("{}", find<decltype(cudaGetErrorString)>("cudaGetErrorString")(status));
  }

 private:
  template <class Function>
  Function* find(const char* name) const {
    void* address = dlsym(library_, name);
    if (address == nullptr) throw UserError("{}", dlerror());
    return reinterpret_cast<Function*>(address);
  }

  void* library_;
};

}  // namespace

std::vector<Device> list_devices() {
  Runtime runtime;
  int count = 0;
  runtime.call<decltype(cudaGetDeviceCount)>("cudaGetDeviceCount", &count);
  std::vector<Device> devices;
  for (int index = 0; index < count; ++index) {
    cudaDeviceProp properties{};
    runtime.call<decltype(cudaGetDeviceProperties)>("cudaGetDeviceProperties", &properties, index);
    auto capability = static_cast<unsigned>(properties.major * 10 + properties.minor);
    devices.push_back({properties.name, capability, properties.totalGlobalMem});
  }
  return devices;
}

}  // namespace heddle::toolchain
