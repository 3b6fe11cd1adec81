#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "simd/gang_address.h"
#include "simd/widen_memory.h"

namespace heddle::simd {
namespace {

using namespace llvm;

/// The reduction that merges several lanes' operands into one, if the order cannot be seen.
std::optional<RecurKind> merging_reduction(AtomicRMWInst::BinOp operation) {
  switch (operation) {
    case AtomicRMWInst::Add:
    case AtomicRMWInst::Sub: return RecurKind::Add;
    case AtomicRMWInst::And: return RecurKind::And;
    case AtomicRMWInst::Or: return RecurKind::Or;
    case AtomicRMWInst::Xor: return RecurKind::Xor;
    case AtomicRMWInst::Min: return RecurKind::SMin;
    case AtomicRMWInst::Max: return RecurKind::SMax;
    case AtomicRMWInst::UMin: return RecurKind::UMin;
    case AtomicRMWInst::UMax: return RecurKind::UMax;
    default: return std::nullopt;
  }
}

bool is_idempotent(AtomicRMWInst::BinOp operation) {
  std::optional<RecurKind> kind = merging_reduction(operation);
  return kind && kind != RecurKind::Add && kind != RecurKind::Xor;
}

class AtomicUpdate {
 public:
  AtomicUpdate(GangEmitter& gang, AtomicRMWInst& update)
      : gang_(gang),
        update_(update),
        type_(update.getType()),
        is_private_(is_block_private(*update.getPointerOperand())) {}

  Value* widen() {
    Value* pointer = update_.getPointerOperand();
    bool one_place = gang_.shapes[*pointer].is_uniform();
    std::optional<RecurKind> merge = merging_reduction(update_.getOperation());
    if (one_place && merge && update_.use_empty()) {
      Value* identity = getRecurrenceIdentity(*merge, type_, {});
      Value* operands = gang_.blend(gang_.mask(), gang_.vector(update_.getValOperand()),
                                    gang_.splat(identity, gang_.layout.width));
      apply(gang_.scalar(pointer), createSimpleReduction(gang_, operands, *merge));
      return nullptr;
    }

    operand_ = gang_.by_lane(update_.getValOperand());
    if (!update_.use_empty()) results_ = gang_.allocate(type_);
    if (one_place && !is_private_ && !type_->isVectorTy()) {
      update_one_place(gang_.scalar(pointer));
    } else {
      update_each_place(IndexedAddress(gang_, pointer));
    }
    return results_ ? gang_.reload(*results_) : nullptr;
  }

 private:
  /// One core owns a block, so its private memory needs no lock.
  Value* apply(Value* address, Value* operand) {
    if (!is_private_) return apply_locked(address, operand);
    Value* old = gang_.CreateAlignedLoad(type_, address, update_.getAlign());
    gang_.CreateAlignedStore(buildAtomicRMWValue(update_.getOperation(), gang_, old, operand),
                             address, update_.getAlign());
    return old;
  }

  /// A minimum or a flag seldom changes, and only reading it leaves its line in every core's cache.
  Value* apply_locked(Value* address, Value* operand) {
    auto locked = [&] { return gang_.emit_copy(update_, {address, operand}); };
    if (!is_idempotent(update_.getOperation()) ||
        update_.getOrdering() != AtomicOrdering::Monotonic)
      return locked();
    LoadInst* seen = gang_.CreateAlignedLoad(type_, address, update_.getAlign());
    seen->setAtomic(AtomicOrdering::Monotonic);
    Value* updated = buildAtomicRMWValue(update_.getOperation(), gang_, seen, operand);
    return gang_.emit_choice(gang_.CreateICmpNE(updated, seen), locked, [&] { return seen; });
  }

  void update_each_place(const IndexedAddress& address) {
    auto index = gang_.by_lane(address.index());
    auto update_lane = [&](Value* lane) {
      Value* old = apply(address.emit(index(lane)), operand_(lane));
      if (results_) gang_.write(*results_, lane, old);
    };
    if (is_private_) return gang_.for_each_active_lane_unrolled(update_lane);
    // Beside a locked instruction, the loop costs nothing.
    gang_.for_each_active_lane(update_lane);
  }

  /// Applies the lanes in order to a copy, and publishes it with one compare-and-swap. Unlike a
  /// reduction, this rounds exactly as separate floating-point atomics would.
  void update_one_place(Value* address) {
    Type* word = gang_.getIntNTy(update_.getDataLayout().getTypeSizeInBits(type_));
    AllocaInst* copy = gang_.create_variable(type_, "updated");
    BasicBlock* attempt = gang_.create_block("attempt");
    gang_.CreateBr(attempt);
    gang_.SetInsertPoint(attempt);

    LoadInst* seen = gang_.CreateAlignedLoad(word, address, update_.getAlign());
    seen->setAtomic(AtomicOrdering::Monotonic);
    gang_.CreateStore(gang_.CreateBitOrPointerCast(seen, type_), copy);
    gang_.for_each_active_lane([&](Value* lane) {
      Value* old = gang_.CreateLoad(type_, copy);
      if (results_) gang_.write(*results_, lane, old);
      gang_.CreateStore(buildAtomicRMWValue(update_.getOperation(), gang_, old, operand_(lane)),
                        copy);
    });
    Value* exchange = gang_.CreateAtomicCmpXchg(
        address, seen, gang_.CreateBitOrPointerCast(gang_.CreateLoad(type_, copy), word),
        update_.getAlign(), update_.getOrdering(), AtomicOrdering::Monotonic);

    BasicBlock* done = gang_.create_block("published");
    gang_.CreateCondBr(gang_.CreateExtractValue(exchange, 1), done, attempt);
    gang_.SetInsertPoint(done);
  }

  GangEmitter& gang_;
  AtomicRMWInst& update_;
  Type* type_;
  bool is_private_;
  std::function<Value*(Value*)> operand_;
  std::optional<LaneBuffer> results_;
};

}  // namespace

Value* widen_atomic_update(GangEmitter& gang, AtomicRMWInst& update) {
  return AtomicUpdate(gang, update).widen();
}

}  // namespace heddle::simd
