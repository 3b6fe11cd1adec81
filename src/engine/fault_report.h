#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "engine/fault.h"
#include "engine/loaded_module.h"
#include "ir/service.h"

namespace heddle::engine {

struct FaultReport {
  Fault fault = Fault::Trap;
  /// What happened, as in "illegal address". It is static, since a signal handler may set it.
  const char* summary = "";
  uintptr_t instruction = 0;
  std::optional<uint64_t> address;
  Dim3 block = {};
  /// The vector path does not know.
  std::optional<Dim3> thread;
};

FaultReport report_trap(ir::TrapReason reason);

/// Says what happened, where and to whom, and what the address is:
///
///   add.cu:7: illegal address in kernel 'add(float*)', block (3,0,0): 0x55d0c8e012a0 is not ...
///
/// `shared` is the block's shared memory.
std::string describe_fault(const FaultReport& report, const Kernel& kernel,
                           const Executable& executable, AddressRange shared);

}  // namespace heddle::engine
