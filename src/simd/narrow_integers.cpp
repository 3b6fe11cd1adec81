#include "simd/narrow_integers.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/Local.h>

namespace heddle::simd {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

constexpr unsigned kNarrowBits = 16;
constexpr size_t kFewestTerms = 3;

void replace(Instruction& instruction, Value* replacement) {
  instruction.replaceAllUsesWith(replacement);
  RecursivelyDeleteTriviallyDeadInstructions(&instruction);
}

void narrow_distance(Instruction& instruction) {
  Value* a = nullptr;
  Value* b = nullptr;
  bool is_distance =
      match(&instruction,
            m_Intrinsic<Intrinsic::abs>(m_Sub(m_ZExt(m_Value(a)), m_ZExt(m_Value(b))))) ||
      match(&instruction, m_Sub(m_UMax(m_ZExt(m_Value(a)), m_ZExt(m_Value(b))),
                                m_c_UMin(m_ZExt(m_Deferred(a)), m_ZExt(m_Deferred(b)))));
  if (!is_distance || a->getType() != b->getType()) return;
  IRBuilder<> builder(&instruction);
  Value* larger = builder.CreateBinaryIntrinsic(Intrinsic::umax, a, b);
  Value* distance = builder.CreateSub(larger, builder.CreateBinaryIntrinsic(Intrinsic::umin, a, b));
  replace(instruction, builder.CreateZExt(distance, instruction.getType()));
}

bool is_inner_addition(const Value& value) {
  const auto* addition = dyn_cast<BinaryOperator>(&value);
  if (addition == nullptr || addition->getOpcode() != Instruction::Add || !addition->hasOneUse())
    return false;
  const auto* user = cast<Instruction>(addition->user_back());
  return user->getOpcode() == Instruction::Add && user->getParent() == addition->getParent();
}

struct Terms {
  SmallVector<Instruction*> narrow;
  SmallVector<Value*> wide;
};

Terms collect_terms(Instruction& sum) {
  Terms terms;
  uint64_t room = maskTrailingOnes<uint64_t>(kNarrowBits);
  SmallVector<Value*> work(sum.operands());
  while (!work.empty()) {
    Value* term = work.pop_back_val();
    if (is_inner_addition(*term)) {
      append_range(work, cast<Instruction>(term)->operands());
      continue;
    }
    auto* extension = dyn_cast<ZExtInst>(term);
    uint64_t most = computeKnownBits(term, sum.getDataLayout()).getMaxValue().getLimitedValue();
    if (extension != nullptr && extension->getParent() == sum.getParent() && most <= room) {
      room -= most;
      terms.narrow.push_back(extension);
    } else {
      terms.wide.push_back(term);
    }
  }
  return terms;
}

void narrow_sum(Instruction& sum) {
  if (sum.getOpcode() != Instruction::Add || !sum.getType()->isIntegerTy() ||
      sum.getType()->getIntegerBitWidth() <= kNarrowBits || is_inner_addition(sum)) {
    return;
  }
  Terms terms = collect_terms(sum);
  if (terms.narrow.size() < kFewestTerms) return;
  // Adding each term where it is computed keeps few of them live.
  sort(terms.narrow,
       [](Instruction* left, Instruction* right) { return left->comesBefore(right); });
  IRBuilder<> builder(&sum);
  Value* total = nullptr;
  for (Instruction* term : terms.narrow) {
    builder.SetInsertPoint(term);
    Value* narrow = builder.CreateZExtOrTrunc(term->getOperand(0), builder.getIntNTy(kNarrowBits));
    total = total == nullptr ? narrow : builder.CreateAdd(total, narrow);
  }
  builder.SetInsertPoint(&sum);
  total = builder.CreateZExt(total, sum.getType());
  for (Value* term : terms.wide) total = builder.CreateAdd(total, term);
  replace(sum, total);
}

}  // namespace

void narrow_integers(Function& function) {
  for (auto narrow : {narrow_distance, narrow_sum}) {
    // Replacing an instruction may delete others.
    SmallVector<WeakVH> candidates(make_pointer_range(instructions(function)));
    for (Value* candidate : candidates) {
      if (candidate != nullptr) narrow(*cast<Instruction>(candidate));
    }
  }
}

}  // namespace heddle::simd
