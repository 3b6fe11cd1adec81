#include "engine/compiler/choices.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Instructions.h>

#include "ir/cold_path.h"
#include "ir/probe_calls.h"

namespace heddle::engine {
namespace {

using namespace llvm;

constexpr size_t kMostBlocks = 32;

bool has_effect(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (call == nullptr) return instruction.mayHaveSideEffects();
  if (ir::is_probe(*call) || ir::is_cold_path(call->getCalledOperand()->getName())) return false;
  return call->isConvergent() || call->mayWriteToMemory();
}

bool only_chooses(BasicBlock& branch, BasicBlock& join, const DominatorTree& dominators) {
  SmallSetVector<BasicBlock*, 8> arms(succ_begin(&branch), succ_end(&branch));
  for (size_t i = 0; i < arms.size(); ++i) {
    BasicBlock* block = arms[i];
    if (block == &join) continue;
    if (i == kMostBlocks || !dominators.properlyDominates(&branch, block) ||
        any_of(*block, has_effect))
      return false;
    arms.insert_range(successors(block));
  }
  return true;
}

}  // namespace

DenseMap<BasicBlock*, BasicBlock*> find_choices(Function& function,
                                                const DominatorTree& dominators) {
  PostDominatorTree post_dominators(function);
  DenseMap<BasicBlock*, BasicBlock*> joins;
  for (BasicBlock& block : function) {
    if (succ_size(&block) < 2 || !dominators.isReachableFromEntry(&block)) continue;
    BasicBlock* join = post_dominators[&block]->getIDom()->getBlock();
    if (join != nullptr && !dominators.dominates(join, &block) &&
        only_chooses(block, *join, dominators))
      joins[&block] = join;
  }
  return joins;
}

}  // namespace heddle::engine
