#include "engine/fault_report.h"

#include <fmt/format.h>

#include "engine/device.h"
#include "engine/settings.h"

namespace heddle::engine {
namespace {

std::string describe_address(uint64_t address, AddressRange shared) {
  constexpr uint64_t kNearNull = 1 << 20;
  if (address < kNearNull) return fmt::format("{:#x} is a null pointer, or close to one", address);
  auto offset = static_cast<int64_t>(address - shared.begin);
  if (shared.size != 0 && offset == static_cast<int32_t>(offset)) {
    return fmt::format("offset {} is outside the block's {} bytes of shared memory", offset,
                       shared.size);
  }
  if (arena().reserved.contains(address)) {
    return fmt::format("{:#x} is outside every allocation", address);
  }
  return fmt::format("{:#x} is not device memory; is it a host pointer?", address);
}

std::string explain(const FaultReport& report, AddressRange shared) {
  switch (report.fault) {
    case Fault::IllegalAddress:
      return report.address ? describe_address(*report.address, shared) : "";
    case Fault::StackOverflow:
      return fmt::format("cudaLimitStackSize is {} bytes", limit(Limit::StackBytes));
    case Fault::Deadlock: return "it waits for threads that wait somewhere else";
    case Fault::Timeout:
      return fmt::format("HEDDLE_KERNEL_TIMEOUT is {} s",
                         settings().kernel_time_limit.value_or(std::chrono::seconds()).count());
    default: return "";
  }
}

}  // namespace

FaultReport report_trap(ir::TrapReason reason) {
  using enum ir::TrapReason;
  switch (reason) {
    case Instruction: break;
    case IllegalAddress: return {Fault::IllegalAddress, "illegal address"};
    case MisalignedAddress: return {Fault::MisalignedAddress, "misaligned address"};
    case BadFunctionPointer: return {Fault::BadFunctionPointer, "call of a bad function pointer"};
    case StackOverflow: return {Fault::StackOverflow, "stack overflow"};
    case WarpOperationsOutOfStep:
      return {Fault::IllegalInstruction,
              "warp operation whose lanes meet at different places (HEDDLE_PATH=single-thread "
              "allows that)"};
  }
  return {Fault::Trap, "trap"};
}

std::string describe_fault(const FaultReport& report, const Kernel& kernel,
                           const Executable& executable, AddressRange shared) {
  std::string text;
  if (uint32_t line = executable.ptx_line(report.instruction)) {
    text = kernel.module().describe_line(line) + ": ";
  }
  text += fmt::format("{} in kernel '{}', block ({})", report.summary, kernel.display_name(),
                      fmt::join(report.block, ","));
  if (report.thread) text += fmt::format(", thread ({})", fmt::join(*report.thread, ","));
  std::string explanation = explain(report, shared);
  return explanation.empty() ? text : text + ": " + explanation;
}

}  // namespace heddle::engine
