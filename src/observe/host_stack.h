// Where in the program's host code a call was made.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "container/call_chains.h"

namespace heddle::observe {

/// A stack of calls, as a number: equal stacks are equal. The default is no stack.
enum class HostStack : uint32_t {};

/// The calling thread's stack. Takes a few microseconds.
HostStack capture_host_stack();

/// A fault interrupts the instruction that has caused it, and a trap the one after that.
enum class Culprit : uint8_t { Interrupted, Previous };

/// For a signal handler: the stack from the culprit on. Nothing if one of Heddle's
/// libraries is among its callers.
std::optional<HostStack> capture_interrupted_stack(uintptr_t instruction,
                                                   Culprit culprit = Culprit::Interrupted);

/// The frames of each stack, innermost first, without those of Heddle's libraries and of kernels'
/// stubs. The toolkit's headers are `in_library`. A frame without debug information has its
/// object file as `file` and line 0. Starts a program, so ask for many at once.
std::vector<container::CallChain> resolve_host_stacks(std::span<const HostStack> stacks);

}  // namespace heddle::observe
