#include "simd/assemble_block.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "ir/builtins.h"
#include "simd/carry_values.h"
#include "simd/park_lanes.h"
#include "support/error.h"

namespace heddle::simd {
namespace {

using namespace llvm;
using ir::Builtin;

class BlockAssembler {
 public:
  BlockAssembler(Function& kernel, const SplitKernel& split, const GangLayout& layout,
                 const Fusion& fusion, uint64_t frame_offset)
      : kernel_(kernel),
        split_(split),
        layout_(layout),
        fusion_(fusion),
        builder_(BasicBlock::Create(kernel.getContext(), "entry", &kernel)),
        word_(builder_.getInt32Ty()),
        votes_(create_variable(word_, "votes")),
        vote_count_(create_variable(word_, "vote_count")),
        block_in_(
            create_variable(ArrayType::get(builder_.getInt64Ty(), split.block_slots), "block_in")),
        block_out_(create_variable(ArrayType::get(block_in_->getAllocatedType(), fusion.blocks),
                                   "block_out")),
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
  /// A gang of one of the fused blocks, and its number among all of theirs.
  struct Place {
    Value* gang;
    Value* block;
    Value* slot;
  };
  using GangLanes = function_ref<Value*(const Place&)>;
  using GangExit = function_ref<void(const Place&, ArrayRef<Value*> leaving)>;

  /// All threads are in one region at a time, so the block's control flow is the kernel's own.
  void emit_in_step() {
    alive_ = create_variable(ArrayType::get(word_, layout_.max_gangs() * fusion_.blocks), "alive");
    if (fusion_.blocks == 1 || split_.regions.size() == 1) {
      follow_regions(0);
    } else {
      // The blocks run the first region together, and each finds later what its threads left there.
      const Region& first = split_.regions.front();
      require(first.successors.size() == 1, "a fused region ends at one barrier");
      run_in_step(0);
      count_to(call_builtin(builder_, Builtin::FusedBlocks), [&](Value* block) {
        lone_block_ = block;
        publish(first.written_slots);
        follow_regions(first.successors.front());
      });
    }
    builder_.CreateRetVoid();
  }

  /// Runs a region, then the one for which its threads have left, and so on until they exit.
  void follow_regions(unsigned first) {
    SmallVector<BasicBlock*> starts(split_.regions.size());
    // No region leads back to the kernel's start.
    auto reachable = seq<unsigned>(first == 0 ? 0 : 1, split_.regions.size());
    BasicBlock* finished = create_block("finished");
    for (unsigned index : reachable)
      starts[index] = create_block(split_.regions[index].function->getName());
    builder_.CreateBr(starts[first]);

    for (unsigned index : reachable) {
      const Region& region = split_.regions[index];
      builder_.SetInsertPoint(starts[index]);
      SmallVector<Value*> taken = run_in_step(index);
      publish(region.written_slots);
      for (auto [successor, flag] : zip(region.successors, taken)) {
        BasicBlock* otherwise = create_block("");
        builder_.CreateCondBr(is_set(flag), starts[successor], otherwise);
        builder_.SetInsertPoint(otherwise);
      }
      builder_.CreateBr(finished);
    }
    builder_.SetInsertPoint(finished);
  }

  /// Gives a variable for each successor, which is set if any thread has left for it.
  SmallVector<Value*> run_in_step(unsigned index) {
    const Region& region = split_.regions[index];
    SmallVector<Value*> taken;
    for (size_t i = 0; i < region.successors.size(); ++i) {
      taken.push_back(create_variable(word_, "taken"));
      builder_.CreateStore(zero(), taken.back());
    }
    // Even gangs that should agree are tracked, as a racy flag may send one to the exit early.
    auto lanes = [&](const Place& place) {
      return index == 0 ? layout_.emit_occupied_lanes(builder_, place.gang)
                        : builder_.CreateLoad(word_, at(alive_, place));
    };
    run_region(region, lanes, [&](const Place& place, ArrayRef<Value*> exits) {
      Value* survivors = zero();
      for (auto [leaving, flag] : zip(exits, taken)) {
        add_bits(flag, leaving);
        survivors = builder_.CreateOr(survivors, leaving);
      }
      if (!exits.empty()) builder_.CreateStore(survivors, at(alive_, place));
    });
    return taken;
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
      bool is_barrier = split_.regions[region].follows_barrier;
      add_bits(is_barrier ? arrived : runnable, lanes);
      if (split_.parks_lanes && !is_barrier) add_bits(lanes_under_way(gang), lanes);
    };

