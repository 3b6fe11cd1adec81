// The frame around every function of the driver API.
//
// One lock guards all of the driver's state. A call holds it except while it waits for the device.
// Work in a queue never takes it, so the destructors of what such work keeps alive touch no shared
// state.
#pragma once

#pragma GCC visibility push(default)
#include <cuda.h>
#pragma GCC visibility pop

#include <atomic>
#include <cstddef>
#include <mutex>
#include <span>
#include <string_view>
#include <type_traits>

namespace heddle::driver {

/// Ends the call with this result.
struct Failure {
  CUresult result;
};

inline void ensure(bool holds, CUresult otherwise = CUDA_ERROR_INVALID_VALUE) {
  if (!holds) throw Failure{otherwise};
}

/// Ends the call with `result`, and reports `message` unless it has been reported before.
[[noreturn]] void fail(CUresult result, std::string_view message);

/// Ends the call with CUDA_ERROR_NOT_SUPPORTED, and names the feature the first time.
[[noreturn]] void refuse(std::string_view feature);

/// What a pointer from the program points to.
template <class T>
T& required(T* pointer) {
  ensure(pointer != nullptr);
  return *pointer;
}

template <class T>
std::span<T> required(T* items, size_t count) {
  ensure(items != nullptr || count == 0);
  return {items, count};
}

/// Gives an answer that the program may have declined with a null pointer.
template <class T, class Value>
void answer(T* pointer, const Value& value) {
  if (pointer) *pointer = value;
}

/// Whether `flags` has no bit outside `known`.
constexpr bool has_only(unsigned long long flags, unsigned long long known) {
  return (flags & ~known) == 0;
}

inline std::byte* pointer_to(CUdeviceptr address) { return reinterpret_cast<std::byte*>(address); }
inline CUdeviceptr address_of(const void* pointer) {
  return reinterpret_cast<CUdeviceptr>(pointer);
}

constexpr size_t round_up(size_t value, size_t unit) { return (value + unit - 1) / unit * unit; }

extern constinit std::mutex driver_lock;

/// Set by cuInit, and cleared for good in the child of a fork.
extern constinit std::atomic<bool> is_initialized;

/// Lets other threads call while this one waits. They may destroy any object meanwhile.
struct Unlocked {
  Unlocked() { driver_lock.unlock(); }
  ~Unlocked() { driver_lock.lock(); }
};

/// The result for the exception that is being handled.
CUresult current_failure() noexcept;

/// Runs `body`, which may return a result or throw.
template <class Body>
CUresult call_uninitialized(Body body) noexcept {
  std::lock_guard lock(driver_lock);
  try {
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
      return CUDA_SUCCESS;
    } else {
      return body();
    }
  } catch (...) {
    return current_failure();
  }
}

/// Likewise, if cuInit has succeeded.
template <class Body>
CUresult call(Body body) noexcept {
  return is_initialized ? call_uninitialized(body) : CUDA_ERROR_NOT_INITIALIZED;
}

/// State that lasts until the process ends, because static destructors may still call the driver.
template <class T>
T& lasting() {
  static T* instance = new T;
  return *instance;
}

}  // namespace heddle::driver
