// Each value that may be undefined gets a shadow that holds its taint (see events/site.h), much as
// in MemorySanitizer with origins (Stepanov and Serebryany, CGO 2015).

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "engine/compiler/choices.h"
#include "engine/compiler/probes.h"

namespace heddle::engine {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;
using events::SiteKind;
using ir::Builtin;

/// The instructions with which a back end packs and unpacks what it copies.
bool only_moves_bytes(Instruction& instruction) {
  uint64_t shift = 0;
  if (match(&instruction, m_LogicalShift(m_Value(), m_ConstantInt(shift)))) return shift % 8 == 0;
  if (instruction.getOpcode() == Instruction::Or) return !isa<Constant>(instruction.getOperand(1));
  return isa<BitCastInst, TruncInst, ZExtInst, FreezeInst, InsertElementInst>(instruction);
}

Value* strip_casts(Value* value) {
  while (isa<CastInst>(value)) value = cast<CastInst>(value)->getOperand(0);
  return value;
}

/// Whether other bits join the value, which is then stored at that address.
bool is_merged_and_stored(Instruction& value, Value* address) {
  return any_of(value.users(), [&](User* user) {
    auto& next = cast<Instruction>(*user);
    if (auto* store = dyn_cast<StoreInst>(&next))
      return strip_casts(store->getPointerOperand()) == address;
    bool merges = next.getOpcode() == Instruction::Or || next.getOpcode() == Instruction::Add;
    return (merges || isa<CastInst>(next)) && is_merged_and_stored(next, address);
  });
}

/// Whether it is the `*p & ~field` of `*p = *p & ~field | bits`, with which a bit-field is set.
bool keeps_other_fields(Instruction& instruction) {
  Value* word = nullptr;
  if (!match(&instruction, m_And(m_Value(word), m_ConstantInt()))) return false;
  auto* load = dyn_cast<LoadInst>(strip_casts(word));
  return load != nullptr &&
         is_merged_and_stored(instruction, strip_casts(load->getPointerOperand()));
}

class UndefinedValues {
 public:
  UndefinedValues(Function& function, const Announcements& announcements, SiteTable& sites)
      : function_(function),
        announcements_(announcements),
        sites_(sites),
        dominators_(function),
        choices_(find_choices(function, dominators_)),
        builder_(function.getContext()) {}

