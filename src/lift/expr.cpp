#include "lift/expr.h"

#include "lift/builder.h"
#include "support/error.h"

namespace heddle::lift {
namespace {

using llvm::CmpInst;
using llvm::Instruction;

bool is_native_float(Type type) { return type == kF32 || type == kF64; }

/// The one of three operations that suits a type.
template <class Operation>
Operation by_kind(Type type, Operation for_unsigned, Operation for_signed, Operation for_float) {
  if (is_native_float(type)) return for_float;
  return type.is_signed() ? for_signed : for_unsigned;
}

Type common_type(Expr a, Expr b) {
  if (!a.is_literal()) return a.type();
  if (!b.is_literal()) return b.type();
  return a.type() == kF64 || b.type() == kF64 ? kF32 : kU32;
}

llvm::Value* operand(Expr value, Type type) {
  require(value.is_literal() || llvm_type(value.type()) == llvm_type(type),
          "operands must have one type");
  return value.as(type).value();
}

Expr arithmetic(Expr a, Expr b, Instruction::BinaryOps for_unsigned,
                Instruction::BinaryOps for_signed, Instruction::BinaryOps for_float) {
  Type type = common_type(a, b);
  return {builder().CreateBinOp(by_kind(type, for_unsigned, for_signed, for_float),
                                operand(a, type), operand(b, type)),
          type};
}

Expr bitwise(Expr a, Expr b, Instruction::BinaryOps opcode) {
  require(!is_native_float(common_type(a, b)), "a bitwise operation needs integers");
  return arithmetic(a, b, opcode, opcode, opcode);
}

Expr compare(Expr a, Expr b, CmpInst::Predicate for_unsigned, CmpInst::Predicate for_signed,
             CmpInst::Predicate for_float) {
  Type type = common_type(a, b);
  return {builder().CreateCmp(by_kind(type, for_unsigned, for_signed, for_float), operand(a, type),
                              operand(b, type)),
          kPred};
}

Expr intrinsic(llvm::Intrinsic::ID id, Type type, std::initializer_list<Expr> arguments) {
  llvm::SmallVector<llvm::Value*, 3> values;
  for (Expr argument : arguments)
    values.push_back(argument.is_literal() ? operand(argument, type) : argument.value());
  return {builder().CreateIntrinsic(id, {llvm_type(type)}, values), type};
}

/// The argument that keeps `abs`, `ctlz` and `cttz` from yielding poison.
Expr never_poison() { return from_bits(kPred, 0); }

Expr convert_literal(Expr literal, Type type) {
  if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(literal.value())) {
    require(is_native_float(type), "a floating-point literal must become a float");
    return {llvm::ConstantFP::get(llvm_type(type), real->getValue().convertToDouble()), type};
  }
  int64_t integer = llvm::cast<llvm::ConstantInt>(literal.value())->getSExtValue();
  if (is_native_float(type))
    return {llvm::ConstantFP::get(llvm_type(type), static_cast<double>(integer)), type};
  return from_bits(type, integer);
}

}  // namespace

Expr::Expr(double literal)
    : value_(llvm::ConstantFP::get(builder().getDoubleTy(), literal)),
      type_(kF64),
      is_literal_(true) {}

Expr Expr::integer_literal(int64_t literal) {
  Expr result(builder().getInt64(literal), kS64);
  result.is_literal_ = true;
  return result;
}

Expr Expr::as(Type type) const {
  if (is_literal_) return convert_literal(*this, type);
  require(type.bits == type_.bits, "a value's bits must fill its new type");
  return {builder().CreateBitCast(value_, llvm_type(type)), type};
}

