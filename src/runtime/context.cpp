#include "runtime/context.h"

#include <map>
#include <string>
#include <utility>

#include "container/container.h"
#include "runtime/driver_library.h"
#include "support/log.h"

namespace heddle::runtime {
namespace {

struct Contexts {
  std::mutex mutex;
  std::map<CUcontext, Context> by_handle;
  std::map<int, CUcontext> primary_by_device;
};

Contexts& contexts() {
  static auto* contexts = new Contexts;  // Outlives every static destructor.
  return *contexts;
}

std::optional<int> device_of_primary(CUcontext handle) {
  std::lock_guard lock(contexts().mutex);
  for (auto [device, primary] : contexts().primary_by_device) {
    if (primary == handle) return device;
  }
  return std::nullopt;
}

/// Makes sure that a live context is current: a primary one may have been reset meanwhile.
CUcontext activate_context() {
  initialize_driver();
  CUcontext handle = nullptr;
  check(cuCtxGetCurrent(&handle));
  if (std::optional<int> device = handle ? device_of_primary(handle) : 0) {
    handle = primary_context(*device);
    check(cuCtxSetCurrent(handle));
  }
  return handle;
}

int capability_of(int device) {
  int major = 0;
  int minor = 0;
  check(cuDeviceComputeCapability(&major, &minor, device));
  return major * 10 + minor;
}

/// NVIDIA's driver reads PTX only.
const char* select_ptx(const Image& image, CUdevice device) try {
  int capability = capability_of(device);
  auto ptx = container::Container::at(image.container).find(container::Kind::Ptx, capability);
  if (ptx) return ptx->bytes.data();
  report_error(fmt::format(
      "the program has no PTX for this GPU; build it with -arch=sm_{} or lower", capability));
  throw Failure{cudaErrorNoKernelImageForDevice};
} catch (const container::FormatError& error) {
  report_error(error.what());
  throw Failure{cudaErrorInvalidKernelImage};
}

/// Every call of heddle/device_runtime.h that the driver must serve can set the last error.
bool uses_device_runtime(std::string_view ptx) {
  return ptx.find("__heddle_swap_last_error") != std::string_view::npos;
}

CUmodule load_on_gpu(const Image& image, CUdevice device) {
  std::string log(4096, '\0');
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void* values[] = {log.data(), pointer_to(log.size() - 1)};
  CUmodule module = nullptr;
  const char* ptx = select_ptx(image, device);
  CUresult result = cuModuleLoadDataEx(&module, ptx, std::size(options), options, values);
  if (result != CUDA_SUCCESS && uses_device_runtime(ptx)) {
    report_error(
        "the program's kernels launch kernels or call the runtime API, which works only on the "
        "CPU; run it with HEDDLE_DEVICE=cpu");
    throw Failure{cudaErrorNotSupported};
  }
  if (result != CUDA_SUCCESS && log[0] != '\0') {
    report_error(fmt::format("NVIDIA's driver refuses the program's device code: {}", log.data()));
  }
  check(result);
  return module;
}

}  // namespace

void initialize_driver() {
  static const CUresult result = cuInit(0);
  check(result);
}

Context& enter_context() {
  unsigned long long id = 0;
  Context* last = this_thread.context;
  if (last && cuCtxGetId(nullptr, &id) == CUDA_SUCCESS && last->has_id(id)) return *last;

  CUcontext handle = activate_context();
  check(cuCtxGetId(handle, &id));
  std::lock_guard lock(contexts().mutex);
  Context& context = contexts().by_handle.try_emplace(handle, handle).first->second;
  if (!context.has_id(id)) context.start_afresh(id);
  this_thread.context = &context;
  return context;
}

void check_device(int device) {
  int count = 0;
  check(cuDeviceGetCount(&count));
  ensure(device >= 0 && device < count, cudaErrorInvalidDevice);
}

CUcontext primary_context(int device) {
  check_device(device);
  std::lock_guard lock(contexts().mutex);
  CUcontext& handle = contexts().primary_by_device[device];
  unsigned flags = 0;
  int active = 0;
  check(cuDevicePrimaryCtxGetState(device, &flags, &active));
  if (handle && active) return handle;
  CUcontext retained = nullptr;
  CUresult result = cuDevicePrimaryCtxRetain(&retained, device);
  // A kernel's fault outlasts a reset.
  ensure(result < CUDA_ERROR_ILLEGAL_ADDRESS || result > CUDA_ERROR_LAUNCH_FAILED,
         cudaErrorDevicesUnavailable);
  check(result);
  return handle = retained;
}

int current_device() {
  CUcontext handle = nullptr;
  check(cuCtxGetCurrent(&handle));
  std::optional<int> primary = handle ? device_of_primary(handle) : 0;
  if (primary) return *primary;
  CUdevice device = 0;
  check(cuCtxGetDevice(&device));
  return device;
}

void reset_current_device() {
  CUcontext handle = nullptr;
  check(cuCtxGetCurrent(&handle));
  std::optional<int> device = handle ? device_of_primary(handle) : std::nullopt;
  if (!device) return;
  check(cuDevicePrimaryCtxReset(*device));
  std::lock_guard lock(contexts().mutex);
  auto found = contexts().by_handle.find(handle);
  if (found != contexts().by_handle.end()) found->second.start_afresh(~0ULL);
}

void forget_image(const Image& image) {
  std::lock_guard lock(contexts().mutex);
  for (auto& [handle, context] : contexts().by_handle) context.forget(image);
}

void Context::start_afresh(unsigned long long id) {
  std::lock_guard lock(mutex_);
  // Host code loads a module again when it finds that a managed variable has no address.
  for (const auto& [image, module] : modules_) {
    for (const ManagedVariable& variable : image->managed_variables)
      *variable.host_pointer = nullptr;
  }
  modules_.clear();
  functions_.clear();
  unused_modules_.clear();
  id_ = id;
}

CUmodule Context::load(const Image& image) {
  for (CUmodule unused : std::exchange(unused_modules_, {})) check(cuModuleUnload(unused));
  CUdevice device = 0;
  check(cuCtxGetDevice(&device));
  CUmodule module = nullptr;
  if (driver_library().is_heddle) {
    check(cuModuleLoadData(&module, image.container));
  } else {
    module = load_on_gpu(image, device);
  }
  const void* former_home = image.home.exchange(this);
  for (const ManagedVariable& variable : image.managed_variables) {
    if (former_home && former_home != this)
      report_warning(
          fmt::format("each device has its own copy of the __managed__ variable '{}'; the host now "
                      "sees that of device {}",
                      variable.name, device));
    CUdeviceptr address = 0;
    check(cuModuleGetGlobal(&address, nullptr, module, variable.name.data()));
    *variable.host_pointer = pointer_to(address);
  }
  return module;
}

CUmodule Context::module(const std::shared_ptr<const Image>& image) {
  std::lock_guard lock(mutex_);
  CUmodule& module = modules_[image.get()];
  if (!module) module = load(*image);
  return module;
}

CUfunction Context::function(const void* kernel) {
  {
    std::lock_guard lock(mutex_);
    if (auto found = functions_.find(kernel); found != functions_.end()) return found->second;
  }
  std::optional<Symbol> symbol = find_kernel(kernel);
  if (!symbol)
    throw Failure{kernel ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction};
  CUfunction function = nullptr;
  check(cuModuleGetFunction(&function, module(symbol->image), symbol->name.data()));
  std::lock_guard lock(mutex_);
  return functions_[kernel] = function;
}

const void* Context::kernel(CUfunction function) {
  std::lock_guard lock(mutex_);
  for (auto [kernel, known] : functions_) {
    if (known == function) return kernel;
  }
  return function;
}

Variable Context::variable(const void* symbol) {
  std::optional<Symbol> found = find_variable(symbol);
  if (!found) throw Failure{cudaErrorInvalidSymbol};
  Variable variable;
  check(cuModuleGetGlobal(&variable.address, &variable.size, module(found->image),
                          found->name.data()));
  return variable;
}

void Context::forget(const Image& image) {
  std::lock_guard lock(mutex_);
  auto entry = modules_.extract(&image);
  if (!entry || !entry.mapped()) return;
  unused_modules_.push_back(entry.mapped());
  functions_.clear();
}

}  // namespace heddle::runtime