  void run() {
    SmallVector<Instruction*> order;
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function_)) {
      for (Instruction& instruction : *block) {
        if (!ir::is_probe(instruction)) order.push_back(&instruction);
      }
    }
    find_suspects(order);
    for (Instruction* instruction : order) visit(*instruction);
    for (auto [phi, shadow] : phis_) {
      for (auto [value, block] : zip(phi->incoming_values(), phi->blocks())) {
        builder_.SetInsertPoint(block->getTerminator());
        int known = shadow->getBasicBlockIndex(block);
        shadow->addIncoming(
            known >= 0 ? shadow->getIncomingValue(known) : shadow_on_edge(*phi, value, block),
            block);
      }
    }
  }

 private:
  struct Shadow {
    Value* value = nullptr;
    /// Its lowest bit is yet to be set, which a chain of arithmetic need do only once.
    bool is_computed = false;
  };

  /// The load whose result, or a part of it, this is.
  LoadInst* source_load(Instruction& instruction) const {
    Value* whole = isa<ExtractElementInst>(instruction) ? instruction.getOperand(0) : &instruction;
    auto* load = dyn_cast<LoadInst>(whole);
    bool is_scalar =
        !instruction.getType()->isVectorTy() && instruction.getType()->getScalarSizeInBits() <= 64;
    return load != nullptr && is_scalar && announcements_.contains(load) ? load : nullptr;
  }

  static bool propagates(Instruction& instruction) {
    return !instruction.getType()->isVoidTy() && !instruction.mayReadOrWriteMemory();
  }

  /// Null unless it is the branch of a choice, which is no use of its condition: what it chooses is
  /// undefined instead.
  BasicBlock* join_of(Instruction& instruction) const {
    return instruction.isTerminator() ? choices_.lookup(instruction.getParent()) : nullptr;
  }

  void find_suspects(ArrayRef<Instruction*> all) {
    SmallVector<Instruction*> pending(make_filter_range(all, [&](Instruction* instruction) {
      return source_load(*instruction) != nullptr || ir::is_call_of(*instruction, Builtin::Shuffle);
    }));
    while (!pending.empty()) {
      Instruction* suspect = pending.pop_back_val();
      if (!suspects_.insert(suspect).second) continue;
      for (User* user : suspect->users()) {
        auto& next = cast<Instruction>(*user);
        if (propagates(next)) pending.push_back(&next);
        if (BasicBlock* join = join_of(next)) {
          suspect_choices_[join].push_back(&next);
          append_range(pending, make_pointer_range(join->phis()));
        }
      }
    }
  }

  Value* shadow_of(Value* value) {
    Shadow shadow = shadows_.lookup(value);
    if (shadow.value == nullptr) return builder_.getInt32(0);
    return shadow.is_computed ? as_computed(shadow.value, shadow.value) : shadow.value;
  }

  /// Sets the lowest bit of `shadow`, unless `cause` is 0.
  Value* as_computed(Value* shadow, Value* cause) {
    return builder_.CreateOr(
        shadow, builder_.CreateBinaryIntrinsic(Intrinsic::umin, cause, builder_.getInt32(1)));
  }

  /// What an undefined condition chooses is a result, even if it is a copy as well.
  Value* chosen_by(Value* condition, Value* shadow) {
    Value* cause = shadows_.lookup(condition).value;
    return cause != nullptr ? as_computed(either(shadow, cause), cause) : shadow;
  }

  Value* shadow_on_edge(PHINode& phi, Value* value, BasicBlock* from) {
    Value* shadow = shadow_of(value);
    if (phi.hasConstantValue() != nullptr) return shadow;
    for (Instruction* branch : suspect_choices_.lookup(phi.getParent())) {
      if (dominators_.dominates(branch->getParent(), from) &&
          dominators_.isReachableFromEntry(from))
        shadow = chosen_by(branch->getOperand(0), shadow);
    }
    return shadow;
  }

  Value* either(Value* a, Value* b) {
    if (a == nullptr || b == nullptr || a == b) return a == nullptr ? b : a;
    return builder_.CreateBinaryIntrinsic(Intrinsic::umax, a, b);
  }

  Value* born_at(const CallInst& probe, Value* condition, Value* otherwise) {
    return builder_.CreateSelect(
        condition, builder_.getInt32(events::taint_from(ir::site_of(probe))), otherwise);
  }

  void move_after(Instruction& instruction) {
    builder_.SetInsertPoint(instruction.getParent(), std::next(instruction.getIterator()));
    builder_.SetCurrentDebugLocation(instruction.getDebugLoc());
  }

  void visit(Instruction& instruction) {
    if (!propagates(instruction) && join_of(instruction) == nullptr) probe_uses(instruction);
    if (!suspects_.contains(&instruction)) return;
    builder_.SetInsertPoint(&instruction);
    Shadow shadow;
    if (auto* phi = dyn_cast<PHINode>(&instruction)) {
      shadow = {phis_.emplace_back(phi, builder_.CreatePHI(builder_.getInt32Ty(), 2)).second};
    } else if (LoadInst* load = source_load(instruction)) {
      shadow = {test_for_poison(instruction, *load)};
    } else if (ir::is_call_of(instruction, Builtin::Shuffle)) {
      shadow = {shuffle(cast<CallInst>(instruction))};
    } else if (auto* select = dyn_cast<SelectInst>(&instruction)) {
      shadow = {choose(*select)};
    } else if (!keeps_other_fields(instruction)) {
      shadow = combine(instruction);
    }
    shadows_[&instruction] = shadow;
  }

  Shadow combine(Instruction& instruction) {
    bool is_and = match(&instruction, m_LogicalAnd());
    bool is_logic = is_and || match(&instruction, m_LogicalOr());
    Shadow result = {.is_computed = !only_moves_bytes(instruction) || is_logic};
    for (Use& operand : instruction.operands()) {
      Value* part = result.is_computed ? shadows_.lookup(operand).value : shadow_of(operand);
      if (part != nullptr && is_logic) {
        // In `valid && x > 0`, a defined operand may decide the result alone.
        Value* other = instruction.getOperand(1 - operand.getOperandNo());
        Value* decides = builder_.CreateAnd(is_and ? builder_.CreateNot(other) : other,
                                            builder_.CreateIsNull(shadow_of(other)));
        part = builder_.CreateSelect(decides, builder_.getInt32(0), part);
      }
      result.value = either(result.value, part);
    }
    return result;
  }

  Value* choose(SelectInst& select) {
    Value* if_true = shadow_of(select.getTrueValue());
    Value* if_false = shadow_of(select.getFalseValue());
    Value* chosen = builder_.CreateSelect(select.getCondition(), if_true, if_false);
    return chosen_by(select.getCondition(), chosen);
  }

  /// What that many bits of unwritten memory hold, as an integer.
  Value* poison_at(Value* address, unsigned bits) {
    Value* poison = builder_.getInt64(uint64_t{events::kPoison} << 32 | events::kPoison);
    if (bits < 32) {
      Value* byte = builder_.CreateAnd(builder_.CreateTrunc(address, builder_.getInt32Ty()), 3);
      poison = builder_.CreateLShr(builder_.getInt32(events::kPoison), builder_.CreateShl(byte, 3));
    }
    return builder_.CreateTrunc(poison, builder_.getIntNTy(bits));
  }

  Value* test_for_poison(Instruction& value, LoadInst& load) {
    move_after(value);
    CallInst* announcement = announcements_.lookup(&load);
    unsigned bits = value.getType()->getScalarSizeInBits();
    // The address of local memory is withheld, since it would make the array escape.
    Value* address = builder_.getInt64(0);
    events::Site site = {.size = static_cast<uint8_t>(bits / 8)};
    if (announcement != nullptr) {
      site.space = sites_[ir::site_of(*announcement)].space;
      address = announcement->getArgOperand(2);
      if (&value != &load) {
        uint64_t element = cast<ConstantInt>(value.getOperand(1))->getZExtValue();
        address = builder_.CreateAdd(address, builder_.getInt64(element * site.size));
      }
    }
    if (site.space == events::Space::Constant || (announcement == nullptr && bits < 32))
      return nullptr;

    Value* poison = poison_at(address, bits);
    Value* is_poison =
        builder_.CreateICmpEQ(builder_.CreateBitCast(&value, poison->getType()), poison);
    site.kind = SiteKind::PoisonLoaded;
    CallInst* taint = sites_.probe(builder_, site, address, is_poison);
    return builder_.CreateTrunc(taint, builder_.getInt32Ty());
  }

  /// Every shuffle gets the same two companions, so that those in two arms of a branch still pair
  /// up.
  Value* shuffle(CallInst& call) {
    Value* members = call.getArgOperand(0);
    Value* source = call.getArgOperand(2);
    Value* sent = shadow_of(call.getArgOperand(1));
    move_after(call);
    Value* received = ir::call_builtin(builder_, Builtin::Shuffle, {members, sent, source});
    Value* present = ir::call_builtin(builder_, Builtin::Ballot, {members, builder_.getTrue()});
    Value* is_absent =
        builder_.CreateIsNull(builder_.CreateAnd(builder_.CreateLShr(present, source), 1));
    return born_at(*announcements_.lookup(&call), is_absent, received);
  }

  /// A scan often leaves undefined results in slots of shared memory that nobody reads. So poison
  /// is stored instead, and the checker gives the taint to whoever loads that. It knows this
  /// event by its site's space, and gets the address as a second operand.
  bool postpone_use(Use& stored, Value* taint, Value* is_result, CallInst& announcement) {
    events::Site store = sites_[ir::site_of(announcement)];
    Type* type = stored->getType();
    if (store.space != events::Space::Shared || type->isVectorTy() || store.size < 2 ||
        store.size > 8)
      return false;
    sites_.probe(builder_,
                 {.kind = SiteKind::UndefinedUse, .space = store.space, .size = store.size},
                 {taint, announcement.getArgOperand(2)}, is_result);
    Value* poison = poison_at(announcement.getArgOperand(2), 8 * store.size);
    stored.set(builder_.CreateSelect(is_result, builder_.CreateBitCast(poison, type), stored));
    return true;
  }

  void probe_uses(Instruction& instruction) {
    CallInst* announcement = announcements_.lookup(&instruction);
    builder_.SetInsertPoint(announcement != nullptr ? announcement : &instruction);
    bool is_shuffle = ir::is_call_of(instruction, Builtin::Shuffle);
    Value* used = nullptr;
    for (Use& operand : instruction.operands()) {
      Value* shadow = shadows_.lookup(operand).value;
      if (shadow == nullptr || (is_shuffle && operand.getOperandNo() == 1)) continue;
      if (isa<StoreInst>(instruction) && operand.getOperandNo() == 0) {
        shadow = shadow_of(operand);
        Value* is_result = builder_.CreateTrunc(shadow, builder_.getInt1Ty());
        if (announcement != nullptr && postpone_use(operand, shadow, is_result, *announcement))
          continue;
        shadow = builder_.CreateSelect(is_result, shadow, builder_.getInt32(0));
      }
      used = either(used, shadow);
    }
    if (used == nullptr) return;
    sites_.probe(builder_, {SiteKind::UndefinedUse}, used, builder_.CreateIsNotNull(used));
  }

  Function& function_;
  const Announcements& announcements_;
  SiteTable& sites_;
  DominatorTree dominators_;
  DenseMap<BasicBlock*, BasicBlock*> choices_;
  /// By the block where their arms meet: the choices whose conditions are suspect.
  DenseMap<BasicBlock*, SmallVector<Instruction*, 1>> suspect_choices_;
  IRBuilder<> builder_;
  SmallPtrSet<Instruction*, 32> suspects_;
  DenseMap<Value*, Shadow> shadows_;
  SmallVector<std::pair<PHINode*, PHINode*>> phis_;
};

}  // namespace

void track_undefined_values(Function& function, const Announcements& announcements,
                            SiteTable& sites) {
  UndefinedValues(function, announcements, sites).run();
}

}  // namespace heddle::engine
