#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

#include "engine/compiler/ir_helpers.h"
#include "engine/compiler/passes.h"

namespace heddle::engine {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;
using ir::Builtin;

constexpr unsigned kMaxDepth = 12;

/// An address modulo an alignment: a constant plus some of the kernel's parameters.
class Remainder {
 public:
  Remainder(const DataLayout& layout, const LaunchFacts& facts, Align alignment)
      : layout_(layout), facts_(facts), alignment_(alignment) {}

  /// False if the remainder depends on anything else.
  bool add(Value* value, unsigned depth = 0) {
    if (is_known_base(value)) return true;
    if (parameter_offset(*value, layout_) && !value->getType()->isFPOrFPVectorTy()) {
      parameters_.push_back(value);
      return true;
    }
    KnownBits low = computeKnownBits(value, layout_).anyextOrTrunc(Log2(alignment_));
    if (low.isConstant()) {
      constant_ += low.getConstant().getZExtValue();
      return true;
    }
    return depth < kMaxDepth && add_operands(value, depth + 1);
  }

  bool is_zero() const { return parameters_.empty() && isAligned(alignment_, constant_); }

  Value* emit(IRBuilderBase& builder) const {
    Value* sum = builder.getInt8(constant_);
    for (Value* parameter : parameters_) {
      sum = builder.CreateAdd(sum, parameter->getType()->isPointerTy()
                                       ? builder.CreatePtrToInt(parameter, sum->getType())
                                       : builder.CreateTrunc(parameter, sum->getType()));
    }
    return builder.CreateAnd(sum, alignment_.value() - 1);
  }

 private:
  bool is_known_base(Value* value) const {
    std::optional<Builtin> builtin = ir::called_builtin(*value);
    return builtin == Builtin::Parameters || builtin == Builtin::ModuleData ||
           builtin == Builtin::SharedWindow ||
           (is_arena_parameter(*value, layout_, facts_) &&
            alignment_ <= facts_.parameter_alignment);
  }

  bool add_operands(Value* value, unsigned depth) {
    Value* a = nullptr;
    Value* b = nullptr;
    if (isa<IntToPtrInst, PtrToIntInst, AddrSpaceCastInst, ZExtInst, SExtInst, TruncInst>(value)) {
      a = cast<User>(value)->getOperand(0);
      return layout_.getTypeSizeInBits(a->getType()) >= 8 && add(a, depth);
    }
    if (!match(value, m_AddLike(m_Value(a), m_Value(b))) &&
        !match(value, m_PtrAdd(m_Value(a), m_Value(b)))) {
      return false;
    }
    return add(a, depth) && add(b, depth);
  }

  const DataLayout& layout_;
  const LaunchFacts& facts_;
  Align alignment_;
  uint64_t constant_ = 0;
  SmallVector<Value*, 2> parameters_;
};

/// PTX aligns an access to its size. LLVM may have found that it is aligned to more.
std::optional<Align> required_alignment(Instruction& instruction) {
  Type* type = nullptr;
  if (isa<LoadInst, StoreInst>(instruction)) type = getLoadStoreType(&instruction);
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    type = instruction.getOperand(1)->getType();
  if (type == nullptr) return std::nullopt;
  uint64_t size = instruction.getDataLayout().getTypeStoreSize(type);
  Align alignment(std::min<uint64_t>(size & -size, 16));
  if (isa<LoadInst, StoreInst>(instruction)) {
    alignment = std::min(alignment, getLoadStoreAlignment(&instruction));
  }
  return alignment == Align(1) ? std::nullopt : std::optional(alignment);
}

}  // namespace

void check_alignment(Module& module, const LaunchFacts& facts) {
  for (Function& function : module) {
    for (Instruction* access : instructions_of(function)) {
      std::optional<Align> alignment = required_alignment(*access);
      if (!alignment) continue;
      Remainder remainder(module.getDataLayout(), facts, *alignment);
      if (!remainder.add(*address_operands(*access).front()) || remainder.is_zero()) continue;

      IRBuilder<> builder(access);
      trap_if(builder, builder.CreateIsNotNull(remainder.emit(builder)),
              ir::TrapReason::MisalignedAddress);
    }
  }
}

}  // namespace heddle::engine
