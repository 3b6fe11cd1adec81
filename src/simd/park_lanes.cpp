#include "simd/park_lanes.h"

#include <llvm/ADT/SetOperations.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace heddle::simd {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;
using ir::Builtin;
using Operations = SmallPtrSet<const Instruction*, 8>;

/// After it, no lane of the warp is left behind.
bool gathers_warp(const Instruction& instruction) {
  return is_barrier(instruction) ||
         (is_rendezvous(instruction) && match(instruction.getOperand(0), m_AllOnes()));
}

Operations rendezvous_ahead(ArrayRef<const BasicBlock*> starts) {
  Operations found;
  auto gathers = [](const BasicBlock& block) { return any_of(block, gathers_warp); };
  for (const BasicBlock* block : reachable_from(starts, gathers)) {
    for (const Instruction& instruction : *block) {
      if (is_rendezvous(instruction)) found.insert(&instruction);
      if (gathers_warp(instruction)) break;
    }
  }
  return found;
}

class Parking {
 public:
  explicit Parking(Instruction& operation)
      : builder_(operation.getContext()), operation_(operation) {}

  void emit() {
    BasicBlock* test = operation_.getParent()->splitBasicBlock(&operation_, "parking");
    BasicBlock* go_on = test->splitBasicBlock(&operation_, "gathered");
    auto create_block = [&](StringRef name) {
      return BasicBlock::Create(test->getContext(), name, test->getParent(), go_on);
    };
    BasicBlock* count = create_block("count_stalls");
    BasicBlock* stuck = create_block("stuck");
    BasicBlock* park = create_block("park");

    test->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(test);
    Value* away = without_active(load(kUnderWay));
    builder_.CreateCondBr(
        builder_.CreateIsNotNull(builder_.CreateAnd(away, operation_.getOperand(0))), count, go_on);

    builder_.SetInsertPoint(count);
    Value* parked = builder_.CreateOr(load(kParked), call_builtin(builder_, Builtin::ActiveMask));
    store(parked, kParked);
    Value* is_stall = builder_.CreateICmpEQ(parked, load(kUnderWay));
    Value* stalls =
        builder_.CreateAdd(load(kStalls), builder_.CreateZExt(is_stall, builder_.getInt32Ty()));
    store(stalls, kStalls);
    builder_.CreateCondBr(builder_.CreateICmpUGT(stalls, builder_.getInt32(kMostStalls)), stuck,
                          park);

    builder_.SetInsertPoint(stuck);
    call_builtin(
        builder_, Builtin::Trap,
        {builder_.getInt32(static_cast<uint32_t>(ir::TrapReason::WarpOperationsOutOfStep))});
    builder_.CreateUnreachable();

    builder_.SetInsertPoint(park);
    call_builtin(builder_, Builtin::Suspend);
    store(without_active(load(kParked)), kParked);
    builder_.CreateBr(test);

    builder_.SetInsertPoint(&operation_);
    store(builder_.getInt32(0), kStalls);
  }

 private:
  static constexpr size_t kUnderWay = offsetof(ParkingRecord, under_way);
  static constexpr size_t kParked = offsetof(ParkingRecord, parked);
  static constexpr size_t kStalls = offsetof(ParkingRecord, stalls);
  /// Lanes that are all parked at one operation get through in the dispatcher's next sweep, and a
  /// sweep counts at most one stall for each lane.
  static constexpr unsigned kMostStalls = 4 * kWarpSize;

  Value* word(size_t offset) {
    return parking_word(builder_, call_builtin(builder_, Builtin::GangIndex), offset);
  }
  Value* load(size_t offset) { return builder_.CreateLoad(builder_.getInt32Ty(), word(offset)); }
  void store(Value* value, size_t offset) { builder_.CreateStore(value, word(offset)); }

  Value* without_active(Value* lanes) {
    return builder_.CreateAnd(lanes,
                              builder_.CreateNot(call_builtin(builder_, Builtin::ActiveMask)));
  }

  IRBuilder<> builder_;
  Instruction& operation_;
};

}  // namespace

Value* parking_word(IRBuilderBase& builder, Value* gang, size_t offset) {
  Value* record = builder.CreateGEP(ArrayType::get(builder.getInt8Ty(), sizeof(ParkingRecord)),
                                    call_builtin(builder, Builtin::Frame), gang);
  return builder.CreatePtrAdd(record, builder.getInt64(offset));
}

bool park_lanes(Function& kernel, const LaneShapes& shapes) {
  Operations meetings;
  for (Instruction& suspend : instructions(kernel)) {
    if (!is_call_of(suspend, Builtin::Suspend)) continue;
    const BasicBlock* block = suspend.getParent();
    set_union(meetings,
              set_intersection(rendezvous_ahead(block),
                               rendezvous_ahead(shapes.schedule().waiting_blocks(*block))));
  }
  for (Instruction* operation : to_vector(make_pointer_range(instructions(kernel)))) {
    if (meetings.contains(operation)) Parking(*operation).emit();
  }
  return !meetings.empty();
}

}  // namespace heddle::simd
