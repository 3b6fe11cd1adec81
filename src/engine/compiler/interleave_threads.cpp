#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CycleInfo.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "engine/compiler/ir_helpers.h"
#include "engine/compiler/passes.h"
#include "ir/polls.h"
#include "ir/probe_calls.h"

namespace heddle::engine {
namespace {

using namespace llvm;
using ir::Builtin;

bool keeps_step(const Instruction& instruction) {
  return ir::is_call_of(instruction, Builtin::ActiveMask) || ir::is_probe(instruction);
}

/// Finds a kind of instruction, in a loop or in the functions that it calls.
class Finder {
 public:
  Finder(Module& module, bool (*matches)(const Instruction&)) : matches_(matches) {
    for (bool grew = true; grew;) {
      grew = false;
      for (Function& function : module) {
        if (any_of(function, [&](BasicBlock& block) { return is_in(block); })) {
          grew |= functions_.insert(&function).second;
        }
      }
    }
  }

  bool is_in(const Cycle& loop) const {
    return any_of(loop.blocks(), [&](BasicBlock* block) { return is_in(*block); });
  }

 private:
  bool is_in(BasicBlock& block) const {
    return any_of(block, [&](Instruction& instruction) {
      auto* call = dyn_cast<CallInst>(&instruction);
      return matches_(instruction) ||
             (call != nullptr && functions_.contains(call->getCalledFunction()));
    });
  }

  bool (*matches_)(const Instruction&);
  SmallPtrSet<Function*, 8> functions_;
};

struct BackEdges {
  BasicBlock* header;
  SmallSetVector<BasicBlock*, 2> latches;
  Builtin builtin;
};

void mark_loops(Function& function, const Finder& watching, const Finder& stepping) {
  CycleInfo loops;
  loops.compute(function);
  SmallVector<BackEdges> marked;
  for (Cycle* outermost : loops.toplevel_cycles()) {
    for (Cycle* loop : depth_first(outermost)) {
      bool yields = watching.is_in(*loop);
      if (!yields && !stepping.is_in(*loop)) continue;
      marked.push_back({loop->getHeader(), {}, yields ? Builtin::Yield : Builtin::ActiveMask});
      for (BasicBlock* block : predecessors(loop->getHeader())) {
        if (loop->contains(block)) marked.back().latches.insert(block);
      }
    }
  }
  for (const BackEdges& edges : marked) {
    BasicBlock* latch = SplitBlockPredecessors(edges.header, edges.latches.getArrayRef(), ".again");
    IRBuilder<> builder(latch->getTerminator());
    ir::call_builtin(builder, edges.builtin);
  }
}

}  // namespace

void interleave_threads(Module& module) {
  for (Function& function : module) {
    for (Instruction* instruction : instructions_of(function)) {
      if (!ir::is_volatile_access(*instruction)) continue;
      IRBuilder<> builder(instruction);
      ir::call_builtin(builder, Builtin::ActiveMask);
    }
  }
  Finder watching(module, ir::is_poll);
  Finder stepping(module, keeps_step);
  for (Function& function : module) {
    if (!function.isDeclaration()) mark_loops(function, watching, stepping);
  }
}

}  // namespace heddle::engine
