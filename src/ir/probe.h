// The requests with which a kernel talks to an observer. Needs no LLVM.
#pragma once

#include <cstdint>

namespace heddle::ir {

/// Each is requested like a Service, and is numbered after those and the DeviceRuntimeCalls.
enum class ProbeCall : uint32_t {
  Annotate = 512,  ///< (Annotation, its operands). It is for the compiler, which removes it.
  WarpEvent,       ///< (an events::WarpEvent): what the vectoriser makes of a probe.
  /// (place << 32 | site, the three operands) -> the lane's result: what the single-thread path
  /// makes of one.
  LaneEvent,
  /// (condition, three operands) -> the lane's result, or 0 if its condition is 0. The site is
  /// added to this number. The lanes of a warp whose condition holds send one event together.
  FirstProbe,
};

/// What the PTX that is made for `heddle check` says of its source, by calling `__heddle_annotate`.
enum class Annotation : uint32_t {
  Anchor,        ///< (address, a generic pointer into its object, its alignment) -> the address
  LocalOverrun,  ///< (whether there is one, offset, the array's size)
  InnerOverrun,  ///< (whether there is one, index, the length of the row or the member)
  Return,        ///< (whether it surely ends the kernel)
  CommitCopies,
  AwaitCopies,  ///< (how many groups may stay unfinished)
  Computed,     ///< (value) -> the value, which now counts as a result and no longer as a copy
};

}  // namespace heddle::ir
