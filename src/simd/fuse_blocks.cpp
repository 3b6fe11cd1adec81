#include "simd/fuse_blocks.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "simd/control_flow.h"
#include "simd/slope.h"

namespace heddle::simd {
namespace {

using namespace llvm;
using ir::Builtin;

/// What they keep between pauses must stay in the cache.
constexpr unsigned kMostThreads = 8192;
/// Rows of this length are long enough, and a stencil's neighbouring ones still fit in the cache.
constexpr unsigned kMostColumns = 1024;

bool waits_or_asks(const Instruction& instruction) {
  std::optional<Builtin> builtin = ir::called_builtin(instruction);
  return builtin == Builtin::Request || builtin == Builtin::Suspend || builtin == Builtin::Yield;
}

/// Only the kernel's own uses of the block's index are adjusted.
bool is_fusible(const Function& kernel) {
  auto depends_on_block = [](const Instruction& instruction) {
    return waits_or_asks(instruction) || is_barrier(instruction) ||
           is_call_of(instruction, Builtin::SharedWindow) ||
           is_call_of(instruction, Builtin::BlockIndex);
  };
  return none_of(instructions(kernel), waits_or_asks) &&
         none_of(*kernel.getParent(), [&](const Function& function) {
           return function.hasLocalLinkage() && any_of(instructions(function), depends_on_block);
         });
}

/// The barriers, and whatever uses or passes on an address in shared memory.
SetVector<Instruction*> find_cooperation(Function& kernel) {
  SetVector<Instruction*> found;
  SetVector<Instruction*> addresses;
  for (Instruction& instruction : instructions(kernel)) {
    if (is_barrier(instruction)) found.insert(&instruction);
    if (is_call_of(instruction, Builtin::SharedWindow)) addresses.insert(&instruction);
  }
  for (size_t i = 0; i < addresses.size(); ++i) {
    for (User* user : addresses[i]->users()) {
      auto* instruction = cast<Instruction>(user);
      (instruction->mayReadOrWriteMemory() ? found : addresses).insert(instruction);
    }
  }
  return found;
}

/// Whether each thread passes the block once, or else exits without meeting those that do.
bool is_gate(BasicBlock& block, const DominatorTree& dominators) {
  return all_of(reachable_from(to_vector_of<const BasicBlock*>(successors(&block))),
                [&](const BasicBlock* later) {
                  return dominators.properlyDominates(&block, later) ||
                         (later->size() == 1 && succ_empty(later));
                });
}

/// Puts a barrier before the threads first cooperate, if they have marched by then.
bool close_off_march(Function& kernel, const SetVector<Instruction*>& cooperation) {
  DominatorTree dominators(kernel);
  Instruction* first = cooperation.front();
  for (Instruction* other : cooperation)
    first = dominators.findNearestCommonDominator(first, other);
  while (!is_gate(*first->getParent(), dominators)) {
    first = dominators[first->getParent()]->getIDom()->getBlock()->getTerminator();
  }
  if (none_of(instructions(kernel), [&](const Instruction& instruction) {
        return is_pause(instruction) && !dominators.dominates(first, &instruction);
      })) {
    return false;
  }
  if (!is_call_of(*first, Builtin::Barrier)) {
    IRBuilder<> builder(first);
    call_builtin(builder, Builtin::Barrier);
  }
  return true;
}

/// Otherwise it may be the tile as a whole that stays in the cache, as in a transposition.
bool touches_only_rows(const Function& kernel) {
  return all_of(instructions(kernel), [](const Instruction& access) {
    const Value* address = getLoadStorePointerOperand(&access);
    return address == nullptr || isa<AllocaInst>(getUnderlyingObject(address)) ||
           slope_per_thread(*address).value_or(0) <= kFarthestNeighbor;
  });
}

}  // namespace

Fusion plan_fusion(Function& kernel, const GangLayout& layout) {
  bool pauses = any_of(instructions(kernel), is_pause);
  bool has_locals = any_of(kernel.getEntryBlock(), IsaPred<AllocaInst>);
  if (!layout.is_known() || !is_fusible(kernel) || (pauses && has_locals)) return {};

  unsigned blocks = kMostThreads / (layout.max_gangs() * layout.width);
  if (SetVector<Instruction*> cooperation = find_cooperation(kernel); !cooperation.empty())
    return {pauses && close_off_march(kernel, cooperation) ? blocks : 1};
  if (layout.block_size[0] == volume(layout.block_size) || !touches_only_rows(kernel))
    return {blocks};
  return {std::min(blocks, kMostColumns / layout.block_size[0]), true};
}

}  // namespace heddle::simd
