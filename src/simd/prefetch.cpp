#include "simd/prefetch.h"

#include <llvm/IR/Instructions.h>

#include "ir/builtins.h"

namespace heddle::simd {
namespace {

using namespace llvm;

bool comes_from_grid_size(const Value& value, unsigned depth = 6) {
  if (is_call_of(value, ir::Builtin::GridSize)) return true;
  if (depth == 0 || !isa<BinaryOperator, CastInst, GetElementPtrInst>(value)) return false;
  return any_of(cast<User>(value).operand_values(),
                [&](const Value* operand) { return comes_from_grid_size(*operand, depth - 1); });
}

bool strides_over_grid(const Loop& loop) {
  return any_of(loop.getHeader()->phis(), [&](const PHINode& phi) {
    return comes_from_grid_size(*phi.getIncomingValueForBlock(loop.getLoopLatch()));
  });
}

}  // namespace

void mark_prefetches(Function& kernel, const LoopInfo& loops, const GangLayout& layout) {
  bool covers_tile = layout.block_size[1] > 1;
  for (BasicBlock& block : kernel) {
    const Loop* loop = loops.getLoopFor(&block);
    if (loop != nullptr ? !strides_over_grid(*loop) : !covers_tile) continue;
    for (Instruction& access : block) {
      if (isa<LoadInst, StoreInst>(access) && getLoadStoreAddressSpace(&access) == ir::kGlobal) {
        access.setMetadata(kPrefetchAhead, MDNode::get(kernel.getContext(), {}));
      }
    }
  }
}

}  // namespace heddle::simd
