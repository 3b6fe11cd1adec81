#pragma once

#include <atomic>
#include <optional>

namespace heddle::engine {

/// Why a kernel was stopped. The engine has already written the message to stderr.
enum class Fault {
  IllegalAddress,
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
    int fault = fault_.load(std::memory_order_acquire);
    return fault == kNone ? std::nullopt : std::optional(static_cast<Fault>(fault));
  }

  /// Whether this was the first.
  bool raise(Fault fault) {
    int none = kNone;
    return fault_.compare_exchange_strong(none, static_cast<int>(fault));
  }

 private:
  static constexpr int kNone = -1;
  std::atomic<int> fault_ = kNone;
};

}  // namespace heddle::engine
