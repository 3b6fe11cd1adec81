#include "simd/survey.h"

#include <fmt/core.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "ir/builtins.h"
#include "ir/polls.h"
#include "ir/probe_calls.h"

namespace heddle::simd {
namespace {

using namespace llvm;
using ir::Builtin;

const Function* defined_callee(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee != nullptr && !callee->isDeclaration() ? callee : nullptr;
}

/// Why lanes cannot call the function one after the other, each to the end.
std::optional<std::string_view> needs_own_thread(const Instruction& instruction) {
  std::optional<Builtin> builtin = ir::called_builtin(instruction);
  if (builtin == Builtin::ThreadIndex || builtin == Builtin::LaneIndex) return "reads threadIdx";
  if (builtin && (is_block_collective(*builtin) || is_warp_collective(*builtin))) {
    return "synchronizes with other threads";
  }
  if (ir::is_probe(instruction)) return "is observed";
  if (ir::is_poll(instruction) || builtin == Builtin::Yield) return "may wait for other threads";
  return std::nullopt;
}

std::optional<std::string> find_unsupported_call(const Function& caller,
                                                 SmallPtrSetImpl<const Function*>& seen) {
  for (const Instruction& call : instructions(caller)) {
    const Function* callee = defined_callee(call);
    if (callee == nullptr || !seen.insert(callee).second) continue;
    for (const Instruction& instruction : instructions(*callee)) {
      if (auto need = needs_own_thread(instruction)) {
        return fmt::format("{} cannot be inlined, and {}", demangle(callee->getName()), *need);
      }
    }
    if (auto reason = find_unsupported_call(*callee, seen)) return reason;
  }
  return std::nullopt;
}

bool may_pair_up(const CallInst& first, const CallInst& second) {
  const Value* members = first.getArgOperand(0);
  const Value* others = second.getArgOperand(0);
  return first.getCalledFunction() == second.getCalledFunction() &&
         (members == others || !isa<ConstantInt>(members) || !isa<ConstantInt>(others));
}

class LaneIndependence {
 public:
  explicit LaneIndependence(const LaneShapes& shapes) : schedule_(shapes.schedule()) {}

  /// The lanes that pass this operation by may reach a later one, which would pair up with it.
  bool meets_later(const CallInst& call) const {
    return reaches_partner(call, [](const BasicBlock& /*block*/) { return false; });
  }

  /// The lanes in the other arm of a branch have a rendezvous of their own, which would pair up
  /// with this one.
  bool meets_other_arm(const CallInst& call) const {
    const BasicBlock& block = *call.getParent();
    if (schedule_.step_of(block).waiting.empty()) return false;
    auto is_behind = [&](const BasicBlock& other) { return !schedule_.runs_before(block, other); };
    BlockSet ours = reachable_from(
        {&block}, [&](const BasicBlock& other) { return &other != &block && is_behind(other); });
    return reaches_partner(
        call, [&](const BasicBlock& other) { return ours.contains(&other) || is_behind(other); });
  }

 private:
  /// For the lanes that wait while `call` runs. They cannot pass a barrier without the others.
  bool reaches_partner(const CallInst& call, BlockFilter is_excluded) const {
    auto stops = [&](const BasicBlock& block) {
      return is_excluded(block) || any_of(block, is_barrier);
    };
    auto is_partner = [&](const Instruction& other) {
      return is_rendezvous(other) && may_pair_up(call, cast<CallInst>(other));
    };
    BlockSet reached = reachable_from(schedule_.waiting_blocks(*call.getParent()), stops);
    return any_of(reached, [&](const BasicBlock* block) {
      return !is_excluded(*block) &&
             std::any_of(block->begin(), find_if(*block, is_barrier), is_partner);
    });
  }

  const GangSchedule& schedule_;
};

}  // namespace

bool depends_on_warps(const Function& kernel) {
  bool reads_volatile = false;
  bool writes_volatile = false;
  for (const Instruction& instruction : instructions(kernel)) {
    std::optional<Builtin> builtin = ir::called_builtin(instruction);
    if (builtin && (is_warp_collective(*builtin) || builtin == Builtin::LaneIndex)) return true;
    if (ir::is_probe(instruction)) return true;
    (isa<LoadInst>(instruction) ? reads_volatile : writes_volatile) |= instruction.isVolatile();
  }
  return reads_volatile && writes_volatile;
}

std::optional<std::string> find_unsupported_feature(const Function& kernel) {
  for (const Instruction& instruction : instructions(kernel)) {
    if (is_call_of(instruction, Builtin::NamedBarrier)) return "it uses named barriers";
    const auto* local = dyn_cast<AllocaInst>(&instruction);
    if (local != nullptr && !local->isStaticAlloca()) return "it allocates stack space as it runs";
  }
  SmallPtrSet<const Function*, 8> seen;
  return find_unsupported_call(kernel, seen);
}

std::optional<std::string> find_independent_lanes(const Function& kernel,
                                                  const LaneShapes& shapes) {
  LaneIndependence lanes(shapes);
  for (const Instruction& instruction : instructions(kernel)) {
    if (is_rendezvous(instruction) && lanes.meets_other_arm(cast<CallInst>(instruction))) {
      return "warp operations may pair up across the arms of a divergent branch";
    }
    // Widening tests at run time for the same among other operations, which correct programs
    // seldom do. But a __syncwarp that some lanes skip is common, and often harmless.
    if (is_call_of(instruction, Builtin::WarpSync) && isa<Constant>(instruction.getOperand(0)) &&
        lanes.meets_later(cast<CallInst>(instruction))) {
      return "a __syncwarp that some lanes skip may pair up with a later one";
    }
  }
  return std::nullopt;
}

}  // namespace heddle::simd
