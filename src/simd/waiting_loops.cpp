#include "simd/waiting_loops.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "ir/polls.h"
#include "simd/control_flow.h"

namespace heddle::simd {
namespace {

using namespace llvm;
using ir::Builtin;

/// Long enough that a short wait, or a loop that only looks like one, seldom pays for a suspension.
constexpr unsigned kRoundsBeforeSuspending = 64;

const Value* strip_conversions(const Value* value) {
  while (isa<BitCastInst, ZExtInst, TruncInst, FreezeInst, ExtractValueInst>(value)) {
    value = cast<Instruction>(value)->getOperand(0);
  }
  return value;
}

/// Whether the next round expects the value that this one found.
bool is_retry(const Instruction& poll, const Loop& loop) {
  const auto* exchange = dyn_cast<AtomicCmpXchgInst>(&poll);
  if (exchange == nullptr) return false;
  const auto* expected = dyn_cast<PHINode>(strip_conversions(exchange->getCompareOperand()));
  if (expected == nullptr || expected->getParent() != loop.getHeader()) return false;
  if (strip_conversions(expected->getIncomingValueForBlock(loop.getLoopLatch())) != exchange) {
    return false;
  }
  // And whether success is the one way out; a loop that also tests the value may be a semaphore.
  const BasicBlock* exiting = loop.getExitingBlock();
  if (exiting == nullptr) return false;
  const Value* test = cast<BranchInst>(exiting->getTerminator())->getCondition();
  const auto* comparison = dyn_cast<ICmpInst>(test);
  auto is_seen_or_expected = [&](const Value* operand) {
    return strip_conversions(operand) == exchange || strip_conversions(operand) == expected;
  };
  return comparison != nullptr ? all_of(comparison->operand_values(), is_seen_or_expected)
                               : strip_conversions(test) == exchange;
}

/// Follows the exits' conditions back through the loop's data, branches and memory.
bool may_be_waiting(const Loop& loop, const LoopInfo& loops, const DominatorTree& dominators) {
  auto polls = [&](const Instruction& instruction) {
    return ir::is_poll(instruction) &&
           !is_retry(instruction, *loops.getLoopFor(instruction.getParent()));
  };
  // After a fence or a sleep, even a plain load may see something new.
  auto refreshes = [&](const Instruction& instruction) {
    return polls(instruction) || isa<FenceInst>(instruction) ||
           is_call_of(instruction, Builtin::Yield);
  };
  if (none_of(loop.blocks(), [&](const BasicBlock* block) { return any_of(*block, refreshes); })) {
    return false;
  }
  if (loop.hasNoExitBlocks()) return true;

  SmallVector<const Instruction*> work;
  SmallPtrSet<const Instruction*, 32> seen;
  auto follow = [&](const Value* value) {
    const auto* instruction = dyn_cast<Instruction>(value);
    if (instruction != nullptr && loop.contains(instruction) && seen.insert(instruction).second) {
      work.push_back(instruction);
    }
  };
  auto follow_all_branches = [&] {
    for (const BasicBlock* block : loop.blocks()) follow(block->getTerminator());
  };
  SmallVector<BasicBlock*> exiting;
  loop.getExitingBlocks(exiting);
  if (exiting.size() > 1) follow_all_branches();
  follow(exiting.front()->getTerminator());

  if (!dominators.dominates(exiting.front(), loop.getLoopLatch())) follow_all_branches();
  while (!work.empty()) {
    const Instruction* instruction = work.pop_back_val();
    // A plain load may be reading what another thread of the block has polled.
    bool may_relay =
        isa<LoadInst>(instruction) && !instruction->hasMetadata(LLVMContext::MD_invariant_load);
    if (polls(*instruction) || may_relay) return true;
    if (isa<PHINode>(instruction) && instruction->getParent() != loop.getHeader())
      follow_all_branches();
    for (const Value* operand : instruction->operands()) follow(operand);
  }
  return false;
}

bool meets_in_every_round(const Loop& loop, const DominatorTree& dominators) {
  return any_of(loop.blocks(), [&](const BasicBlock* block) {
    return dominators.dominates(block, loop.getLoopLatch()) && any_of(*block, is_barrier);
  });
}

}  // namespace

void suspend_waiting_loops(Function& kernel) {
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  SmallVector<std::pair<LoopEntry, Builtin>> waiting;
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    if (!may_be_waiting(*loop, loops, dominators)) continue;
    waiting.push_back(
        {{loop->getHeader(), loop->getLoopPreheader()},
         meets_in_every_round(*loop, dominators) ? Builtin::Yield : Builtin::Suspend});
  }
  // A sleep outside a waiting loop waits for nothing, and one inside gets a better replacement.
  for (Instruction& instruction : make_early_inc_range(instructions(kernel))) {
    if (is_call_of(instruction, Builtin::Yield)) instruction.eraseFromParent();
  }
  for (auto [loop, gives_way] : waiting)
    call_now_and_then(loop, gives_way, kRoundsBeforeSuspending);
}

}  // namespace heddle::simd
