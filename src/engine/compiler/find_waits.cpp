#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include "engine/compiler/probes.h"

namespace heddle::engine {
namespace {

using namespace llvm;

using Slice = SetVector<Instruction*>;

/// Adds the loop's branches that decide which of its values the phi takes.
void add_deciding_branches(Slice& slice, PHINode& phi, const Loop& loop,
                           const DominatorTree& dominators) {
  const BasicBlock* fork = dominators.getNode(phi.getParent())->getIDom()->getBlock();
  SetVector<BasicBlock*> between(phi.block_begin(), phi.block_end());
  for (unsigned i = 0; i < between.size(); ++i) {
    BasicBlock* block = between[i];
    if (!loop.contains(block)) continue;
    slice.insert(block->getTerminator());
    if (block != fork) between.insert(pred_begin(block), pred_end(block));
  }
}

/// Adds the loop's instructions from which those in `slice` are computed. With `dominators`, also
/// the branches that choose among them.
void complete(Slice& slice, const Loop& loop, const DominatorTree* dominators = nullptr) {
  for (unsigned i = 0; i < slice.size(); ++i) {
    Instruction* instruction = slice[i];
    for (Value* operand : instruction->operand_values()) {
      auto* source = dyn_cast<Instruction>(operand);
      if (source != nullptr && loop.contains(source)) slice.insert(source);
    }
    auto* phi = dyn_cast<PHINode>(instruction);
    if (phi != nullptr && dominators != nullptr)
      add_deciding_branches(slice, *phi, loop, *dominators);
  }
}

/// Whether a round computes it from its value in the round before.
bool advances(PHINode& phi, const Loop& loop) {
  Slice sources;
  sources.insert(&phi);
  complete(sources, loop);
  return any_of(sources, [&](Instruction* source) {
    return !isa<PHINode, SelectInst>(source) &&
           any_of(source->operand_values(), [&](Value* operand) {
             return operand == &phi ||
                    (isa<PHINode>(operand) &&
                     is_contained(cast<PHINode>(operand)->incoming_values(), &phi));
           });
  });
}

bool is_steady(Instruction& instruction, const Loop& loop) {
  if (auto* phi = dyn_cast<PHINode>(&instruction)) return !advances(*phi, loop);
  if (!isa<CallInst>(instruction) || !instruction.mayReadOrWriteMemory()) return true;
  std::optional<ir::Builtin> builtin = ir::called_builtin(instruction);
  return builtin && (is_warp_collective(*builtin) || is_block_collective(*builtin));
}

/// Such an exit, after a time-out say, does not end a wait as the program meant it to.
bool is_failure(BasicBlock* block) {
  return any_of(*block, [](Instruction& instruction) {
    return ir::is_call_of(instruction, ir::Builtin::Trap) ||
           (ir::is_call_of(instruction, ir::Builtin::Request) &&
            static_cast<ir::Service>(ir::constant_argument(cast<CallInst>(instruction), 0)) ==
                ir::Service::AssertFailed);
  });
}

bool writes_or_meets(const Loop& loop) {
  return any_of(loop.blocks(), [](BasicBlock* block) {
    return any_of(*block, [](Instruction& instruction) {
      return !isa<LoadInst, FenceInst>(instruction) && instruction.mayWriteToMemory() &&
             !ir::is_call_of(instruction, ir::Builtin::Yield);
    });
  });
}

}  // namespace

SmallPtrSet<Instruction*, 4> find_waits(Function& function) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  SmallPtrSet<Instruction*, 4> waits;
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    Slice slice;
    SmallVector<Loop::Edge> exits;
    loop->getExitEdges(exits);
    for (auto [from, to] : exits) {
      if (!is_failure(to)) slice.insert(from->getTerminator());
    }
    complete(slice, *loop, &dominators);
    if (!all_of(slice, [&](Instruction* source) { return is_steady(*source, *loop); })) continue;

    SmallVector<Instruction*> reads(
        make_filter_range(slice, IsaPred<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>));
    // A plain load may be reading a counter that the loop itself keeps in memory.
    bool has_plain_load = any_of(reads, [](Instruction* read) {
      return !read->isAtomic() && !read->isVolatile() &&
             !read->hasMetadata(LLVMContext::MD_invariant_load);
    });
    if (has_plain_load && writes_or_meets(*loop)) continue;
    for (Instruction* read : reads) {
      if (!read->hasMetadata(LLVMContext::MD_invariant_load)) waits.insert(read);
    }
  }
  return waits;
}

}  // namespace heddle::engine
