#include "simd/marching_loops.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

#include "ir/builtins.h"
#include "simd/control_flow.h"
#include "simd/slope.h"
#include "simd/strides.h"

namespace heddle::simd {
namespace {

using namespace llvm;
using ir::Builtin;

/// The processor's prefetchers follow shorter steps by themselves.
constexpr uint64_t kShortestMarchingStep = 2048;
/// Between two pauses, each access of each round starts a stream of its own. The step is often a
/// power of two, so that all of them fall in one set of the cache, which has this many ways.
constexpr unsigned kMostStreams = 8;

/// The accesses that march with this loop, rather than with one inside it.
unsigned count_marching_accesses(const Loop& loop, const LoopInfo& loops) {
  unsigned count = 0;
  for (const BasicBlock* block : loop.blocks()) {
    if (loops.getLoopFor(block) != &loop) continue;
    for (const Instruction& access : *block) {
      const Value* address = getLoadStorePointerOperand(&access);
      if (address == nullptr || is_block_private(*address) ||
          isa<AllocaInst>(getUnderlyingObject(address)))
        continue;
      uint64_t across = slope_per_thread(*address).value_or(0);
      bool marches = across != 0 && across <= kFarthestNeighbor &&
                     slope_per_round(*address, loop) >= kShortestMarchingStep;
      count += marches ? 1 : 0;
    }
  }
  return count;
}

}  // namespace

void pause_marching_loops(Function& kernel) {
  // Blocks that wait for each other are scheduled for progress, not for the caches.
  if (any_of(instructions(kernel), [](const Instruction& instruction) {
        return is_call_of(instruction, Builtin::Suspend) || is_call_of(instruction, Builtin::Yield);
      })) {
    return;
  }
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  SmallVector<std::pair<LoopEntry, unsigned>> marching;
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    unsigned accesses = count_marching_accesses(*loop, loops);
    bool has_barrier =
        any_of(loop->blocks(), [](auto* block) { return any_of(*block, is_barrier); });
    if (accesses == 0 || has_barrier) continue;
    marching.push_back(
        {{loop->getHeader(), loop->getLoopPreheader()}, std::max(kMostStreams / accesses, 1U)});
  }
  for (auto [loop, rounds] : marching) call_now_and_then(loop, Builtin::Pause, rounds);
}

}  // namespace heddle::simd
