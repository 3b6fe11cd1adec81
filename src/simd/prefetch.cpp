#include "simd/prefetch.h"

#include <llvm/IR/Instructions.h>

#include <set>

#include "simd/strides.h"

namespace heddle::simd {
namespace {

using namespace llvm;

constexpr int64_t kStreamBytes = 256;

}  // namespace

void mark_prefetches(Function& kernel, bool sweeps_tiles) {
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  // Accesses that are near each other are one stream, which the first of them prefetches.
  std::set<std::pair<const Value*, int64_t>> streams;
  SmallVector<Instruction*> leaders;
  for (BasicBlock& block : kernel) {
    if (loops.getLoopFor(&block) != nullptr) continue;
    for (Instruction& access : block) {
      if (!isa<LoadInst, StoreInst>(access) || getLoadStoreAddressSpace(&access) != ir::kGlobal)
        continue;
      auto [base, offset] = BaseAndOffset(access);
      if (streams.emplace(base, divideFloorSigned(offset + kStreamBytes / 2, kStreamBytes)).second)
        leaders.push_back(&access);
    }
  }
  if (!sweeps_tiles && streams.size() <= kMostFollowedStreams) return;
  for (Instruction* access : leaders)
    access->setMetadata(kPrefetchAhead, MDNode::get(kernel.getContext(), {}));
}

}  // namespace heddle::simd
