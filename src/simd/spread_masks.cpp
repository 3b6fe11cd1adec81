#include "simd/spread_masks.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

#include "simd/masks.h"

namespace heddle::simd {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

bool is_mask(const Value& value) {
  return value.getType()->isVectorTy() && value.getType()->isIntOrIntVectorTy(1);
}

/// Rewrites the masks that come from bits in memory or in a register.
void unpack_masks(Function& function) {
  for (Instruction& mask : make_early_inc_range(instructions(function))) {
    if (!is_mask(mask) || !isa<LoadInst, BitCastInst>(mask)) continue;
    unsigned lanes = cast<FixedVectorType>(mask.getType())->getNumElements();
    if (!is_contained({8U, 16U, 32U}, lanes)) continue;
    IRBuilder<> builder(&mask);
    Type* packed = builder.getIntNTy(lanes);
    Value* bits = isa<LoadInst>(mask)
                      ? builder.CreateAlignedLoad(packed, mask.getOperand(0), Align())
                      : builder.CreateBitCast(mask.getOperand(0), packed);
    mask.replaceAllUsesWith(
        compare_with_lane_bits(builder, builder.CreateZExt(bits, builder.getInt32Ty()), lanes));
    mask.eraseFromParent();
  }
}

class MaskSpreader {
 public:
  explicit MaskSpreader(unsigned register_lanes) : register_lanes_(register_lanes) {}

  void run(Function& function) {
    SmallVector<Instruction*> masks;
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function)) {
      for (Instruction& instruction : *block) {
        if (is_mask(instruction)) masks.push_back(&instruction);
      }
    }
    for (Instruction* mask : masks) spread_[mask] = spread(*mask);
    for (Instruction* mask : masks) {
      if (auto* phi = dyn_cast<PHINode>(mask)) complete(*phi);
      fold_tests(*mask);
      narrow_at_uses(*mask);
    }
    for (Instruction* mask : masks) {
      if (combines_masks(*mask)) mask->dropAllReferences();
    }
    for (Instruction* mask : masks) {
      if (combines_masks(*mask)) mask->eraseFromParent();
    }
  }

 private:
  static Type* spread_type(const Value& mask) { return mask.getType()->getWithNewBitWidth(32); }

  Value* spread_form(IRBuilderBase& builder, Value* mask) const {
    Value* known = spread_.lookup(mask);
    return known != nullptr ? known : builder.CreateSExt(mask, spread_type(*mask));
  }

  Value* spread(Instruction& mask) const {
    IRBuilder<> builder(&mask);
    if (isa<PHINode>(mask)) return builder.CreatePHI(spread_type(mask), mask.getNumOperands());
    if (!combines_masks(mask)) {
      builder.SetInsertPoint(mask.getNextNode());
      if (Value* bit = getSplatValue(&mask)) {
        return builder.CreateVectorSplat(cast<VectorType>(mask.getType())->getElementCount(),
                                         builder.CreateSExt(bit, builder.getInt32Ty()));
      }
      return builder.CreateSExt(&mask, spread_type(mask));
    }
    auto operand = [&](unsigned index) { return spread_form(builder, mask.getOperand(index)); };
    if (auto* logic = dyn_cast<BinaryOperator>(&mask)) {
      return builder.CreateBinOp(logic->getOpcode(), operand(0), operand(1));
    }
    if (isa<FreezeInst>(mask)) return operand(0);
    if (!is_mask(*mask.getOperand(0))) {
      return builder.CreateSelect(mask.getOperand(0), operand(1), operand(2));
    }
    if (match(&mask, m_LogicalAnd())) return builder.CreateAnd(operand(0), operand(1));
    if (match(&mask, m_LogicalOr())) return builder.CreateOr(operand(0), operand(2));
    return builder.CreateSelect(builder.CreateIsNeg(operand(0)), operand(1), operand(2));
  }

  void complete(PHINode& phi) const {
    for (auto [value, block] : zip(phi.incoming_values(), phi.blocks())) {
      IRBuilder<> builder(block->getTerminator());
      cast<PHINode>(spread_.at(&phi))->addIncoming(spread_form(builder, value), block);
    }
  }

  /// Bits that only start a loop over the lanes need not be extracted until that loop is entered.
  static void sink_or_erase(Instruction& bits) {
    if (bits.use_empty()) {
      bits.eraseFromParent();
    } else if (auto* phi = dyn_cast<PHINode>(bits.user_back());
               phi != nullptr && bits.hasOneUse()) {
      bits.moveBefore(phi->getIncomingBlock(*bits.use_begin())->getTerminator()->getIterator());
    }
  }

  /// To test for any or all lanes, combines the registers and extracts the bits of just one.
  void fold_tests(Instruction& mask) const {
    for (User* bits : make_early_inc_range(mask.users())) {
      if (!isa<BitCastInst>(bits) || !bits->getType()->isIntegerTy()) continue;
      for (User* user : make_early_inc_range(bits->users())) {
        auto* test = dyn_cast<ICmpInst>(user);
        if (test == nullptr || !test->isEquality()) continue;
        bool any = match(test->getOperand(1), m_Zero());
        if (!any && !match(test->getOperand(1), m_AllOnes())) continue;

        IRBuilder<> builder(test);
        Value* folded = spread_.at(&mask);
        unsigned lanes = bits->getType()->getIntegerBitWidth();
        for (; lanes > register_lanes_ && lanes % 2 == 0; lanes /= 2) {
          auto half = [&](unsigned first) {
            return builder.CreateShuffleVector(folded, createSequentialMask(first, lanes / 2, 0));
          };
          Value* low = half(0);
          folded =
              builder.CreateBinOp(any ? Instruction::Or : Instruction::And, low, half(lanes / 2));
        }
        Type* type = builder.getIntNTy(lanes);
        test->setOperand(0, builder.CreateBitCast(builder.CreateIsNeg(folded), type));
        test->setOperand(1, ConstantInt::getSigned(type, any ? 0 : -1));
      }
      sink_or_erase(*cast<Instruction>(bits));
    }
  }

  /// Instruction selection folds a sign test into the blend or the bit extraction after it.
  void narrow_at_uses(Instruction& mask) const {
    Value* wide = spread_.at(&mask);
    for (Use& use : make_early_inc_range(mask.uses())) {
      auto* user = cast<Instruction>(use.getUser());
      bool is_at_hand = !combines_masks(mask) && user->getParent() == mask.getParent();
      if (user == wide || (is_mask(*user) && combines_masks(*user)) || is_at_hand) continue;
      use.set(IRBuilder<>(user).CreateIsNeg(wide));
    }
  }

  unsigned register_lanes_;
  DenseMap<const Value*, Value*> spread_;
};

}  // namespace

void spread_masks(Function& function, unsigned register_bytes) {
  removeUnreachableBlocks(function);
  unpack_masks(function);
  MaskSpreader(register_bytes / sizeof(uint32_t)).run(function);
}

}  // namespace heddle::simd
