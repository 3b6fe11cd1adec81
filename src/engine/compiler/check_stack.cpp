#include "engine/compiler/ir_helpers.h"
#include "engine/compiler/passes.h"

namespace heddle::engine {
namespace {

using namespace llvm;

void trap_unless_room(IRBuilderBase& builder, Value* bytes) {
  Type* word = builder.getInt64Ty();
  Value* limit = load_from_context(builder, word, offsetof(KernelContext, stack_limit));
  Value* top = builder.CreatePtrToInt(builder.CreateStackSave(), word);
  Value* room = builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, top, limit);
  trap_if(builder, builder.CreateICmpULE(room, bytes), ir::TrapReason::StackOverflow);
}

Value* size_of(IRBuilderBase& builder, AllocaInst& variable) {
  uint64_t element = variable.getDataLayout().getTypeAllocSize(variable.getAllocatedType());
  Value* count = builder.CreateZExt(variable.getArraySize(), builder.getInt64Ty());
  return builder.CreateMul(count, builder.getInt64(element));
}

}  // namespace

bool check_stack(Module& module) {
  CallOrder order = order_calls(module);
  bool grows = false;
  for (Function* function : order.callees_first) {
    SmallVector<Instruction*> growths;
    for (Instruction& instruction : instructions(*function)) {
      auto* variable = dyn_cast<AllocaInst>(&instruction);
      auto* call = dyn_cast<CallInst>(&instruction);
      if ((variable != nullptr && !variable->isStaticAlloca()) ||
          (call != nullptr && order.recursive.contains(call->getCalledFunction()))) {
        growths.push_back(&instruction);
      }
    }
    for (Instruction* growth : growths) {
      IRBuilder<> builder(growth);
      auto* variable = dyn_cast<AllocaInst>(growth);
      trap_unless_room(builder,
                       variable != nullptr ? size_of(builder, *variable) : builder.getInt64(0));
    }
    grows |= !growths.empty();
  }
  return grows;
}

}  // namespace heddle::engine
