#pragma once

#include <atomic>
#include <optional>

namespace heddle::engine {

/// Why a kernel was stopped. The engine has already written the message to stderr.
enum class Fault {
  IllegalAddress = 1,
  MisalignedAddress,
  Trap,
  Assertion,
  StackOverflow,
  BadFunctionPointer,
  IllegalInstruction,
  Deadlock,  ///< A block's threads wait for each other at different barriers or warp operations.
  Timeout,   ///< HEDDLE_KERNEL_TIMEOUT ran out.
};

/// The queues that fail together: those of one CUDA context. After the first fault, their kernels
/// are stopped or dropped. Their tasks and callbacks still run, and their markers are still
/// reached.
class FaultDomain {
 public:
  std::optional<Fault> fault() const {
    Fault fault = fault_.load(std::memory_order_acquire);
    return fault == Fault{} ? std::nullopt : std::optional(fault);
  }

  /// Whether this was the first.
  bool raise(Fault fault) {
    Fault none{};
    return fault_.compare_exchange_strong(none, fault);
  }

 private:
  std::atomic<Fault> fault_{};
};

}  // namespace heddle::engine
