// Work that a kernel queues from the device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "engine/queue.h"
#include "engine/service_request.h"
#include "ir/device_runtime_call.h"

namespace heddle::engine {

class LoadedModule;

struct ChildLaunch {
  Kernel* kernel = nullptr;
  Launch launch;  ///< Without its parameters.
  std::vector<std::byte> parameters;
};

struct ChildCopy {
  std::byte* to = nullptr;
  const std::byte* from = nullptr;  ///< Null for a fill.
  size_t size = 0;
  int fill = 0;
};

struct ChildWork {
  std::variant<ChildLaunch, ChildCopy> action;
  /// It waits for all the parent's other work.
  bool is_tail = false;
};

/// Serves DeviceRuntimeCall::ParameterBuffer.
uint64_t allocate_parameter_buffer(uint64_t size);

/// Reads a LaunchChild, QueueCopy or QueueFill request. Nothing if a GPU would refuse it.
std::optional<ChildWork> read_child_work(ir::DeviceRuntimeCall call, const ServiceRequest& request,
                                         LoadedModule& module);

}  // namespace heddle::engine
