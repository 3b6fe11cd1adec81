#include "simd/control_flow.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace heddle::simd {
namespace {

using namespace llvm;

void unify_returns(Function& function) {
  SmallVector<BasicBlock*> returning;
  for (BasicBlock& block : function) {
    if (isa<ReturnInst>(block.getTerminator())) returning.push_back(&block);
  }
  if (returning.size() < 2) return;
  BasicBlock* exit = BasicBlock::Create(function.getContext(), "exit", &function);
  ReturnInst::Create(function.getContext(), exit);
  for (BasicBlock* block : returning) {
    block->getTerminator()->eraseFromParent();
    BranchInst::Create(exit, block);
  }
}

/// A failure path of its own can run at once, so it makes neither a loop nor a barrier divergent.
void unshare_fatal_blocks(Function& function) {
  SmallVector<BasicBlock*> fatal;
  for (BasicBlock& block : function) {
    if (is_fatal(block)) fatal.push_back(&block);
  }
  for (BasicBlock* block : fatal) {
    while (!pred_empty(block) && block->getUniquePredecessor() == nullptr) {
      BasicBlock* predecessor = *pred_begin(block);
      ValueToValueMapTy map;
      BasicBlock* copy = CloneBasicBlock(block, map, "", &function);
      for (PHINode& phi : block->phis()) {
        auto* unused = cast<PHINode>(map[&phi]);
        map[&phi] = phi.getIncomingValueForBlock(predecessor);
        unused->eraseFromParent();
        phi.removeIncomingValueIf(
            [&](unsigned i) { return phi.getIncomingBlock(i) == predecessor; });
      }
      remapInstructionsInBlocks({copy}, map);
      predecessor->getTerminator()->replaceSuccessorWith(block, copy);
    }
  }
}

/// What comes out of a loop differs between the lanes that leave in different rounds, as far as the
/// shape analysis can tell. So what is the same in every round must not come out of it.
void hoist_invariant_results(Function& function) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  SmallVector<Loop*, 4> outermost_first = loops.getLoopsInPreorder();
  for (Loop* loop : reverse(outermost_first)) {
    bool changed = false;
    for (Instruction* result : findDefsUsedOutsideOfLoop(loop))
      loop->makeLoopInvariant(result, changed);
  }
}

template <class Neighbors>
BlockSet flood(ArrayRef<const BasicBlock*> starts, BlockFilter stops, Neighbors neighbors) {
  BlockSet seen(starts.begin(), starts.end());
  SmallVector<const BasicBlock*> work(starts);
  while (!work.empty()) {
    const BasicBlock* block = work.pop_back_val();
    if (stops && stops(*block)) continue;
    for (const BasicBlock* next : neighbors(block)) {
      if (seen.insert(next).second) work.push_back(next);
    }
  }
  return seen;
}

}  // namespace

void normalize_control_flow(Function& function, ir::PassRunner& run) {
  run.run_llvm("lower-switch,unreachableblockelim,fix-irreducible", function);
  unify_returns(function);
  unshare_fatal_blocks(function);
  run.run_llvm("loop-simplify", function);
  hoist_invariant_results(function);
  run.run_llvm("lcssa", function);
}

void call_now_and_then(const LoopEntry& loop, ir::Builtin builtin, unsigned period) {
  auto latches = make_filter_range(predecessors(loop.header),
                                   [&](BasicBlock* block) { return block != loop.preheader; });
  BasicBlock* count =
      SplitBlockPredecessors(loop.header, SmallVector<BasicBlock*>(latches), ".count");
  IRBuilder<> builder(count->getTerminator());
  if (period == 1) {
    call_builtin(builder, builtin);
    return;
  }
  builder.SetInsertPoint(loop.header->begin());
  PHINode* rounds = builder.CreatePHI(builder.getInt32Ty(), 2, "rounds");

  Instruction* back_edge = count->getTerminator();
  builder.SetInsertPoint(back_edge);
  Value* more = builder.CreateAdd(rounds, builder.getInt32(1));
  Value* is_due = builder.CreateICmpUGE(more, builder.getInt32(period));
  Instruction* pause = SplitBlockAndInsertIfThen(is_due, back_edge, /*Unreachable=*/false);
  builder.SetInsertPoint(pause);
  call_builtin(builder, builtin);

  builder.SetInsertPoint(back_edge);
  PHINode* next = builder.CreatePHI(builder.getInt32Ty(), 2);
  next->addIncoming(more, count);
  next->addIncoming(builder.getInt32(0), pause->getParent());
  rounds->addIncoming(builder.getInt32(0), loop.preheader);
  rounds->addIncoming(next, back_edge->getParent());
}

bool is_fatal(const BasicBlock& block) { return isa<UnreachableInst>(block.getTerminator()); }

bool is_barrier(const Instruction& instruction) {
  std::optional<ir::Builtin> builtin = ir::called_builtin(instruction);
  return builtin && is_block_collective(*builtin);
}

bool is_pause(const Instruction& instruction) {
  return is_call_of(instruction, ir::Builtin::Pause);
}

bool is_rendezvous(const Instruction& instruction) {
  std::optional<ir::Builtin> builtin = ir::called_builtin(instruction);
  if (!builtin || !is_warp_collective(*builtin) || builtin == ir::Builtin::ActiveMask) return false;
  // Lanes that were found active in this very block are still together.
  const Value& members = *instruction.getOperand(0);
  return !is_call_of(members, ir::Builtin::ActiveMask) ||
         cast<Instruction>(members).getParent() != instruction.getParent();
}

BlockSet reachable_from(ArrayRef<const BasicBlock*> starts, BlockFilter stops) {
  return flood(starts, stops, [](const BasicBlock* block) { return successors(block); });
}

BlockSet leading_to(ArrayRef<const BasicBlock*> ends, BlockFilter stops) {
  return flood(ends, stops, [](const BasicBlock* block) { return predecessors(block); });
}

}  // namespace heddle::simd
