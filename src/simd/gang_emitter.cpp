#include "simd/gang_emitter.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>

#include "support/error.h"

#include "simd/masks.h"

namespace heddle::simd {

using namespace llvm;

namespace {

constexpr int kManyStores = 20;

unsigned element_count(const Value& vector) {
  return cast<FixedVectorType>(vector.getType())->getNumElements();
}

}  // namespace

GangEmitter::GangEmitter(Function& function, const LaneShapes& shapes, const GangLayout& layout,
                         const Options& options, std::vector<Remark>& remarks)
    : IRBuilder(function.getContext()),
      shapes(shapes),
      layout(layout),
      options(options),
      position_masks(function, shapes, layout),
      keeps_code_small(count_if(instructions(function), IsaPred<StoreInst, AtomicRMWInst>) >
                       kManyStores),
      function_(function),
      remarks_(remarks) {}

void GangEmitter::begin(const Instruction& instruction) {
  SetCurrentDebugLocation(instruction.getDebugLoc());
  for (ScratchPool& pool : make_second_range(scratch_)) pool.in_use = 0;
}

void GangEmitter::remark(std::string_view text) {
  if (DebugLoc location = getCurrentDebugLocation()) {
    remarks_.push_back({location.getLine(), std::string(text)});
  }
}

void GangEmitter::define(const Value& original, ArrayRef<Value*> parts) {
  parts_[&original].assign(parts);
}

Value* GangEmitter::scalar(Value* original, unsigned row) {
  if (!isa<Instruction, Argument>(original)) return original;
  require(!shapes[*original].is_varying(), "a varying value has no scalar form");
  const auto& parts = parts_.at(original);
  return parts.size() == 1 ? parts.front() : parts[row];
}

Value* GangEmitter::scalar_at(Value* original, unsigned row, Value* column) {
  Value* base = scalar(original, row);
  int64_t stride = shapes[*original].stride();
  if (stride == 0) return base;
  bool is_pointer = base->getType()->isPointerTy();
  Type* type = is_pointer ? getInt64Ty() : base->getType();
  Value* offset = CreateMul(CreateZExtOrTrunc(column, type), ConstantInt::getSigned(type, stride));
  return is_pointer ? CreatePtrAdd(base, offset) : CreateAdd(base, offset);
}

Value* GangEmitter::emit_row_bases(Value* original) {
  SmallVector<Value*> rows;
  for (unsigned row = 0; row < layout.rows(); ++row) rows.push_back(scalar(original, row));
  if (all_equal(rows)) return splat(rows.front(), layout.width);
  for (Value*& row : rows) row = splat(row, layout.row_length);
  return concatenate(rows);
}

Value* GangEmitter::vector(Value* original) {
  LaneShape shape = shapes[*original];
  if (shape.is_varying()) {
    auto parts = parts_.find(original);
    return parts != parts_.end() ? parts->second.front() : from_bits(bits_.at(original));
  }
  if (shape.is_strided() && original->getType()->isIntegerTy(1)) return from_bits(bits(original));
  Value* bases = emit_row_bases(original);
  if (shape.stride() == 0) return bases;
  if (original->getType()->isPointerTy()) {
    return CreatePtrAdd(bases, column_offsets(getInt64Ty(), shape.stride()));
  }
  return CreateAdd(bases, column_offsets(original->getType(), shape.stride()));
}

bool GangEmitter::is_held_as_bits(const Value& original) const {
  return position_masks.contains(original) || !shapes[original].is_varying();
}

Value* GangEmitter::bits(Value* original) {
  if (position_masks.contains(*original)) return bits_.at(original);
  if (shapes[*original].is_varying()) return to_bits(vector(original));
  unsigned length = shapes[*original].is_uniform() ? layout.width : layout.row_length;
  Value* rows = getInt32(0);
  for (unsigned row = 0; row < layout.width / length; ++row) {
    Value* lanes = getInt32(maskTrailingOnes<uint32_t>(length) << row * length);
    rows = CreateOr(CreateSelect(defined(scalar(original, row)), lanes, getInt32(0)), rows);
  }
  return rows;
}

Constant* GangEmitter::column_offsets(Type* type, int64_t step) const {
  SmallVector<Constant*, kWarpSize> offsets;
  for (unsigned lane = 0; lane < layout.width; ++lane) {
    APInt offset(64, static_cast<uint64_t>(step) * (lane % layout.row_length));
    offsets.push_back(ConstantInt::get(type, offset.sextOrTrunc(type->getIntegerBitWidth())));
  }
  return ConstantVector::get(offsets);
}

Value* GangEmitter::emit_copy(const Instruction& instruction, ArrayRef<Value*> operands) {
  // The bases of a disjoint `or` belong to a lane that may be inactive, and may overlap.
  const auto* disjoint = dyn_cast<PossiblyDisjointInst>(&instruction);
  if (disjoint != nullptr && disjoint->isDisjoint()) return CreateAdd(operands[0], operands[1]);

  Instruction* copy = instruction.clone();
  for (auto [index, operand] : enumerate(operands)) copy->setOperand(index, operand);
  copy->dropPoisonGeneratingAnnotations();
  Insert(copy);
  Constant* folded = ConstantFoldInstruction(copy, function_.getDataLayout());
  if (folded == nullptr) return copy;
  copy->eraseFromParent();
  return folded;
}

Value* GangEmitter::defined(Value* scalar) {
  if (isa<UndefValue>(scalar)) return Constant::getNullValue(scalar->getType());
  return isa<Constant>(scalar) || layout.rows() == 1 ? scalar : CreateFreeze(scalar);
}

Type* GangEmitter::wide_type(Type* type) const {
  if (auto* structure = dyn_cast<StructType>(type)) {
    SmallVector<Type*> members;
    for (Type* member : structure->elements()) members.push_back(wide_type(member));
    return StructType::get(type->getContext(), members);
  }
  if (type->isArrayTy()) {
    return ArrayType::get(wide_type(type->getArrayElementType()), type->getArrayNumElements());
  }
  auto* short_vector = dyn_cast<FixedVectorType>(type);
  unsigned per_lane = short_vector != nullptr ? short_vector->getNumElements() : 1;
  return FixedVectorType::get(type->getScalarType(), per_lane * layout.width);
}

Value* GangEmitter::splat(Value* value, unsigned lanes) {
  Type* type = value->getType();
  if (type->isAggregateType()) {
    return build_aggregate(wide_type(type),
                           [&](unsigned i) { return splat(CreateExtractValue(value, i), lanes); });
  }
  if (!type->isVectorTy()) return CreateVectorSplat(lanes, value);
  SmallVector<int> repeated;
  for (unsigned i = 0; i < lanes * element_count(*value); ++i) {
    repeated.push_back(i % element_count(*value));
  }
  return CreateShuffleVector(value, repeated);
}

Value* GangEmitter::concatenate(ArrayRef<Value*> rows) {
  return rows.size() == 1 ? rows.front() : concatenateVectors(*this, rows);
}

Value* GangEmitter::row_of(Value* wide, unsigned row) {
  if (layout.rows() == 1) return wide;
  unsigned length = element_count(*wide) / layout.rows();
  return CreateShuffleVector(wide, createSequentialMask(row * length, length, 0));
}

Value* GangEmitter::blend(Value* mask, Value* if_set, Value* if_clear) {
  if (if_set->getType()->isAggregateType()) {
    return build_aggregate(if_set->getType(), [&](unsigned i) {
      return blend(mask, CreateExtractValue(if_set, i), CreateExtractValue(if_clear, i));
    });
  }
  unsigned lanes = element_count(*mask);
  if (unsigned per_lane = element_count(*if_set) / lanes; per_lane != 1) {
    mask = CreateShuffleVector(mask, createReplicatedMask(per_lane, lanes));
  }
  return CreateSelect(mask, if_set, if_clear);
}

void GangEmitter::set_mask(Value* original) {
  // A mask that is uniform and not empty is full.
  mask_ = original == nullptr || shapes[*original].is_uniform() ? nullptr : original;
}

Value* GangEmitter::mask() { return vector(mask_ != nullptr ? mask_ : getTrue()); }

Value* GangEmitter::to_bits(Value* mask) {
  Type* packed = getIntNTy(element_count(*mask));
  auto* constant = dyn_cast<Constant>(mask);
  Value* bits = constant != nullptr && constant->isAllOnesValue()
                    ? Constant::getAllOnesValue(packed)
                    : CreateBitCast(mask, packed);
  return CreateZExt(bits, getInt32Ty());
}

Value* GangEmitter::from_bits(Value* bits) {
  if (options.has_mask_registers && !isa<Constant>(bits)) {
    return CreateBitCast(CreateTrunc(bits, getIntNTy(layout.width)), wide_type(getInt1Ty()));
  }
  return compare_with_lane_bits(*this, bits, layout.width);
}

Value* GangEmitter::active_bits(unsigned row) {
  return CreateAnd(CreateLShr(active_bits(), row * layout.row_length),
                   maskTrailingOnes<uint32_t>(layout.row_length));
}

Value* GangEmitter::lowest_bit(Value* bits) {
  if (auto* constant = dyn_cast<ConstantInt>(bits))
    return getInt32(constant->getValue().countr_zero());
  return CreateBinaryIntrinsic(Intrinsic::cttz, bits, getFalse());
}

Value* GangEmitter::highest_bit(Value* bits) {
  if (auto* constant = dyn_cast<ConstantInt>(bits))
    return getInt32(constant->getValue().logBase2());
  return CreateSub(getInt32(31), CreateBinaryIntrinsic(Intrinsic::ctlz, bits, getFalse()));
}

Value* GangEmitter::is_full(Value* bits) {
  return CreateICmpEQ(bits, getInt32(maskTrailingOnes<uint32_t>(layout.width)));
}

BasicBlock* GangEmitter::create_block(const Twine& name) {
  return BasicBlock::Create(getContext(), name, &function_, GetInsertBlock()->getNextNode());
}

Value* GangEmitter::emit_choice(Value* condition, Arm usual, Arm otherwise) {
  BasicBlock* join = create_block("join");
  BasicBlock* second = create_block("otherwise");
  BasicBlock* first = create_block("usual");
  CreateCondBr(condition, first, second, MDBuilder(getContext()).createBranchWeights(7, 1));
  SmallVector<std::pair<Value*, BasicBlock*>, 2> results;
  for (auto [block, arm] : {std::pair(first, usual), std::pair(second, otherwise)}) {
    SetInsertPoint(block);
    Value* result = arm();
    results.emplace_back(result, GetInsertBlock());
    CreateBr(join);
  }
  SetInsertPoint(join);
  if (results.front().first == nullptr) return nullptr;
  PHINode* phi = CreatePHI(results.front().first->getType(), 2);
  for (auto [result, block] : results) phi->addIncoming(result, block);
  return phi;
}

void GangEmitter::emit_rarely(Value* condition, function_ref<void()> body) {
  BasicBlock* join = create_block("join");
  BasicBlock* rare = create_block("rare");
  CreateCondBr(condition, rare, join, MDBuilder(getContext()).createUnlikelyBranchWeights());
  SetInsertPoint(rare);
  body();
  CreateBr(join);
  SetInsertPoint(join);
}

void GangEmitter::for_each_active_lane(LaneBody body) {
  if (all_lanes_active()) return for_each_group(1, body);
  for_each_run(active_bits(), [&](Value* lane, Value* left) {
    body(lane);
    return CreateAnd(left, CreateNeg(left));
  });
}

void GangEmitter::for_each_run(Value* bits, function_ref<Value*(Value*, Value*)> body) {
  BasicBlock* before = GetInsertBlock();
  BasicBlock* after = create_block("lanes.done");
  BasicBlock* loop = create_block("lanes");
  CreateBr(loop);
  SetInsertPoint(loop);
  PHINode* left = CreatePHI(getInt32Ty(), 2, "left");
  Value* rest =
      CreateXor(left, body(CreateBinaryIntrinsic(Intrinsic::cttz, left, getTrue()), left));
  left->addIncoming(bits, before);
  left->addIncoming(rest, GetInsertBlock());
  CreateCondBr(CreateIsNotNull(rest), loop, after);
  SetInsertPoint(after);
}

void GangEmitter::for_each_active_lane_unrolled(LaneBody body) {
  constexpr unsigned kCopies = 4;
  auto all_lanes = [&] {
    for_each_group(kCopies, [&](Value* first) {
      for (unsigned i = 0; i < kCopies; ++i) body(CreateNUWAdd(first, getInt32(i)));
    });
    return nullptr;
  };
  auto some_lanes = [&] {
    for_each_active_lane(body);
    return nullptr;
  };
  if (keeps_code_small || !(all_lanes_active() || has_position_mask())) {
    some_lanes();
  } else if (all_lanes_active()) {
    all_lanes();
  } else {
    emit_choice(is_full(active_bits()), all_lanes, some_lanes);
  }
}

void GangEmitter::for_each_group(unsigned step, LaneBody body) {
  if (step >= layout.width) return body(getInt32(0));
  BasicBlock* before = GetInsertBlock();
  BasicBlock* after = create_block("lanes.done");
  BasicBlock* loop = create_block("lanes");
  CreateBr(loop);
  SetInsertPoint(loop);
  PHINode* lane = CreatePHI(getInt32Ty(), 2, "lane");
  body(lane);
  Value* next = CreateNUWAdd(lane, getInt32(step));
  lane->addIncoming(getInt32(0), before);
  lane->addIncoming(next, GetInsertBlock());
  CreateCondBr(CreateICmpULT(next, getInt32(layout.width)), loop, after);
  SetInsertPoint(after);
}

AllocaInst* GangEmitter::create_variable(Type* type, const Twine& name) {
  IRBuilder<> entry(&function_.getEntryBlock(), function_.getEntryBlock().begin());
  AllocaInst* variable = entry.CreateAlloca(type, nullptr, name);
  entry.CreateStore(Constant::getNullValue(type), variable);
  return variable;
}

}  // namespace heddle::simd
