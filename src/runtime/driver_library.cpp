#include "runtime/driver_library.h"

#include <dlfcn.h>

#include <string>

#include "support/environment.h"
#include "support/log.h"

/// `heddle cc` defines it in each object.
extern "C" [[gnu::weak, gnu::visibility("hidden")]] const char __heddle_library_folder[];

namespace heddle::runtime {
namespace {

constexpr const char* kNvidiaDriver = "libcuda.so.1";
constexpr const char* kHeddleDriver = "libheddle-driver.so";
constexpr const char* kHeddleMarker = "heddle_cpu_driver";

template <class Function>
Function* find(void* handle, const char* name) {
  return reinterpret_cast<Function*>(dlsym(handle, name));
}

/// NVIDIA's driver if it works. Otherwise it has no handle, and `problem` says why.
DriverLibrary open_gpu_driver(std::string& problem) {
  void* handle = dlopen(kNvidiaDriver, RTLD_LAZY | RTLD_LOCAL);
  if (!handle) {
    problem = dlerror();
    return {};
  }
  auto* initialize = find<decltype(cuInit)>(handle, "cuInit");
  auto* count_devices = find<decltype(cuDeviceGetCount)>(handle, "cuDeviceGetCount");
  int count = 0;
  if (!initialize || !count_devices || dlsym(handle, kHeddleMarker)) {
    problem = fmt::format("the {} on the library path is not NVIDIA's", kNvidiaDriver);
    return {};
  }
  bool is_early = count_devices(&count) == CUDA_ERROR_NOT_INITIALIZED;
  if (CUresult result = initialize(0)) {
    problem = fmt::format("NVIDIA's cuInit fails with error {}", static_cast<int>(result));
  } else if (count_devices(&count) != CUDA_SUCCESS || count == 0) {
    problem = "NVIDIA's driver has no device";
  } else {
    return {.handle = handle, .was_initialized_early = is_early};
  }
  return {};
}

DriverLibrary open_cpu_driver() {
  // `heddle cc` gives programs a RUNPATH, but those that another compiler links have none.
  for (const char* folder : {"", __heddle_library_folder, HEDDLE_LIBRARY_FOLDER}) {
    if (folder == nullptr) continue;
    std::string path = fmt::format("{}{}{}", folder, *folder ? "/" : "", kHeddleDriver);
    if (void* handle = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
      return {.handle = handle, .is_heddle = true};
    }
  }
  report_error(fmt::format(
      "cannot load the CPU device: {}; put Heddle's lib folder on LD_LIBRARY_PATH", dlerror()));
  return {};
}

DriverLibrary choose_driver() {
  std::string choice = environment_text("HEDDLE_DEVICE").value_or("auto");
  if (choice == "cpu") {
    log(Topic::Device, "the device is the CPU, as HEDDLE_DEVICE asks");
    return open_cpu_driver();
  }
  if (choice != "auto" && choice != "gpu") {
    report_error(fmt::format("HEDDLE_DEVICE is '{}', but must be auto, cpu or gpu", choice));
    return {.failure = CUDA_ERROR_NOT_INITIALIZED};
  }
  std::string problem;
  if (DriverLibrary gpu = open_gpu_driver(problem); gpu.handle) {
    log(Topic::Device, "the device is a GPU, through NVIDIA's driver");
    return gpu;
  }
  if (choice == "gpu") {
    report_error(fmt::format("HEDDLE_DEVICE is gpu, but no GPU can be used: {}", problem));
    return {};
  }
  log(Topic::Device, "the device is the CPU, as no GPU can be used: {}", problem);
  return open_cpu_driver();
}

}  // namespace

const DriverLibrary& driver_library() {
  static const DriverLibrary library = choose_driver();
  return library;
}

}  // namespace heddle::runtime
