#include <llvm/IR/ConstantRange.h>

#include "engine/compiler/ir_helpers.h"
#include "engine/compiler/passes.h"

namespace heddle::engine {
namespace {

using namespace llvm;
using ir::Builtin;

void bound(CallInst& call, uint32_t least, uint32_t most) {
  if (least == most) {
    call.replaceAllUsesWith(ConstantInt::get(call.getType(), least));
    call.eraseFromParent();
  } else {
    call.addRangeRetAttr(ConstantRange(APInt(32, least), APInt(32, most) + 1));
  }
}

void bound_index(CallInst& call, Builtin builtin, const Dim3& block_size) {
  if (builtin == Builtin::LaneIndex) return bound(call, 0, kWarpSize - 1);
  if (builtin > Builtin::GridSize) return;

  unsigned axis = ir::constant_argument(call, 0);
  uint32_t fewest_threads = std::max(block_size[axis], 1U);
  uint32_t most_threads = block_size[axis] != 0 ? block_size[axis] : kMaxBlockSize[axis];
  switch (builtin) {
    case Builtin::ThreadIndex: return bound(call, 0, most_threads - 1);
    case Builtin::BlockSize: return bound(call, fewest_threads, most_threads);
    case Builtin::BlockIndex: return bound(call, 0, kMaxGridSize[axis] - 1);
    default: return bound(call, 1, kMaxGridSize[axis]);
  }
}

}  // namespace

void bound_indices(Module& module, const Dim3& block_size) {
  for (Function& function : module) {
    for (CallInst* call : instructions_of<CallInst>(function)) {
      if (auto builtin = ir::called_builtin(*call)) bound_index(*call, *builtin, block_size);
    }
  }
}

}  // namespace heddle::engine
