#include "simd/position_masks.h"

#include <llvm/IR/InstIterator.h>

#include "simd/gang_emitter.h"
#include "simd/masks.h"
#include "simd/shape_rules.h"

namespace heddle::simd {
namespace {

using namespace llvm;

/// Each row costs instructions of its own.
constexpr unsigned kMostRows = 4;

bool counts_up(LaneShape shape) {
  return shape.is_strided() && isPowerOf2_64(shape.stride()) && isUInt<16>(shape.stride());
}

bool compares_count_with_bound(const ICmpInst& comparison, const LaneShapes& shapes) {
  Type* type = comparison.getOperand(0)->getType();
  LaneShape left = shapes[*comparison.getOperand(0)];
  LaneShape right = shapes[*comparison.getOperand(1)];
  return (type->isIntegerTy(32) || type->isIntegerTy(64)) &&
         ((counts_up(left) && right.is_constant_along_rows()) ||
          (counts_up(right) && left.is_constant_along_rows()));
}

/// The columns of one row at which `count` passes a test against `bound`.
class RowComparison {
 public:
  RowComparison(GangEmitter& gang, Value* count, Value* bound, unsigned row)
      : gang_(gang),
        shape_(gang.shapes[*count]),
        base_(gang.defined(gang.scalar(count, row))),
        bound_(gang.defined(gang.scalar(bound, row))),
        distance_(gang.CreateSub(bound_, base_)) {}

  Value* emit(CmpInst::Predicate predicate) {
    if (predicate == CmpInst::ICMP_NE || ICmpInst::isGT(predicate) || ICmpInst::isGE(predicate)) {
      return gang_.CreateXor(emit(CmpInst::getInversePredicate(predicate)), whole_row());
    }
    if (predicate == CmpInst::ICMP_EQ) return gang_.CreateXor(up_to(distance_), before(distance_));

    // Counting on from the base, the test changes at the bound, and again where the count wraps.
    bool is_signed = CmpInst::isSigned(predicate);
    unsigned bits = base_->getType()->getIntegerBitWidth();
    Value* short_of_bound = ICmpInst::isLE(predicate) ? up_to(distance_) : before(distance_);
    Value* wrapped = gang_.getInt32(0);
    if (!counting_bits(shape_, gang_.layout)) {
      APInt largest = is_signed ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits);
      wrapped = gang_.CreateXor(up_to(gang_.CreateSub(gang_.getInt(largest), base_)), whole_row());
    }
    Value* starts_below =
        gang_.CreateICmp(is_signed ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE, base_, bound_);
    return gang_.CreateSelect(starts_below, gang_.CreateOr(short_of_bound, wrapped),
                              gang_.CreateAnd(short_of_bound, wrapped));
  }

 private:
  uint32_t whole_row() const { return maskTrailingOnes<uint32_t>(gang_.layout.row_length); }

  /// The columns that are less than `distance` from the first.
  Value* before(Value* distance) {
    uint64_t step = shape_.stride();
    return first_columns(at_most(distance, step * gang_.layout.row_length), step - 1);
  }

  Value* up_to(Value* distance) {
    uint64_t step = shape_.stride();
    return first_columns(at_most(distance, step * gang_.layout.row_length - 1), step);
  }

  /// A select rather than an intrinsic, so that constants fold at once.
  Value* at_most(Value* value, uint64_t most) {
    Value* limit = ConstantInt::get(value->getType(), most);
    return gang_.CreateZExt(gang_.CreateSelect(gang_.CreateICmpULT(value, limit), value, limit),
                            gang_.getInt64Ty());
  }

  Value* first_columns(Value* distance, uint64_t rounding) {
    Value* count = gang_.CreateLShr(gang_.CreateAdd(distance, gang_.getInt64(rounding)),
                                    Log2_64(shape_.stride()));
    return gang_.CreateTrunc(gang_.CreateNot(gang_.CreateShl(gang_.getInt64(-1), count)),
                             gang_.getInt32Ty());
  }

  GangEmitter& gang_;
  LaneShape shape_;
  Value* base_;
  Value* bound_;
  Value* distance_;
};

Value* emit_comparison(GangEmitter& gang, ICmpInst& comparison) {
  unsigned counting = counts_up(gang.shapes[*comparison.getOperand(0)]) ? 0 : 1;
  CmpInst::Predicate predicate =
      counting == 0 ? comparison.getPredicate() : comparison.getSwappedPredicate();
  Value* bits = gang.getInt32(0);
  for (unsigned row = 0; row < gang.layout.rows(); ++row) {
    RowComparison columns(gang, comparison.getOperand(counting),
                          comparison.getOperand(1 - counting), row);
    bits =
        gang.CreateOr(gang.CreateShl(columns.emit(predicate), row * gang.layout.row_length), bits);
  }
  return bits;
}

}  // namespace

PositionMasks::PositionMasks(const Function& function, const LaneShapes& shapes,
                             const GangLayout& layout) {
  SmallVector<const Instruction*> from_data;
  for (const Instruction& mask : instructions(function)) {
    if (!mask.getType()->isIntegerTy(1) || !shapes[mask].is_varying()) continue;
    const auto* comparison = dyn_cast<ICmpInst>(&mask);
    if (combines_masks(mask) || is_call_of(mask, ir::Builtin::InMask) ||
        (comparison != nullptr && layout.rows() <= kMostRows &&
         compares_count_with_bound(*comparison, shapes))) {
      masks_.insert(&mask);
    } else {
      from_data.push_back(&mask);
    }
  }
  while (!from_data.empty()) {
    for (const User* user : from_data.pop_back_val()->users()) {
      if (masks_.erase(user)) from_data.push_back(cast<Instruction>(user));
    }
  }
}

Value* emit_position_bits(GangEmitter& gang, Instruction& mask) {
  if (auto* comparison = dyn_cast<ICmpInst>(&mask)) return emit_comparison(gang, *comparison);
  if (isa<CallInst>(mask)) return gang.scalar(mask.getOperand(0));
  auto operand = [&](unsigned index) { return gang.bits(mask.getOperand(index)); };
  if (isa<FreezeInst>(mask)) return operand(0);
  Value* first = operand(0);
  Value* second = operand(1);
  if (auto* logic = dyn_cast<BinaryOperator>(&mask)) {
    return gang.CreateBinOp(logic->getOpcode(), first, second);
  }
  Value* chosen = gang.CreateAnd(first, second);
  return gang.CreateOr(chosen, gang.CreateAnd(gang.CreateNot(first), operand(2)));
}

}  // namespace heddle::simd
