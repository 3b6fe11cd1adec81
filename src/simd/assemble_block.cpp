#include "simd/assemble_block.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "ir/builtins.h"
#include "simd/carry_values.h"
#include "support/error.h"

namespace heddle::simd {
namespace {

using namespace llvm;
using ir::Builtin;

class BlockAssembler {
 public:
  BlockAssembler(Function& kernel, const SplitKernel& split, const GangLayout& layout,
                 uint64_t frame_offset)
      : kernel_(kernel),
        split_(split),
        layout_(layout),
        builder_(BasicBlock::Create(kernel.getContext(), "entry", &kernel)),
        word_(builder_.getInt32Ty()),
        votes_(create_variable(word_, "votes")),
        vote_count_(create_variable(word_, "vote_count")),
        block_in_(
            create_variable(ArrayType::get(builder_.getInt64Ty(), split.block_slots), "block_in")),
        block_out_(create_variable(block_in_->getAllocatedType(), "block_out")),
        gang_count_(layout.emit_gang_count(builder_)),
        gang_frames_(builder_.CreatePtrAdd(call_builtin(builder_, Builtin::Frame),
                                           builder_.getInt64(frame_offset))) {
    builder_.CreateStore(zero(), votes_);
  }

  void run() {
    if (split_.synchrony.is_in_step()) {
      emit_in_step();
    } else {
      emit_dispatcher();
    }
    for (CallInst* call : calls_) inline_region(*call);
  }

 private:
  /// All threads are in one region at a time, so the block's control flow is the kernel's own.
  void emit_in_step() {
    AllocaInst* alive = create_variable(ArrayType::get(word_, layout_.max_gangs()), "alive");
    SmallVector<BasicBlock*> starts;
    for (const Region& region : split_.regions)
      starts.push_back(create_block(region.function->getName()));
    builder_.CreateBr(starts.front());

    for (auto [index, region] : enumerate(split_.regions)) {
      builder_.SetInsertPoint(starts[index]);
      SmallVector<Value*> taken;
      for (size_t i = 0; i < region.successors.size(); ++i) {
        taken.push_back(create_variable(word_, "taken"));
        builder_.CreateStore(zero(), taken.back());
      }
      for_each_gang([&](Value* gang) {
        Value* slot = builder_.CreateGEP(word_, alive, gang);
        // Even gangs that should agree are tracked, as a racy flag may send one to the exit early.
        Value* lanes = index == 0 ? layout_.emit_occupied_lanes(builder_, gang)
                                  : builder_.CreateLoad(word_, slot);
        emit_if(builder_.CreateIsNotNull(lanes), [&] {
          Value* survivors = zero();
          for (auto [leaving, flag] : zip(call_region(region, gang, lanes), taken)) {
            add_bits(flag, leaving);
            survivors = builder_.CreateOr(survivors, leaving);
          }
          builder_.CreateStore(survivors, slot);
        });
      });
      publish(region.written_slots);
      for (auto [successor, flag] : zip(region.successors, taken)) {
        BasicBlock* otherwise = create_block("");
        builder_.CreateCondBr(is_set(flag), starts[successor], otherwise);
        builder_.SetInsertPoint(otherwise);
      }
      builder_.CreateRetVoid();
    }
  }