Expr Expr::to(Type type) const {
  if (is_literal_) return convert_literal(*this, type);
  llvm::IRBuilder<>& b = builder();
  if (type_ == kF16)
    return {b.CreateFPExt(b.CreateBitCast(value_, b.getHalfTy()), llvm_type(type)), type};
  if (type == kF16)
    return {b.CreateBitCast(b.CreateFPTrunc(value_, b.getHalfTy()), llvm_type(type)), type};
  Instruction::CastOps opcode =
      llvm::CastInst::getCastOpcode(value_, type_.is_signed(), llvm_type(type), type.is_signed());
  return {b.CreateCast(opcode, value_, llvm_type(type)), type};
}

Expr Expr::piece(Type type, unsigned index) const {
  Expr shifted = index == 0 ? bits() : bits() >> index * type.bits;
  return shifted.to(type.with_kind(Type::Bits)).as(type);
}

Expr from_bits(Type type, uint64_t bits) {
  llvm::APInt value = llvm::APInt(64, bits).sextOrTrunc(type.bits);
  return {builder().CreateBitCast(builder().getInt(value), llvm_type(type)), type};
}

Expr least_value(Type integer) {
  return from_bits(integer, integer.is_signed() ? uint64_t{1} << (integer.bits - 1) : 0);
}
Expr greatest_value(Type integer) { return ~least_value(integer); }

Expr operator+(Expr a, Expr b) {
  return arithmetic(a, b, Instruction::Add, Instruction::Add, Instruction::FAdd);
}
Expr operator-(Expr a, Expr b) {
  return arithmetic(a, b, Instruction::Sub, Instruction::Sub, Instruction::FSub);
}
Expr operator*(Expr a, Expr b) {
  return arithmetic(a, b, Instruction::Mul, Instruction::Mul, Instruction::FMul);
}
Expr operator/(Expr a, Expr b) {
  return arithmetic(a, b, Instruction::UDiv, Instruction::SDiv, Instruction::FDiv);
}
Expr operator%(Expr a, Expr b) {
  return arithmetic(a, b, Instruction::URem, Instruction::SRem, Instruction::FRem);
}
Expr operator&(Expr a, Expr b) { return bitwise(a, b, Instruction::And); }
Expr operator|(Expr a, Expr b) { return bitwise(a, b, Instruction::Or); }
Expr operator^(Expr a, Expr b) { return bitwise(a, b, Instruction::Xor); }
Expr operator<<(Expr a, Expr count) {
  return bitwise(a, count.to(common_type(a, count)), Instruction::Shl);
}

Expr operator>>(Expr a, Expr count) {
  Type type = common_type(a, count);
  return bitwise(a, count.to(type), type.is_signed() ? Instruction::AShr : Instruction::LShr);
}

Expr operator-(Expr a) {
  return is_native_float(a.type()) ? Expr(builder().CreateFNeg(a.value()), a.type()) : 0 - a;
}
Expr operator~(Expr a) { return a ^ -1; }

Expr operator==(Expr a, Expr b) {
  return compare(a, b, CmpInst::ICMP_EQ, CmpInst::ICMP_EQ, CmpInst::FCMP_OEQ);
}
Expr operator!=(Expr a, Expr b) {
  return compare(a, b, CmpInst::ICMP_NE, CmpInst::ICMP_NE, CmpInst::FCMP_UNE);
}
Expr operator<(Expr a, Expr b) {
  return compare(a, b, CmpInst::ICMP_ULT, CmpInst::ICMP_SLT, CmpInst::FCMP_OLT);
}
Expr operator<=(Expr a, Expr b) {
  return compare(a, b, CmpInst::ICMP_ULE, CmpInst::ICMP_SLE, CmpInst::FCMP_OLE);
}

Expr select(Expr condition, Expr if_true, Expr if_false) {
  Type type = common_type(if_true, if_false);
  return {builder().CreateSelect(operand(condition, kPred), operand(if_true, type),
                                 operand(if_false, type)),
          type};
}

Expr min(Expr a, Expr b) {
  Type type = common_type(a, b);
  return intrinsic(
      by_kind(type, llvm::Intrinsic::umin, llvm::Intrinsic::smin, llvm::Intrinsic::minimumnum),
      type, {a, b});
}

