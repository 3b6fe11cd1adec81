#include "simd/lane_shapes.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

#include "ir/builtins.h"
#include "simd/shape_rules.h"

namespace heddle::simd {

using namespace llvm;
using ir::Builtin;

namespace {

LaneShape uniform_if(bool condition) {
  return condition ? LaneShape::uniform() : LaneShape::varying();
}

}  // namespace

LaneShapes LaneShapes::of_gang(Function& function, const GangLayout& layout,
                               const BlockSet& unordered) {
  return {function, &layout, unordered};
}

LaneShapes LaneShapes::of_block(Function& function, const BlockSet& unordered) {
  return {function, nullptr, unordered};
}

LaneShapes::LaneShapes(Function& function, const GangLayout* layout, const BlockSet& unordered)
    : whole_block_(layout == nullptr),
      layout_(whole_block_ ? GangLayout() : *layout),
      unordered_(unordered),
      schedule_(function) {
  schedule_.plan(divergent_branches_);
  for (bool changed = true; changed;) {
    changed = false;
    size_t planned_branches = divergent_branches_.size();
    for (const GangSchedule::Step& step : schedule_.steps()) {
      if (step.repeats_loop) continue;
      for (const Instruction& instruction : *step.block) changed |= update(instruction);
    }
    if (divergent_branches_.size() != planned_branches) schedule_.plan(divergent_branches_);
  }
}

LaneShape LaneShapes::operator[](const Value& value) const {
  if (isa<Instruction>(value)) return shapes_.lookup(&value);
  if (const auto* constant = dyn_cast<ConstantInt>(&value)) {
    return LaneShape::uniform(constant->getValue().countr_zero());
  }
  return isa<UndefValue>(value) ? LaneShape() : LaneShape::uniform();
}

bool LaneShapes::update(const Instruction& instruction) {
  if (const auto* branch = dyn_cast<BranchInst>(&instruction)) {
    return branch->isConditional() && !(*this)[*branch->getCondition()].is_uniform() &&
           divergent_branches_.insert(branch->getParent()).second;
  }
  if (instruction.getType()->isVoidTy()) return false;
  LaneShape before = (*this)[instruction];
  if (before.is_varying()) return false;
  LaneShape inferred = infer(instruction);
  if (inferred.is_strided() && inferred.stride() == 0 && layout_.rows() == 1) {
    inferred = LaneShape::uniform(inferred.alignment());
  }
  LaneShape after = before.join(inferred);
  shapes_[&instruction] = after;
  return after != before;
}

LaneShape LaneShapes::infer(const Instruction& instruction) const {
  if (const auto* phi = dyn_cast<PHINode>(&instruction)) return infer_phi(*phi);
  if (const auto* load = dyn_cast<LoadInst>(&instruction)) return infer_load(*load);
  if (ir::called_builtin(instruction)) return infer_builtin(cast<CallInst>(instruction));
  if (isa<AllocaInst>(instruction) || instruction.mayReadOrWriteMemory()) {
    return LaneShape::varying();
  }
  return arithmetic_shape(instruction, [&](const Value& value) { return (*this)[value]; }, layout_);
}

LaneShape LaneShapes::infer_phi(const PHINode& phi) const {
  LaneShape shape;
  for (auto [value, block] : zip(phi.incoming_values(), phi.blocks())) {
    if (schedule_.mixes_lanes(*block, *phi.getParent())) return LaneShape::varying();
    shape = shape.join((*this)[*value]);
  }
  return shape;
}

LaneShape LaneShapes::infer_load(const LoadInst& load) const {
  // Two threads can see different values at one address only through a race, or through the kinds
  // of access that make races legal. A gang reads such a value once for all its lanes.
  bool may_change = unordered_.contains(load.getParent()) || (whole_block_ && !load.isSimple());
  bool is_fixed =
      load.hasMetadata(LLVMContext::MD_invariant_load) || isa<Argument>(load.getPointerOperand());
  if (may_change && !is_fixed) return LaneShape::varying();
  return uniform_if((*this)[*load.getPointerOperand()].is_uniform());
}

LaneShape LaneShapes::infer_builtin(const CallInst& call) const {
  auto is_uniform = [&](unsigned index) {
    return (*this)[*call.getArgOperand(index)].is_uniform();
  };
  bool together = !whole_block_ && !unordered_.contains(call.getParent());
  switch (ir::called_builtin(call).value_or(Builtin::Request)) {
    case Builtin::ThreadIndex:
    case Builtin::LaneIndex:
    case Builtin::InMask:
    case Builtin::Match:
    case Builtin::NamedBarrier:
    case Builtin::Request: return LaneShape::varying();
    case Builtin::GangIndex: return uniform_if(!whole_block_);
    case Builtin::GangLane:
      if (whole_block_ || layout_.row_length == 1) return LaneShape::varying();
      return LaneShape::strided(
          1, layout_.rows() == 1 ? LaneShape::kMaxAlignment : Log2_32(layout_.row_length));
    case Builtin::ActiveMask:
    case Builtin::Nanoseconds: return uniform_if(together);
    case Builtin::Ballot:
    case Builtin::WarpReduce: return uniform_if(!whole_block_ && is_uniform(0));
    case Builtin::Shuffle: return uniform_if(!whole_block_ && is_uniform(2));
    case Builtin::FlushSubnormal:
    case Builtin::ReciprocalRoot: return uniform_if(is_uniform(0));
    default: return LaneShape::uniform();
  }
}

void LaneShapes::print(raw_ostream& stream) const {
  for (const GangSchedule::Step& step : schedule_.steps()) {
    if (step.repeats_loop) continue;
    stream << step.block->getName() << (step.waiting.empty() ? ":\n" : ": some lanes\n");
    for (const Instruction& instruction : *step.block) {
      if (instruction.hasName()) {
        stream << "  %" << instruction.getName() << ": " << (*this)[instruction].to_string()
               << "\n";
      }
    }
    if (is_divergent_branch(*step.block)) stream << "  divergent branch\n";
  }
}

}  // namespace heddle::simd
