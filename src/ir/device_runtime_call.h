// What the runtime API within kernels asks of the engine. Needs no LLVM.
#pragma once

#include <cstdint>

namespace heddle::ir {

/// Each is requested like a Service that concerns one thread, and is numbered after those.
/// The last three give whether the work was accepted.
enum class DeviceRuntimeCall : uint32_t {
  SwapLastError = 256,  ///< (linear thread index, error) -> the thread's previous error
  ParameterBuffer,      ///< (bytes) -> address, which LaunchChild frees
  LaunchChild,          ///< (kernel, parameter buffer, u32[7] grid, block and shared size, is tail)
  QueueCopy,            ///< (to, from, bytes, is tail)
  QueueFill,            ///< (to, byte, bytes, is tail)
};

}  // namespace heddle::ir