  /// Each lane may be in a region of its own. A sweep runs every region that has lanes ready; the
  /// barriers open when no lane can do anything else.
  void emit_dispatcher() {
    // Lanes gather at barriers in one half of the table while those released leave from the other.
    // A row holds the lanes of each gang, and then their union.
    Type* row = ArrayType::get(word_, layout_.max_gangs() + 1);
    Type* half = ArrayType::get(row, split_.regions.size());
    AllocaInst* table = create_variable(ArrayType::get(half, 2), "lanes");
    AllocaInst* released_half = create_variable(word_, "released_half");
    AllocaInst* runnable = create_variable(word_, "runnable");
    AllocaInst* arrived = create_variable(word_, "arrived");
    Value* any_gang = builder_.getInt32(layout_.max_gangs());
    auto cell = [&](unsigned region, Value* gang, bool gathering) {
      Value* which = zero();
      if (split_.regions[region].follows_barrier) {
        which = builder_.CreateXor(builder_.CreateLoad(word_, released_half), gathering ? 1 : 0);
      }
      return builder_.CreateGEP(half, table, {which, builder_.getInt32(region), gang});
    };
    auto send = [&](unsigned region, Value* gang, Value* lanes) {
      add_bits(cell(region, gang, true), lanes);
      add_bits(cell(region, any_gang, true), lanes);
      add_bits(split_.regions[region].follows_barrier ? arrived : runnable, lanes);
    };

    builder_.CreateMemSet(table, builder_.getInt8(0),
                          kernel_.getDataLayout().getTypeAllocSize(table->getAllocatedType()),
                          MaybeAlign());
    for (Value* variable : {released_half, runnable, arrived})
      builder_.CreateStore(zero(), variable);
    for_each_gang([&](Value* gang) { send(0, gang, layout_.emit_occupied_lanes(builder_, gang)); });

    BasicBlock* sweep = continue_in("sweep");
    builder_.CreateStore(zero(), runnable);
    for (auto [index, region] : enumerate(split_.regions)) {
      emit_if(builder_.CreateIsNotNull(take(cell(index, any_gang, false))), [&] {
        for_each_gang([&](Value* gang) {
          Value* lanes = take(cell(index, gang, false));
          emit_if(builder_.CreateIsNotNull(lanes), [&] {
            for (auto [successor, leaving] :
                 zip(region.successors, call_region(region, gang, lanes))) {
              send(successor, gang, leaving);
            }
          });
        });
      });
    }

    BasicBlock* go_on = create_block("go_on");
    BasicBlock* settled = create_block("settled");
    BasicBlock* release = create_block("release");
    BasicBlock* done = create_block("done");
    builder_.CreateCondBr(is_set(runnable), go_on, settled);
    builder_.SetInsertPoint(go_on);
    if (split_.synchrony.has_waits) call_builtin(builder_, Builtin::Yield);
    builder_.CreateBr(sweep);
    builder_.SetInsertPoint(settled);
    builder_.CreateCondBr(builder_.CreateIsNotNull(take(arrived)), release, done);
    builder_.SetInsertPoint(release);
    builder_.CreateStore(builder_.CreateXor(builder_.CreateLoad(word_, released_half), 1),
                         released_half);
    publish(to_vector(seq(split_.block_slots)));
    builder_.CreateBr(sweep);
    builder_.SetInsertPoint(done);
    builder_.CreateRetVoid();
  }

  /// Returns the lanes that leave for each successor.
  SmallVector<Value*> call_region(const Region& region, Value* gang, Value* lanes) {
    AllocaInst* exits = create_variable(ArrayType::get(word_, region.successors.size()), "exits");
    builder_.CreateStore(Constant::getNullValue(exits->getAllocatedType()), exits);
    Value* frame = builder_.CreatePtrAdd(
        gang_frames_, builder_.CreateMul(builder_.CreateZExt(gang, builder_.getInt64Ty()),
                                         builder_.getInt64(split_.gang_frame_bytes)));
    calls_.push_back(
        builder_.CreateCall(region.function, {kernel_.getArg(0), gang, lanes, exits, votes_,
                                              vote_count_, block_in_, block_out_, frame}));
    SmallVector<Value*> leaving;
    for (unsigned i = 0; i < region.successors.size(); ++i) {
      leaving.push_back(builder_.CreateLoad(word_, builder_.CreateConstGEP1_32(word_, exits, i)));
    }
    return leaving;
  }