    builder_.CreateMemSet(table, builder_.getInt8(0),
                          kernel_.getDataLayout().getTypeAllocSize(table->getAllocatedType()),
                          MaybeAlign());
    for (Value* variable : {released_half, runnable, arrived})
      builder_.CreateStore(zero(), variable);
    if (split_.parks_lanes) {
      builder_.CreateMemSet(call_builtin(builder_, Builtin::Frame), builder_.getInt8(0),
                            kParkingBytes, MaybeAlign());
    }
    for_each_gang([&](Value* gang) { send(0, gang, layout_.emit_occupied_lanes(builder_, gang)); });

    BasicBlock* sweep = continue_in("sweep");
    builder_.CreateStore(zero(), runnable);
    for (auto [index, region] : enumerate(split_.regions)) {
      emit_if(builder_.CreateIsNotNull(take(cell(index, any_gang, false))), [&] {
        Value* ready = nullptr;
        auto lanes = [&](const Place& place) {
          ready = take(cell(index, place.gang, false));
          if (split_.parks_lanes) add_bits(lanes_under_way(place.gang), ready);
          return ready;
        };
        run_region(region, lanes, [&](const Place& place, ArrayRef<Value*> exits) {
          if (split_.parks_lanes) remove_bits(lanes_under_way(place.gang), ready);
          for (auto [successor, leaving] : zip(region.successors, exits))
            send(successor, place.gang, leaving);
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

  void run_region(const Region& region, GangLanes lanes_of, GangExit finish) {
    if (region.is_resumable) return run_in_turns(region, lanes_of, finish);
    for_each_fused_gang([&](const Place& place) {
      Value* lanes = lanes_of(place);
      emit_if(builder_.CreateIsNotNull(lanes), [&] {
        finish(place, call_region(region, place, lanes, PoisonValue::get(builder_.getPtrTy())));
      });
    });
  }

  /// Each gang runs to its next pause, until none pauses.
  void run_in_turns(const Region& region, GangLanes lanes_of, GangExit finish) {
    Type* words = ArrayType::get(word_, layout_.max_gangs() * fusion_.blocks);
    AllocaInst* unfinished = create_variable(words, "unfinished");
    AllocaInst* resume_points = create_variable(words, "resume_points");
    AllocaInst* paused = create_variable(word_, "paused");
    for_each_fused_gang([&](const Place& place) {
      builder_.CreateStore(lanes_of(place), at(unfinished, place));
      builder_.CreateStore(zero(), at(resume_points, place));
    });

    BasicBlock* turn = continue_in("turn");
    builder_.CreateStore(zero(), paused);
    for_each_fused_gang([&](const Place& place) {
      Value* lanes = builder_.CreateLoad(word_, at(unfinished, place));
      emit_if(builder_.CreateIsNotNull(lanes), [&] {
        SmallVector<Value*> leaving = call_region(region, place, lanes, at(resume_points, place));
        Value* resume_point = builder_.CreateLoad(word_, at(resume_points, place));
        add_bits(paused, resume_point);
        emit_if(builder_.CreateIsNull(resume_point), [&] {
          builder_.CreateStore(zero(), at(unfinished, place));
          finish(place, leaving);
        });
      });
    });
    BasicBlock* done = create_block("turns.done");
    builder_.CreateCondBr(is_set(paused), turn, done);
    builder_.SetInsertPoint(done);
  }

  /// Returns the lanes that leave for each successor.
  SmallVector<Value*> call_region(const Region& region, const Place& place, Value* lanes,
                                  Value* resume_point) {
    AllocaInst* exits = create_variable(ArrayType::get(word_, region.successors.size()), "exits");
    builder_.CreateStore(Constant::getNullValue(exits->getAllocatedType()), exits);
    Value* frame = builder_.CreatePtrAdd(
        gang_frames_, builder_.CreateMul(builder_.CreateZExt(place.slot, builder_.getInt64Ty()),
                                         builder_.getInt64(split_.gang_frame_bytes)));
    if (fusion_.blocks > 1) call_builtin(builder_, Builtin::EnterBlock, {place.block});
    calls_.push_back(builder_.CreateCall(
        region.function, {kernel_.getArg(0), place.gang, place.block, lanes, exits, votes_,
                          vote_count_, block_in_, block_out(place.block), frame, resume_point}));
    SmallVector<Value*> leaving;
    for (unsigned i = 0; i < region.successors.size(); ++i) {
      leaving.push_back(builder_.CreateLoad(word_, builder_.CreateConstGEP1_32(word_, exits, i)));
    }
    return leaving;
  }

  /// Makes what the threads left at a barrier visible after it.
  void publish(ArrayRef<unsigned> slots) {
    builder_.CreateStore(take(votes_), vote_count_);
    Value* written = block_out(lone_block_ != nullptr ? lone_block_ : zero());
    for (unsigned slot : slots) {
      Value* offset = builder_.getInt64(slot * kBlockSlotBytes);
      builder_.CreateMemCpy(builder_.CreatePtrAdd(block_in_, offset), Align(kBlockSlotBytes),
                            builder_.CreatePtrAdd(written, offset), Align(kBlockSlotBytes),
                            kBlockSlotBytes);
    }
  }

  static void inline_region(CallInst& call) {
    Function* region = call.getCalledFunction();
    InlineFunctionInfo info;
    require(InlineFunction(call, info).isSuccess(), "a region cannot be inlined");
    region->eraseFromParent();
  }

  void for_each_fused_gang(function_ref<void(const Place&)> body) {
    if (fusion_.blocks == 1) return for_each_gang([&](Value* gang) { body({gang, zero(), gang}); });
    if (lone_block_ != nullptr) {
      Value* first = builder_.CreateNUWMul(lone_block_, gang_count_);
      return for_each_gang(
          [&](Value* gang) { body({gang, lone_block_, builder_.CreateNUWAdd(first, gang)}); });
    }
    Value* blocks = call_builtin(builder_, Builtin::FusedBlocks);
    bool by_rows = fusion_.goes_by_rows;
    Value* inner_count = by_rows ? blocks : gang_count_;
    count_to(by_rows ? gang_count_ : blocks, [&](Value* outer) {
      count_to(inner_count, [&](Value* inner) {
        Value* slot = builder_.CreateNUWAdd(builder_.CreateNUWMul(outer, inner_count), inner);
        body(by_rows ? Place{outer, inner, slot} : Place{inner, outer, slot});
      });
    });
  }

  void for_each_gang(function_ref<void(Value*)> body) { count_to(gang_count_, body); }

  /// `count` is not zero.
  void count_to(Value* count, function_ref<void(Value*)> body) {
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* loop = continue_in("gangs");
    PHINode* gang = builder_.CreatePHI(word_, 2, "gang");
    body(gang);
    Value* next =
        builder_.CreateAdd(gang, builder_.getInt32(1), "", /*HasNUW=*/true, /*HasNSW=*/true);
    gang->addIncoming(zero(), before);
    gang->addIncoming(next, builder_.GetInsertBlock());
    BasicBlock* after = create_block("gangs.done");
    builder_.CreateCondBr(builder_.CreateICmpULT(next, count), loop, after);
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

  Value* at(Value* words, const Place& place) {
    return builder_.CreateGEP(word_, words, place.slot);
  }
  Value* block_out(Value* block) {
    return builder_.CreateGEP(block_in_->getAllocatedType(), block_out_, block);
  }
  Value* zero() { return builder_.getInt32(0); }
  Value* is_set(Value* place) {
    return builder_.CreateIsNotNull(builder_.CreateLoad(word_, place));
  }

  void add_bits(Value* place, Value* bits) {
    builder_.CreateStore(builder_.CreateOr(builder_.CreateLoad(word_, place), bits), place);
  }

  void remove_bits(Value* place, Value* bits) {
    builder_.CreateStore(
        builder_.CreateAnd(builder_.CreateLoad(word_, place), builder_.CreateNot(bits)), place);
  }

  Value* lanes_under_way(Value* gang) {
    return parking_word(builder_, gang, offsetof(ParkingRecord, under_way));
  }

  Value* take(Value* place) {
    Value* value = builder_.CreateLoad(word_, place);
    builder_.CreateStore(zero(), place);
    return value;
  }

  Function& kernel_;
  const SplitKernel& split_;
  const GangLayout& layout_;
  const Fusion& fusion_;
  IRBuilder<> builder_;
  Type* word_;
  AllocaInst* votes_;
  AllocaInst* vote_count_;
  AllocaInst* block_in_;
  AllocaInst* block_out_;
  Value* gang_count_;
  Value* gang_frames_;
  /// The lanes of each gang that have not exited, where the block runs in step.
  AllocaInst* alive_ = nullptr;
  /// Which of the fused blocks runs, once they go one at a time.
  Value* lone_block_ = nullptr;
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
                    const Fusion& fusion, uint64_t frame_offset) {
  kernel.getEntryBlock().eraseFromParent();
  BlockAssembler(kernel, split, layout, fusion, frame_offset).run();
}

}  // namespace heddle::simd
