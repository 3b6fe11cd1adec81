#include "simd/gang_address.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>

#include "ir/builtins.h"
#include "simd/shape_rules.h"

namespace heddle::simd {

using namespace llvm;
using namespace llvm::PatternMatch;
using ir::Builtin;

namespace {

constexpr unsigned kIndexBits = 32;

bool may_ignore_wrapping(const GangEmitter& gang, const Value& address) {
  return gang.options.indices_do_not_wrap || is_block_private(address);
}

/// Whether a value is probably data, rather than a function of the thread's position.
bool looks_like_data(const Value& value, const LaneShapes& shapes, unsigned depth = 5) {
  if (!shapes[value].is_varying()) return false;
  const auto& instruction = cast<Instruction>(value);
  if (instruction.mayReadOrWriteMemory()) {
    const auto* load = dyn_cast<LoadInst>(&instruction);
    bool is_saved_value =
        load != nullptr && isa<Argument>(getUnderlyingObject(load->getPointerOperand()));
    return !is_saved_value;
  }
  return depth != 0 && any_of(instruction.operand_values(), [&](const Value* operand) {
           return looks_like_data(*operand, shapes, depth - 1);
         });
}

}  // namespace

bool is_block_private(const Value& pointer) {
  if (!pointer.getType()->isPointerTy()) return false;
  const Value* object = getUnderlyingObject(&pointer, /*MaxLookup=*/0);
  return isa<Argument>(object) || is_call_of(*object, Builtin::SharedWindow) ||
         is_call_of(*object, Builtin::Frame);
}

StridedAddress::StridedAddress(GangEmitter& gang, Value* address)
    : gang_(&gang), address_(address), ignores_wrapping_(may_ignore_wrapping(gang, *address)) {}

std::optional<StridedAddress> StridedAddress::find(GangEmitter& gang, Value* address) {
  StridedAddress strided(gang, address);
  if (strided.trace(*address).is_varying()) return std::nullopt;
  return strided;
}

LaneShape StridedAddress::trace(const Value& value) {
  if (irregular_.contains(&value)) return LaneShape::varying();
  if (auto known = strides_.find(&value); known != strides_.end()) {
    return LaneShape::strided(known->second);
  }
  LaneShape shape = gang_->shapes[value];
  if (shape.is_varying()) {
    const auto& instruction = cast<Instruction>(value);
    shape = linear_shape(instruction, [&](const Value& operand) { return trace(operand); });
    if (shape.is_undefined()) shape = trace_extension(instruction);
  }
  if (shape.is_varying()) {
    irregular_.insert(&value);
  } else {
    strides_[&value] = shape.stride();
  }
  return shape;
}

/// An extension, or one of the pairs of shifts and masks that LLVM writes for one.
LaneShape StridedAddress::trace_extension(const Instruction& instruction) {
  if (!ignores_wrapping_ || !instruction.getType()->isIntegerTy(64)) return LaneShape::varying();
  const Value* source = nullptr;
  const APInt* constant = nullptr;
  unsigned dropped_bits = 0;
  unsigned shift = 0;
  if (match(&instruction, m_ZExtOrSExt(m_Value(source)))) {
    if (source->getType()->getIntegerBitWidth() < kIndexBits) return LaneShape::varying();
  } else if (match(&instruction, m_Shr(m_Value(source), m_APInt(constant))) &&
             constant->ule(64 - kIndexBits)) {
    dropped_bits = shift = constant->getZExtValue();
  } else if (match(&instruction, m_And(m_Value(source), m_APInt(constant))) &&
             constant->isShiftedMask() && constant->getActiveBits() >= kIndexBits) {
    dropped_bits = constant->countr_zero();
  } else {
    return LaneShape::varying();
  }
  has_unsigned_index_ |= !isa<SExtInst, AShrOperator>(instruction);
  LaneShape shape = trace(*source);
  // A step that is nearly as large as the index's range could wrap between valid addresses.
  bool is_small = isInt<kIndexBits - 6>(shape.stride() >> shift);
  if (shape.is_varying() || !is_small ||
      (shape.stride() & maskTrailingOnes<uint64_t>(dropped_bits)) != 0) {
    return LaneShape::varying();
  }
  return LaneShape::strided(shape.stride() >> shift);
}

Value* StridedAddress::emit_at(Value* value, unsigned row, Value* column, Values& emitted) {
  if (!gang_->shapes[*value].is_varying()) return gang_->scalar_at(value, row, column);
  if (Value* done = emitted.lookup(value)) return done;
  auto& instruction = cast<Instruction>(*value);
  SmallVector<Value*> operands;
  for (Value* operand : instruction.operands()) {
    operands.push_back(emit_at(operand, row, column, emitted));
  }
  return emitted[value] = gang_->emit_copy(instruction, operands);
}

Value* StridedAddress::emit_row_start(unsigned row) {
  GangEmitter& gang = *gang_;
  if (!gang.shapes[*address_].is_varying()) return gang.scalar(address_, row);
  Values emitted;
  // Offsets into private memory are small, so not even an inactive lane's signed one wraps.
  if (is_block_private(*address_) && !has_unsigned_index_)
    return emit_at(address_, row, gang.getInt32(0), emitted);

  // If an unsigned index has run below zero, this is the lane that shows it, and faults.
  Value* active = gang.active_bits(row);
  Value* column = stride() >= 0 ? gang.lowest_bit(active) : gang.highest_bit(active);
  Value* address = emit_at(address_, row, column, emitted);
  Value* back =
      gang.CreateMul(gang.CreateZExt(column, gang.getInt64Ty()), gang.getInt64(-stride()));
  return address->getType()->isPointerTy() ? gang.CreatePtrAdd(address, back)
                                           : gang.CreateAdd(address, back);
}

IndexedAddress::IndexedAddress(GangEmitter& gang, Value* address)
    : gang_(&gang), address_(address), index_(address) {
  auto differs = [&](Value* value) { return !gang.shapes[*value].is_uniform(); };
  while (auto* instruction = dyn_cast<Instruction>(index_)) {
    auto operands = make_filter_range(instruction->operand_values(), differs);
    if (!hasSingleElement(operands)) break;
    Value* operand = *operands.begin();
    bool extends = isa<ZExtInst, SExtInst>(instruction);
    if (!extends) {
      LaneShape step = linear_shape(*instruction, [&](const Value& value) {
        return &value == operand ? LaneShape::strided(1) : LaneShape::uniform();
      });
      if (!step.is_strided() || isa<TruncInst>(instruction)) break;
      scale_ = static_cast<uint64_t>(scale_) * step.stride();
    }
    path_.push_back(instruction);
    index_ = operand;
    if (extends) break;
  }
}

Value* IndexedAddress::emit(Value* lane_index) const {
  Value* result = lane_index;
  for (Instruction* instruction : reverse(path_)) {
    SmallVector<Value*> operands;
    for (Value* operand : instruction->operands()) {
      operands.push_back(gang_->shapes[*operand].is_uniform() ? gang_->scalar(operand) : result);
    }
    result = gang_->emit_copy(*instruction, operands);
  }
  return result;
}

Value* IndexedAddress::emit_is_contiguous(Value* indices, int64_t element_bytes) const {
  GangEmitter& gang = *gang_;
  uint64_t bits = gang.GetInsertBlock()->getDataLayout().getTypeSizeInBits(index_->getType());
  bool could_wrap = bits < kIndexBits || (bits < 64 && !may_ignore_wrapping(gang, *address_));
  if (could_wrap || scale_ <= 0 || element_bytes % scale_ != 0 || gang.layout.row_length == 1 ||
      looks_like_data(*index_, gang.shapes)) {
    return nullptr;
  }
  Type* integer = gang.getIntNTy(bits);
  Value* actual = gang.CreateBitOrPointerCast(indices, gang.wide_type(integer));
  SmallVector<int> row_starts;
  for (unsigned lane = 0; lane < gang.layout.width; ++lane) {
    row_starts.push_back(lane - lane % gang.layout.row_length);
  }
  Value* expected = gang.CreateAdd(gang.CreateShuffleVector(actual, row_starts),
                                   gang.column_offsets(integer, element_bytes / scale_));
  return gang.is_full(gang.CreateAnd(gang.CreateICmpEQ(actual, expected), gang.mask()));
}

}  // namespace heddle::simd