Expr max(Expr a, Expr b) {
  Type type = common_type(a, b);
  return intrinsic(
      by_kind(type, llvm::Intrinsic::umax, llvm::Intrinsic::smax, llvm::Intrinsic::maximumnum),
      type, {a, b});
}

Expr clamp(Expr value, Expr least, Expr most) {
  Expr raised = select(value > least, value, least);
  return select(raised < most, raised, most);
}

Expr abs(Expr a) {
  if (is_native_float(a.type())) return intrinsic(llvm::Intrinsic::fabs, a.type(), {a});
  return intrinsic(llvm::Intrinsic::abs, a.type(), {a, never_poison()});
}

Expr concatenate(std::span<const Expr> pieces) {
  unsigned width = pieces.front().type().bits;
  Type whole = kB8.with_bits(width * pieces.size());
  Expr result = pieces.front().bits().to(whole);
  for (size_t i = 1; i < pieces.size(); ++i)
    result = result | pieces[i].bits().to(whole) << i * width;
  return result;
}

Expr funnel_shift_left(Expr high, Expr low, Expr count) {
  return intrinsic(llvm::Intrinsic::fshl, high.type(), {high, low, count});
}
Expr funnel_shift_right(Expr high, Expr low, Expr count) {
  return intrinsic(llvm::Intrinsic::fshr, high.type(), {high, low, count});
}
Expr reverse_bits(Expr a) { return intrinsic(llvm::Intrinsic::bitreverse, a.type(), {a}); }
Expr count_ones(Expr a) { return intrinsic(llvm::Intrinsic::ctpop, a.type(), {a}).to(kU32); }
Expr count_leading_zeros(Expr a) {
  return intrinsic(llvm::Intrinsic::ctlz, a.type(), {a, never_poison()}).to(kU32);
}
Expr count_trailing_zeros(Expr a) {
  return intrinsic(llvm::Intrinsic::cttz, a.type(), {a, never_poison()}).to(kU32);
}

Expr fma(Expr a, Expr b, Expr c) {
  return intrinsic(llvm::Intrinsic::fma, common_type(a, b), {a, b, c});
}
Expr sqrt(Expr a) { return intrinsic(llvm::Intrinsic::sqrt, a.type(), {a}); }
Expr copy_sign(Expr magnitude, Expr sign) {
  return intrinsic(llvm::Intrinsic::copysign, sign.type(), {magnitude, sign});
}

Expr round_to_integral(Expr a, Rounding rounding) {
  switch (rounding) {
    case Rounding::Nearest: return intrinsic(llvm::Intrinsic::roundeven, a.type(), {a});
    case Rounding::Zero: return intrinsic(llvm::Intrinsic::trunc, a.type(), {a});
    case Rounding::Down: return intrinsic(llvm::Intrinsic::floor, a.type(), {a});
    case Rounding::Up: return intrinsic(llvm::Intrinsic::ceil, a.type(), {a});
    default: throw InternalError("no such rounding to an integer");
  }
}

Expr builtin(Builtin builtin, std::initializer_list<Expr> arguments) {
  llvm::Function* callee = ir::declare_builtin(*builder().GetInsertBlock()->getModule(), builtin);
  llvm::SmallVector<llvm::Value*> values;
  for (Expr argument : arguments) {
    llvm::Type* type = callee->getArg(values.size())->getType();
    values.push_back(
        operand(argument, type->isFloatTy() ? kF32 : kU8.with_bits(type->getIntegerBitWidth())));
  }
  llvm::Value* call = builder().CreateCall(callee, values);
  llvm::Type* result = call->getType();
  if (result->isVoidTy()) return {};
  if (result->isPointerTy()) return {builder().CreatePtrToInt(call, builder().getInt64Ty()), kU64};
  return {call, result->isFloatTy() ? kF32 : kU8.with_bits(result->getIntegerBitWidth())};
}

}  // namespace heddle::lift
