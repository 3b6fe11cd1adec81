#include "libs/common/entry.h"

#include <dlfcn.h>
#include <library_types.h>

#include <mutex>
#include <set>
#include <string>

#include "libs/common/device.h"
#include "runtime/driver_library.h"
#include "support/log.h"

namespace heddle::libs {
namespace {

thread_local const char* function_name = "";

bool is_news(std::string_view message) {
  static auto& mutex = *new std::mutex;
  static auto& reported = *new std::set<std::string>;
  std::lock_guard lock(mutex);
  return reported.emplace(message).second;
}

void* open_nvidia_library() {
  for (const char* file : kLibrary.nvidia_files) {
    for (std::string folder : {"", "/usr/local/cuda/lib64/"}) {
      void* library = dlopen(folder.append(file).c_str(), RTLD_LAZY | RTLD_LOCAL);
      // One of Heddle's own may have been given that name.
      if (library && !dlsym(library, "heddle_missing_dependency")) return library;
    }
  }
  return nullptr;
}

void* nvidia_library() {
  static void* const library = open_nvidia_library();
  return library;
}

}  // namespace

std::string_view current_function() { return function_name; }

void fail(int status, std::string_view message) {
  std::string line = fmt::format("{}: {}", function_name, message);
  if (is_news(line)) report_error(line);
  throw Failure{status};
}

void refuse(std::string_view feature) {
  fail(kLibrary.not_supported, fmt::format("Heddle does not support {}", feature));
}

void warn_once(std::string_view message) {
  if (is_news(message)) report_warning(message);
}

int version_part(int property, int major, int minor) {
  ensure(property >= MAJOR_VERSION && property <= PATCH_LEVEL);
  return property == MAJOR_VERSION ? major : property == MINOR_VERSION ? minor : 0;
}

bool is_forwarded() {
  if (!kLibrary.nvidia_package) return false;
  const runtime::DriverLibrary& driver = runtime::driver_library();
  return driver.handle && !driver.is_heddle;
}

const char* missing_nvidia_library() {
  static const std::string& advice = *new std::string(
      fmt::format("NVIDIA's {}, which {} needs on a GPU: apt-get install {} (from NVIDIA's "
                  "repository), or set HEDDLE_DEVICE=cpu",
                  kLibrary.nvidia_files[0], kLibrary.name, kLibrary.nvidia_package));
  return nvidia_library() ? nullptr : advice.c_str();
}

void* find_nvidia_function(const char* name) {
  if (const char* missing = missing_nvidia_library()) {
    if (is_news(missing)) report_error(fmt::format("cannot load {}", missing));
    return nullptr;
  }
  void* function = dlsym(nvidia_library(), name);
  if (!function) report_error(fmt::format("the installed {} has no {}", kLibrary.name, name));
  return function;
}

int run_function(const char* name, void (*body)(void*), void* state) noexcept try {
  function_name = name;
  body(state);
  return 0;
} catch (const Failure& failure) {
  note_failure(failure.status);
  return failure.status;
} catch (const std::bad_alloc&) {
  return kLibrary.out_of_memory;
} catch (const std::exception& error) {
  report_error(fmt::format("{}: {}", name, error.what()));
  return kLibrary.execution_failed;
}

}  // namespace heddle::libs
