#include "simd/cuts.h"

#include <llvm/ADT/SetOperations.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "ir/builtins.h"

namespace heddle::simd {
namespace {

using namespace llvm;
using ir::Builtin;

constexpr unsigned kMostCopies = 2;
/// Where a join would part lanes that have not had to wait, which slows them down.
constexpr unsigned kMostCopiesToKeepLanes = 3;

SmallVector<const BasicBlock*> blocks_of(ArrayRef<Cut> cuts, Cut::Kind kind,
                                         BasicBlock* Cut::* end) {
  SmallVector<const BasicBlock*> blocks;
  for (const Cut& cut : cuts) {
    if (cut.kind == kind) blocks.push_back(cut.*end);
  }
  return blocks;
}

/// Whether, as `block` runs, other lanes may be on their way to a barrier.
bool leaves_lanes_behind(const BasicBlock& block, const GangSchedule& schedule,
                         const BlockSet& before_barriers) {
  return any_of(schedule.step_of(block).waiting, [&](GangSchedule::Edge edge) {
    return before_barriers.contains(schedule.steps()[edge.to].block);
  });
}

/// A region that starts within a loop and can go round it sees that loop with another header. Lanes
/// that part in it would then no longer meet at the end of each round, but run ahead of each other.
BlockSet find_loops_entered_midway(ArrayRef<Cut> cuts, const LaneShapes& shapes) {
  BlockSet barriers(from_range, blocks_of(cuts, Cut::Kind::Barrier, &Cut::stop));
  BlockSet headers;
  for (const Loop* loop : shapes.schedule().loops().getLoopsInPreorder()) {
    auto is_barrier = [&](const BasicBlock* block) { return barriers.contains(block); };
    auto diverges = [&](const BasicBlock* block) { return shapes.is_divergent_branch(*block); };
    if (none_of(loop->blocks(), is_barrier) || none_of(loop->blocks(), diverges)) continue;
    auto stops = [&](const BasicBlock& block) {
      return is_barrier(&block) || !loop->contains(&block);
    };
    BlockSet without_barrier = reachable_from({loop->getHeader()}, stops);
    const BasicBlock* latch = loop->getLoopLatch();
    if (latch == nullptr || (without_barrier.contains(latch) && !is_barrier(latch)))
      headers.insert(loop->getHeader());
  }
  return headers;
}

/// The blocks after a wait in which lanes can part, as no warp operation expects them together.
BlockSet find_independent_blocks(ArrayRef<Cut> cuts) {
  BlockSet blocks = find_unordered_blocks(cuts);
  BlockSet barriers(from_range, blocks_of(cuts, Cut::Kind::Barrier, &Cut::stop));
  auto meets = [](const BasicBlock* block) { return any_of(*block, is_rendezvous); };
  auto gathers = [&](const BasicBlock& block) {
    return barriers.contains(&block) && !meets(&block);
  };
  set_subtract(blocks, leading_to(to_vector(make_filter_range(blocks, meets)), gathers));
  return blocks;
}

bool makes_cut(const Instruction& instruction) {
  return is_barrier(instruction) || is_call_of(instruction, Builtin::Suspend);
}

}  // namespace

bool gangs_take_turns(const Function& kernel) {
  return any_of(instructions(kernel), [](const Instruction& instruction) {
    return makes_cut(instruction) || is_pause(instruction);
  });
}

std::vector<Cut> cut_at_builtins(Function& kernel, Value* votes, Value* count) {
  SmallVector<CallInst*> calls;
  for (Instruction& instruction : instructions(kernel)) {
    if (makes_cut(instruction)) calls.push_back(cast<CallInst>(&instruction));
  }
  std::vector<Cut> cuts;
  for (CallInst* call : calls) {
    BasicBlock* stop = call->getParent();
    BasicBlock* resume = stop->splitBasicBlock(call, "resume");
    cuts.push_back({is_barrier(*call) ? Cut::Kind::Barrier : Cut::Kind::Wait, stop, resume});
    if (is_call_of(*call, Builtin::BarrierCount)) {
      IRBuilder<> builder(stop->getTerminator());
      builder.CreateAtomicRMW(AtomicRMWInst::Add, votes,
                              builder.CreateZExt(call->getArgOperand(0), call->getType()),
                              MaybeAlign(), AtomicOrdering::Monotonic);
      builder.SetInsertPoint(call);
      call->replaceAllUsesWith(builder.CreateLoad(call->getType(), count, "votes"));
    }
    call->eraseFromParent();
  }
  return cuts;
}

LiveValues find_live_values(Function& kernel, ArrayRef<Cut> cuts) {
  LiveValues live;
  for (const Cut& cut : cuts) live.try_emplace(cut.resume);
  for (Instruction& value : instructions(kernel)) {
    SmallVector<const BasicBlock*> users;
    for (Use& use : value.uses()) {
      auto* user = cast<Instruction>(use.getUser());
      auto* phi = dyn_cast<PHINode>(user);
      const BasicBlock* block = phi != nullptr ? phi->getIncomingBlock(use) : user->getParent();
      if (block != value.getParent()) users.push_back(block);
    }
    auto defines = [&](const BasicBlock& block) { return &block == value.getParent(); };
    for (const BasicBlock* block : leading_to(users, defines)) {
      auto at_cut = live.find(block);
      if (at_cut != live.end() && !defines(*block)) at_cut->second.push_back(&value);
    }
  }
  return live;
}

BlockSet find_unordered_blocks(ArrayRef<Cut> cuts) {
  BlockSet barriers(from_range, blocks_of(cuts, Cut::Kind::Barrier, &Cut::stop));
  return reachable_from(blocks_of(cuts, Cut::Kind::Wait, &Cut::resume),
                        [&](const BasicBlock& block) { return barriers.contains(&block); });
}

Synchrony analyze_synchrony(ArrayRef<Cut> cuts, const LaneShapes& block_shapes) {
  const GangSchedule& schedule = block_shapes.schedule();
  SmallVector<const BasicBlock*> barriers = blocks_of(cuts, Cut::Kind::Barrier, &Cut::stop);
  BlockSet before_barriers = leading_to(barriers);
  Synchrony synchrony = {.has_waits = barriers.size() != cuts.size()};
  for (const BasicBlock* barrier : barriers) {
    synchrony.has_early_exits |= !schedule.step_of(*barrier).waiting.empty();
    synchrony.barriers_are_uniform &= !leaves_lanes_behind(*barrier, schedule, before_barriers);
  }
  return synchrony;
}

void add_joins(std::vector<Cut>& cuts, const LaneShapes& shapes) {
  const GangSchedule& schedule = shapes.schedule();
  BlockSet before_barriers = leading_to(blocks_of(cuts, Cut::Kind::Barrier, &Cut::stop));
  // The way to the exit is copied too, for each wait on it, but must keep a warp's lanes together.
  BlockSet after_waits = find_unordered_blocks(cuts);
  auto may_join = [&](const BasicBlock& block) {
    if (before_barriers.contains(&block))
      return !leaves_lanes_behind(block, schedule, before_barriers);
    return !succ_empty(&block) &&
           all_of(schedule.waiting_blocks(block),
                  [](const BasicBlock* other) { return other->size() == 1 && succ_empty(other); });
  };
  BlockSet entered_midway = find_loops_entered_midway(cuts, shapes);
  BlockSet independent = find_independent_blocks(cuts);
  BlockSet starts = {schedule.steps().front().block};
  for (const Cut& cut : cuts) starts.insert(cut.resume);

  // Each block's regions, named by their first blocks. The second sweep sees the back edges.
  DenseMap<const BasicBlock*, SmallPtrSet<const BasicBlock*, 4>> regions;
  SmallVector<BasicBlock*> joins;
  for (int sweep = 0; sweep < 2; ++sweep) {
    for (const GangSchedule::Step& step : schedule.steps()) {
      BasicBlock* block = step.block;
      if (step.repeats_loop || !(before_barriers.contains(block) || after_waits.contains(block)))
        continue;
      SmallPtrSet<const BasicBlock*, 4> reaching;
      for (const BasicBlock* predecessor : predecessors(block))
        reaching.insert_range(regions[predecessor]);
      bool needs_join = reaching.size() > kMostCopies || entered_midway.contains(block);
      bool parts_lanes = reaching.size() > kMostCopiesToKeepLanes && independent.contains(block) &&
                         !succ_empty(block);
      if ((parts_lanes || (needs_join && may_join(*block))) && starts.insert(block).second) {
        joins.push_back(block);
      }
      if (starts.contains(block)) reaching = {block};
      regions[block] = std::move(reaching);
    }
  }
  for (BasicBlock* block : joins) {
    BasicBlock* resume = block->splitBasicBlock(block->getFirstNonPHIIt(), "join");
    for (Cut& cut : cuts) {
      if (cut.stop == block) cut.stop = resume;
    }
    cuts.push_back({Cut::Kind::Join, block, resume});
  }
}

}  // namespace heddle::simd
