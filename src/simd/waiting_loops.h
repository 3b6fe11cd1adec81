#pragma once

namespace llvm {
class Function;
}

namespace heddle::simd {

/// Makes each loop that may be waiting for someone else give way after some rounds. It calls
/// Builtin::Suspend, or only Builtin::Yield if its barriers already let the block's threads run.
///
/// A loop may be waiting if leaving it depends on a poll. The usual compare-and-swap retry does not
/// count, since one of its lanes succeeds in every round.
///
/// Before: normalize_control_flow.
void suspend_waiting_loops(llvm::Function& kernel);

}  // namespace heddle::simd
