#include "simd/park_lanes.h"

#include <llvm/ADT/SetOperations.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace heddle::simd {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;
using ir::Builtin;
using Operations = SmallPtrSet<const Instruction*, 8>;

/// After it, no lane of the warp is left behind.
bool gathers_warp(const Instruction& instruction) {
  return is_barrier(instruction) ||
         (is_rendezvous(instruction) && match(instruction.getOperand(0), m_AllOnes()));
}

Operations rendezvous_ahead(ArrayRef<const BasicBlock*> starts) {
  Operations found;
  auto gathers = [](const BasicBlock& block) { return any_of(block, gathers_warp); };
  for (const BasicBlock* block : reachable_from(starts, gathers)) {
    for (const Instruction& instruction : *block) {
      if (is_rendezvous(instruction)) found.insert(&instruction);
      if (gathers_warp(instruction)) break;
    }
  }
  return found;
}

void park_before(Instruction& operation) {
  BasicBlock* test = operation.getParent()->splitBasicBlock(&operation, "parking");
  BasicBlock* go_on = test->splitBasicBlock(&operation, "gathered");
  BasicBlock* park = BasicBlock::Create(test->getContext(), "park", test->getParent(), go_on);
  test->getTerminator()->eraseFromParent();
  IRBuilder<> builder(test);
  Type* word = builder.getInt32Ty();
  Value* frame = call_builtin(builder, Builtin::Frame);
  Value* under_way = builder.CreateLoad(
      word, builder.CreateGEP(word, frame, call_builtin(builder, Builtin::GangIndex)));
  Value* away =
      builder.CreateAnd(under_way, builder.CreateNot(call_builtin(builder, Builtin::ActiveMask)));
  builder.CreateCondBr(builder.CreateIsNotNull(builder.CreateAnd(away, operation.getOperand(0))),
                       park, go_on);
  builder.SetInsertPoint(park);
  call_builtin(builder, Builtin::Suspend);
  builder.CreateBr(test);
}

}  // namespace

bool park_lanes(Function& kernel, const LaneShapes& shapes) {
  Operations meetings;
  for (Instruction& suspend : instructions(kernel)) {
    if (!is_call_of(suspend, Builtin::Suspend)) continue;
    const BasicBlock* block = suspend.getParent();
    set_union(meetings,
              set_intersection(rendezvous_ahead(block),
                               rendezvous_ahead(shapes.schedule().waiting_blocks(*block))));
  }
  for (Instruction* operation : to_vector(make_pointer_range(instructions(kernel)))) {
    if (meetings.contains(operation)) park_before(*operation);
  }
  return !meetings.empty();
}

}  // namespace heddle::simd
