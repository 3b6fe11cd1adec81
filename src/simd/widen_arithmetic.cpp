#include "simd/widen_arithmetic.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstVisitor.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "simd/short_vectors.h"

namespace heddle::simd {
namespace {

using namespace llvm;

/// No flag that could make a lane poison is copied: it may only have held for the active ones.
class ArithmeticWidener : public InstVisitor<ArithmeticWidener, Value*> {
 public:
  explicit ArithmeticWidener(GangEmitter& gang) : gang_(gang) {}

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): that is how InstVisitor works.
  static Value* visitInstruction(Instruction& /*instruction*/) { return nullptr; }

  Value* visitUnaryOperator(UnaryOperator& unary) {
    return gang_.CreateUnOp(unary.getOpcode(), operand(unary, 0));
  }

  Value* visitBinaryOperator(BinaryOperator& binary) {
    if (binary.isIntDivRem() && !isa<ConstantInt>(binary.getOperand(1))) return divide(binary);
    return gang_.CreateBinOp(binary.getOpcode(), operand(binary, 0), operand(binary, 1));
  }

  Value* visitCmpInst(CmpInst& comparison) {
    return gang_.CreateCmp(comparison.getPredicate(), operand(comparison, 0),
                           operand(comparison, 1));
  }

  Value* visitCastInst(CastInst& cast) {
    return gang_.CreateCast(cast.getOpcode(), operand(cast, 0), gang_.wide_type(cast.getType()));
  }

  Value* visitFreezeInst(FreezeInst& freeze) {
    Value* source = operand(freeze, 0);
    return isa<ConstantDataVector>(source) ? source : gang_.CreateFreeze(source);
  }

  Value* visitSelectInst(SelectInst& select) {
    Value* condition = select.getCondition();
    if (condition->getType()->isVectorTy() || !is_uniform(condition)) {
      return gang_.blend(operand(select, 0), operand(select, 1), operand(select, 2));
    }
    // Choosing between whole vectors takes a branch, which each shift by a variable would pay.
    for (unsigned arm : {1, 2}) {
      auto* other = dyn_cast<ConstantInt>(select.getOperand(3 - arm));
      if (other == nullptr || !other->isZero() || select.getType()->isIntegerTy(1)) continue;
      Value* is_chosen =
          arm == 1 ? gang_.scalar(condition) : gang_.CreateNot(gang_.scalar(condition));
      return gang_.CreateAnd(
          gang_.CreateFreeze(operand(select, arm)),
          gang_.splat(gang_.CreateSExt(is_chosen, select.getType()), gang_.layout.width));
    }
    return gang_.CreateSelect(gang_.scalar(condition), operand(select, 1), operand(select, 2));
  }

  Value* visitGetElementPtrInst(GetElementPtrInst& address) {
    SmallVector<Value*> operands;
    for (Value* value : address.operands()) {
      operands.push_back(is_uniform(value) ? gang_.scalar(value) : gang_.vector(value));
    }
    Value* result = gang_.CreateGEP(address.getSourceElementType(), operands.front(),
                                    ArrayRef(operands).drop_front());
    return result->getType()->isVectorTy() ? result : gang_.splat(result, gang_.layout.width);
  }

  Value* visitExtractValueInst(ExtractValueInst& extract) {
    return gang_.CreateExtractValue(operand(extract, 0), extract.getIndices());
  }

  Value* visitInsertValueInst(InsertValueInst& insert) {
    return gang_.CreateInsertValue(operand(insert, 0), operand(insert, 1), insert.getIndices());
  }

  Value* visitExtractElementInst(ExtractElementInst& extract) {
    auto* index = dyn_cast<ConstantInt>(extract.getIndexOperand());
    unsigned count = cast<FixedVectorType>(extract.getVectorOperandType())->getNumElements();
    if (index == nullptr || index->uge(count)) return nullptr;
    return deinterleave(gang_, operand(extract, 0), index->getZExtValue(), count);
  }

