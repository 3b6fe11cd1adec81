#include <llvm/ADT/MapVector.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

#include "engine/compiler/ir_helpers.h"
#include "engine/compiler/passes.h"

namespace heddle::engine {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

bool is_addition(const Value* value) { return match(value, m_AddLike(m_Value(), m_Value())); }

bool is_subtraction(const Value* value) { return match(value, m_Sub(m_Value(), m_Value())); }

/// The values between which a phi or a select chooses.
iterator_range<Use*> choices_of(Instruction& instruction) {
  return drop_begin(instruction.operands(), isa<SelectInst>(instruction) ? 1 : 0);
}

class PointerRecovery {
 public:
  explicit PointerRecovery(Function& function) : function_(function) {}

  bool run() {
    find_candidates();
    remove_false_candidates();

    bool changed = false;
    for (IntToPtrInst* cast : instructions_of<IntToPtrInst>(function_)) {
      if (!is_address(cast->getOperand(0)) || cast->getAddressSpace() == ir::kShared) continue;
      Value* pointer = pointer_for(cast->getOperand(0));
      cast->replaceAllUsesWith(IRBuilder(cast).CreateAddrSpaceCast(pointer, cast->getType()));
      cast->eraseFromParent();
      changed = true;
    }
    retire_integers();
    return changed;
  }

 private:
  bool is_address(Value* value) const { return addresses_.contains(value); }

  /// Everything that is computed from a pointer in a way that might give an address.
  void find_candidates() {
    for (PtrToIntInst* cast : instructions_of<PtrToIntInst>(function_)) {
      if (cast->getType()->isIntegerTy(64) && cast->getPointerAddressSpace() == ir::kGeneric) {
        addresses_.insert(cast);
      }
    }
    for (SmallVector<Value*> pending(addresses_.begin(), addresses_.end()); !pending.empty();) {
      Value* address = pending.pop_back_val();
      for (User* user : address->users()) {
        bool may_be_address = is_addition(user) || isa<PHINode, SelectInst>(user) ||
                              (is_subtraction(user) && user->getOperand(0) == address);
        if (may_be_address && addresses_.insert(user).second) pending.push_back(user);
      }
    }
  }

  /// Starting from too many lets a loop's phi and its increment vouch for each other.
  void remove_false_candidates() {
    // Differences of addresses go first, so that a sum with one of them has only one address.
    SmallVector<Value*> differences;
    for (Value* value : addresses_) {
      if (is_subtraction(value) && is_address(cast<User>(value)->getOperand(1))) {
        differences.push_back(value);
      }
    }
    remove_with_dependents(differences);

    SmallVector<Value*> doubtful;
    for (Value* value : addresses_) {
      auto& instruction = *cast<Instruction>(value);
      bool is_sum_of_two =
          is_addition(value) &&
          all_of(instruction.operands(), [&](Value* operand) { return is_address(operand); });
      if (is_sum_of_two || !has_source(instruction)) doubtful.push_back(value);
    }
    remove_with_dependents(doubtful);
  }

  bool has_source(Instruction& instruction) const {
    if (isa<PtrToIntInst>(instruction)) return true;
    if (isa<PHINode, SelectInst>(instruction)) {
      return all_of(choices_of(instruction), [&](Value* choice) {
        return is_address(choice) || isa<UndefValue>(choice) || match(choice, m_Zero());
      });
    }
    return is_address(instruction.getOperand(0)) ||
           (is_addition(&instruction) && is_address(instruction.getOperand(1)));
  }

  void remove_with_dependents(SmallVectorImpl<Value*>& pending) {
    while (!pending.empty()) {
      Value* value = pending.pop_back_val();
      if (!addresses_.erase(value)) continue;
      for (User* user : value->users()) {
        if (is_address(user) && !has_source(*cast<Instruction>(user))) pending.push_back(user);
      }
    }
  }

  Value* pointer_for(Value* address) {
    PointerType* type = PointerType::getUnqual(function_.getContext());
    if (auto* constant = dyn_cast<Constant>(address))
      return ConstantExpr::getIntToPtr(constant, type);
    if (auto* cast = dyn_cast<PtrToIntInst>(address)) return cast->getPointerOperand();
    auto* instruction = cast<Instruction>(address);
    if (Value* known = pointers_.lookup(instruction)) return known;

    IRBuilder<> builder(instruction);
    if (auto* phi = dyn_cast<PHINode>(instruction)) {
      PHINode* twin = builder.CreatePHI(type, phi->getNumIncomingValues());
      pointers_[phi] = twin;
      unfilled_.push_back(phi);
      return twin;
    }

    Value* pointer = nullptr;
    if (auto* select = dyn_cast<SelectInst>(instruction)) {
      Value* if_true = pointer_for(select->getTrueValue());
      pointer = builder.CreateSelect(select->getCondition(), if_true,
                                     pointer_for(select->getFalseValue()));
    } else {
      unsigned base = is_address(instruction->getOperand(0)) ? 0 : 1;
      Value* offset = instruction->getOperand(1 - base);
      if (is_subtraction(instruction)) offset = builder.CreateNeg(offset);
      pointer = builder.CreatePtrAdd(pointer_for(instruction->getOperand(base)), offset);
    }
    return pointers_[instruction] = pointer;
  }

  /// Completes the phis, and computes each integer that is still needed from its pointer.
  void retire_integers() {
    while (!unfilled_.empty()) {
      PHINode* phi = unfilled_.pop_back_val();
      auto* twin = cast<PHINode>(pointers_[phi]);
      for (auto [value, block] : zip(phi->incoming_values(), phi->blocks())) {
        twin->addIncoming(pointer_for(value), block);
      }
    }
    SmallVector<WeakTrackingVH> casts;
    for (auto [integer, pointer] : pointers_) {
      IRBuilder<> builder(integer);
      if (isa<PHINode>(integer))
        builder.SetInsertPoint(integer->getParent()->getFirstInsertionPt());
      integer->replaceAllUsesWith(
          casts.emplace_back(builder.CreatePtrToInt(pointer, integer->getType())));
    }
    for (auto [integer, pointer] : pointers_) integer->eraseFromParent();
    // Even an unused ptrtoint makes its variable escape.
    append_range(casts, instructions_of<PtrToIntInst>(function_));
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(casts);
  }

  Function& function_;
  SmallPtrSet<Value*, 32> addresses_;
  MapVector<Instruction*, Value*> pointers_;
  SmallVector<PHINode*> unfilled_;
};

}  // namespace

bool recover_pointers(Function& function) { return PointerRecovery(function).run(); }

}  // namespace heddle::engine