  /// Makes what the threads left at a barrier visible after it.
  void publish(ArrayRef<unsigned> slots) {
    builder_.CreateStore(take(votes_), vote_count_);
    for (unsigned slot : slots) {
      Value* offset = builder_.getInt64(slot * kBlockSlotBytes);
      builder_.CreateMemCpy(builder_.CreatePtrAdd(block_in_, offset), Align(kBlockSlotBytes),
                            builder_.CreatePtrAdd(block_out_, offset), Align(kBlockSlotBytes),
                            kBlockSlotBytes);
    }
  }

  static void inline_region(CallInst& call) {
    Function* region = call.getCalledFunction();
    InlineFunctionInfo info;
    require(InlineFunction(call, info).isSuccess(), "a region cannot be inlined");
    region->eraseFromParent();
  }

  void for_each_gang(function_ref<void(Value*)> body) {
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* loop = continue_in("gangs");
    PHINode* gang = builder_.CreatePHI(word_, 2, "gang");
    body(gang);
    Value* next =
        builder_.CreateAdd(gang, builder_.getInt32(1), "", /*HasNUW=*/true, /*HasNSW=*/true);
    gang->addIncoming(zero(), before);
    gang->addIncoming(next, builder_.GetInsertBlock());
    BasicBlock* after = create_block("gangs.done");
    builder_.CreateCondBr(builder_.CreateICmpULT(next, gang_count_), loop, after);
    builder_.SetInsertPoint(after);
  }

  void emit_if(Value* condition, function_ref<void()> body) {
    BasicBlock* after = create_block("");
    BasicBlock* then = create_block("");
    builder_.CreateCondBr(condition, then, after);
    builder_.SetInsertPoint(then);
    body();
    builder_.CreateBr(after);
    builder_.SetInsertPoint(after);
  }

  BasicBlock* create_block(const Twine& name) {
    return BasicBlock::Create(kernel_.getContext(), name, &kernel_,
                              builder_.GetInsertBlock()->getNextNode());
  }

  BasicBlock* continue_in(const Twine& name) {
    BasicBlock* block = create_block(name);
    builder_.CreateBr(block);
    builder_.SetInsertPoint(block);
    return block;
  }

  AllocaInst* create_variable(Type* type, const Twine& name) {
    return IRBuilder<>(&kernel_.getEntryBlock(), kernel_.getEntryBlock().begin())
        .CreateAlloca(type, nullptr, name);
  }

  Value* zero() { return builder_.getInt32(0); }
  Value* is_set(Value* place) {
    return builder_.CreateIsNotNull(builder_.CreateLoad(word_, place));
  }

  void add_bits(Value* place, Value* bits) {
    builder_.CreateStore(builder_.CreateOr(builder_.CreateLoad(word_, place), bits), place);
  }

  Value* take(Value* place) {
    Value* value = builder_.CreateLoad(word_, place);
    builder_.CreateStore(zero(), place);
    return value;
  }

  Function& kernel_;
  const SplitKernel& split_;
  const GangLayout& layout_;
  IRBuilder<> builder_;
  Type* word_;
  AllocaInst* votes_;
  AllocaInst* vote_count_;
  AllocaInst* block_in_;
  AllocaInst* block_out_;
  Value* gang_count_;
  Value* gang_frames_;
  SmallVector<CallInst*> calls_;
};

}  // namespace

bool runs_all_lanes(const SplitKernel& split, const GangLayout& layout, unsigned region) {
  const Synchrony& synchrony = split.synchrony;
  bool all_arrive = split.regions[region].follows_barrier ? synchrony.barriers_are_uniform
                                                          : synchrony.is_in_step();
  return layout.is_full() && (region == 0 || (all_arrive && !synchrony.has_early_exits));
}

void assemble_block(Function& kernel, const SplitKernel& split, const GangLayout& layout,
                    uint64_t frame_offset) {
  kernel.getEntryBlock().eraseFromParent();
  BlockAssembler(kernel, split, layout, frame_offset).run();
}

}  // namespace heddle::simd
