#include "simd/split_inductions.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IRBuilder.h>

namespace heddle::simd {
namespace {

using namespace llvm;

/// The instructions that lead from `phi` to its next value, if each adds something uniform.
std::optional<SmallVector<Use*>> find_steps(PHINode& phi, Value* next, const LaneShapes& shapes) {
  SmallVector<Use*> steps;
  while (next != &phi) {
    auto* step = dyn_cast<Instruction>(next);
    if (step == nullptr ||
        !is_contained<unsigned>({Instruction::Add, Instruction::Sub, Instruction::GetElementPtr},
                                step->getOpcode())) {
      return std::nullopt;
    }
    auto differing =
        make_filter_range(step->operands(), [&](Use& use) { return !shapes[*use].is_uniform(); });
    if (!hasSingleElement(differing)) return std::nullopt;
    Use& carried = *differing.begin();
    if (carried.getOperandNo() != 0 && !step->isCommutative()) return std::nullopt;
    steps.push_back(&carried);
    next = carried.get();
  }
  return steps;
}

Value* emit_distance(IRBuilderBase& builder, const Use& carried) {
  auto* step = cast<Instruction>(carried.getUser());
  if (isa<GetElementPtrInst>(step)) {
    return emitGEPOffset(&builder, step->getDataLayout(), step, /*NoAssumptions=*/true);
  }
  Value* other = step->getOperand(1 - carried.getOperandNo());
  return step->getOpcode() == Instruction::Sub ? builder.CreateNeg(other) : other;
}

struct Induction {
  const Loop* loop;
  PHINode* phi;
  SmallVector<Use*> steps;
};

void split(const Induction& induction) {
  PHINode& phi = *induction.phi;
  BasicBlock* preheader = induction.loop->getLoopPreheader();
  BasicBlock* latch = induction.loop->getLoopLatch();
  bool is_pointer = phi.getType()->isPointerTy();
  Type* type = is_pointer ? phi.getDataLayout().getIndexType(phi.getType()) : phi.getType();

  IRBuilder<> builder(&phi);
  PHINode* moved = builder.CreatePHI(type, 2, phi.getName() + ".moved");
  builder.SetInsertPoint(latch->getTerminator());
  Value* next = moved;
  for (const Use* step : induction.steps)
    next = builder.CreateAdd(next, emit_distance(builder, *step));
  moved->addIncoming(ConstantInt::get(type, 0), preheader);
  moved->addIncoming(next, latch);

  builder.SetInsertPoint(phi.getParent()->getFirstInsertionPt());
  Value* start = phi.getIncomingValueForBlock(preheader);
  Value* value = is_pointer ? builder.CreatePtrAdd(start, moved) : builder.CreateAdd(start, moved);
  value->takeName(&phi);
  phi.replaceAllUsesWith(value);
  phi.eraseFromParent();
}

}  // namespace

void split_inductions(const LaneShapes& shapes) {
  SmallVector<Induction> inductions;
  for (const Loop* loop : shapes.schedule().loops().getLoopsInPreorder()) {
    for (PHINode& phi : loop->getHeader()->phis()) {
      if (!phi.getType()->isIntOrPtrTy() || shapes[phi].is_uniform()) continue;
      if (auto steps =
              find_steps(phi, phi.getIncomingValueForBlock(loop->getLoopLatch()), shapes)) {
        inductions.push_back({loop, &phi, *steps});
      }
    }
  }
  for (const Induction& induction : inductions) split(induction);
}

}  // namespace heddle::simd