  /// Builds the whole short vector at once; the earlier links of the chain usually die.
  Value* visitInsertElementInst(InsertElementInst& last) {
    unsigned count = cast<FixedVectorType>(last.getType())->getNumElements();
    SmallVector<Value*> elements(count);
    Value* rest = &last;
    while (auto* insert = dyn_cast<InsertElementInst>(rest)) {
      auto* index = dyn_cast<ConstantInt>(insert->getOperand(2));
      if (index == nullptr || index->uge(count)) return nullptr;
      Value*& slot = elements[index->getZExtValue()];
      if (slot == nullptr) slot = operand(*insert, 1);
      rest = insert->getOperand(0);
    }
    for (auto [index, slot] : enumerate(elements)) {
      if (slot == nullptr) slot = deinterleave(gang_, gang_.vector(rest), index, count);
    }
    return interleave(gang_, elements);
  }

  Value* visitIntrinsicInst(IntrinsicInst& call) {
    Intrinsic::ID id = call.getIntrinsicID();
    if (!isTriviallyVectorizable(id) && !isa<WithOverflowInst>(call)) return nullptr;
    SmallVector<Value*> arguments;
    for (auto [index, argument] : enumerate(call.args())) {
      bool stays_scalar = isVectorIntrinsicWithScalarOpAtArg(id, index, nullptr);
      if (stays_scalar && !is_uniform(argument)) return nullptr;
      arguments.push_back(stays_scalar ? gang_.scalar(argument) : gang_.vector(argument));
    }
    return gang_.CreateIntrinsic(gang_.wide_type(call.getType()), id, arguments);
  }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

 private:
  bool is_uniform(Value* value) const { return gang_.shapes[*value].is_uniform(); }
  Value* operand(Instruction& user, unsigned index) { return gang_.vector(user.getOperand(index)); }

  /// Without mask registers there is no such conversion, and LLVM's makes two signed ones. Adding
  /// 2^52 to a whole number leaves it in the low bits.
  Value* to_unsigned(Value* real, Type* type) {
    if (gang_.options.has_mask_registers) return gang_.CreateFPToUI(real, type);
    Value* biased = gang_.CreateFAdd(gang_.CreateUnaryIntrinsic(Intrinsic::trunc, real),
                                     ConstantFP::get(real->getType(), 0x1p52));
    return gang_.CreateTrunc(gang_.CreateBitCast(biased, type->getWithNewBitWidth(64)), type);
  }

  /// No vector unit divides integers, but doubles hold 32-bit quotients exactly, and do not trap.
  Value* divide(BinaryOperator& division) {
    Type* type = division.getType();
    if (!type->isIntegerTy() || type->getIntegerBitWidth() > 32) return nullptr;
    Instruction::BinaryOps opcode = division.getOpcode();
    bool is_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem;
    auto to_real = [&](Value* integer) {
      Type* real = integer->getType()->getWithNewType(gang_.getDoubleTy());
      return is_signed ? gang_.CreateSIToFP(integer, real) : gang_.CreateUIToFP(integer, real);
    };

    Value* dividend = operand(division, 0);
    Value* divisor = division.getOperand(1);
    Value* real = to_real(dividend);
    if (is_uniform(divisor)) {
      // A reciprocal that is a little too large never falls short of an exact quotient. It adds
      // less than 2^-8 / divisor, and the next integer is at least 1 / divisor away.
      Value* reciprocal = gang_.CreateFDiv(ConstantFP::get(gang_.getDoubleTy(), 1 + 0x1p-40),
                                           to_real(gang_.scalar(divisor)));
      real = gang_.CreateFMul(real, gang_.splat(reciprocal, gang_.layout.width));
    } else {
      real = gang_.CreateFDiv(real, to_real(gang_.vector(divisor)));
    }
    Value* quotient = is_signed ? gang_.CreateFPToSI(real, dividend->getType())
                                : to_unsigned(real, dividend->getType());
    if (opcode == Instruction::SDiv || opcode == Instruction::UDiv) return quotient;
    return gang_.CreateSub(dividend, gang_.CreateMul(quotient, gang_.vector(divisor)));
  }

  GangEmitter& gang_;
};

}  // namespace

Value* widen_arithmetic(GangEmitter& gang, Instruction& instruction) {
  return ArithmeticWidener(gang).visit(instruction);
}

}  // namespace heddle::simd
