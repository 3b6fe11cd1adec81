// The CPU devices. All of them share the engine's workers and its memory.
#pragma once

#include <memory>
#include <span>

#include "driver/call.h"

namespace heddle::driver {

struct Context;
struct MemoryPool;

inline constexpr int kMaxDevices = 16;

struct Device {
  /// Its number before CUDA_VISIBLE_DEVICES hides and reorders the devices.
  int slot = 0;
  Context* primary_context = nullptr;
  int primary_references = 0;
  /// As on a GPU, a kernel's fault outlasts its context: no new one can be made.
  CUresult fault = CUDA_SUCCESS;
  std::shared_ptr<MemoryPool> default_pool;
  std::shared_ptr<MemoryPool> current_pool;
};

/// By ordinal.
std::span<Device> devices();

/// Throws CUDA_ERROR_INVALID_DEVICE.
Device& find_device(CUdevice ordinal);

/// CUDA_LAUNCH_BLOCKING.
bool are_launches_blocking();

}  // namespace heddle::driver
