#include "driver/call.h"

#include <set>
#include <string>

#include "support/log.h"

namespace heddle::driver {
namespace {

struct Reported : std::set<std::string, std::less<>> {};

void report_once(std::string_view message) {
  static constinit std::mutex mutex;  // Queued work can fail too, without the driver's lock.
  std::lock_guard lock(mutex);
  if (lasting<Reported>().emplace(message).second) report_error(message);
}

struct ErrorText {
  const char* name = nullptr;
  const char* description = nullptr;
};

ErrorText describe(CUresult result) {
  switch (result) {
#define HEDDLE_DRIVER_ERROR(value, name, description) \
  case name: return {#name, description};
#define HEDDLE_ERROR(value, runtime_name, name, description) \
  HEDDLE_DRIVER_ERROR(value, name, description)
#define HEDDLE_RUNTIME_ERROR(value, runtime_name, description)
#include <heddle/errors.def>
  }
  return {};
}

CUresult give_text(const char** out, const char* text) {
  answer(out, text);
  return out && text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

}  // namespace

constinit std::mutex driver_lock;
constinit std::atomic<bool> is_initialized;

void fail(CUresult result, std::string_view message) {
  report_once(message);
  throw Failure{result};
}

void refuse(std::string_view feature) {
  fail(CUDA_ERROR_NOT_SUPPORTED, fmt::format("the CPU device does not support {}", feature));
}

CUresult current_failure() noexcept {
  try {
    throw;
  } catch (const Failure& failure) {
    return failure.result;
  } catch (const std::bad_alloc&) {
    return CUDA_ERROR_OUT_OF_MEMORY;
  } catch (const std::exception& error) {
    report_once(error.what());
    return CUDA_ERROR_UNKNOWN;
  }
}

}  // namespace heddle::driver

using namespace heddle::driver;

CUresult cuGetErrorName(CUresult error, const char** name) {
  return give_text(name, describe(error).name);
}

CUresult cuGetErrorString(CUresult error, const char** description) {
  return give_text(description, describe(error).description);
}
