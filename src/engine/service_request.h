#pragma once

#include <array>
#include <cstdint>

#include "ir/service.h"

namespace heddle::engine {

/// One call of KernelContext::service.
struct ServiceRequest {
  ir::Service service = {};
  std::array<uint64_t, 4> arguments = {};
  /// An address within the calling instruction.
  uintptr_t instruction = 0;
};

inline uintptr_t calling_instruction(const void* return_address) {
  return reinterpret_cast<uintptr_t>(return_address) - 1;
}

}  // namespace heddle::engine
