// What the runtime keeps for each of the driver's contexts.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "runtime/call.h"
#include "runtime/registry.h"

namespace heddle::runtime {

struct Variable {
  CUdeviceptr address = 0;
  size_t size = 0;
};

/// Loads each image when it is first needed. It is never destroyed, but starts afresh when its
/// handle comes to mean a new context, as a primary context's does after a reset.
class Context {
 public:
  explicit Context(CUcontext handle) : handle_(handle) {}

  CUcontext handle() const { return handle_; }
  bool has_id(unsigned long long id) const { return id_ == id; }
  void start_afresh(unsigned long long id);

  // These need the context to be current.
  CUmodule module(const std::shared_ptr<const Image>& image);
  CUfunction function(const void* kernel);
  Variable variable(const void* symbol);

  /// The host stub that `function` was found by, or else `function` itself.
  const void* kernel(CUfunction function);

  void forget(const Image& image);

 private:
  CUmodule load(const Image& image);

  CUcontext handle_;
  std::atomic<unsigned long long> id_ = ~0ULL;
  std::mutex mutex_;
  std::unordered_map<const Image*, CUmodule> modules_;
  std::unordered_map<const void*, CUfunction> functions_;
  /// Unloading can wait for running kernels, which exit must not do. So the next load does it.
  std::vector<CUmodule> unused_modules_;
};

/// Throws cudaErrorInvalidDevice unless the device exists.
void check_device(int device);

/// Initializes the device's primary context if need be.
CUcontext primary_context(int device);

/// The device of the current context, or 0 if there is none.
int current_device();

/// Does nothing unless a primary context is current.
void reset_current_device();

/// The image's library is being unloaded, or the program is exiting.
void forget_image(const Image& image);

}  // namespace heddle::runtime
