#include "engine/compiler/ir_helpers.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace heddle::engine {

using namespace llvm;

CallOrder order_calls(Module& module) {
  CallOrder order;
  CallGraph graph(module);
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component) {
    for (CallGraphNode* node : *component) {
      Function* function = node->getFunction();
      if (function == nullptr || function->isDeclaration()) continue;
      order.callees_first.push_back(function);
      if (component.hasCycle()) order.recursive.insert(function);
    }
  }
  return order;
}

SmallVector<Use*, 2> address_operands(Instruction& instruction) {
  if (isa<StoreInst>(instruction)) {
    return {&instruction.getOperandUse(StoreInst::getPointerOperandIndex())};
  }
  if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction)) {
    return {&instruction.getOperandUse(0)};
  }
  auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  if (intrinsic == nullptr) return {};
  switch (intrinsic->getIntrinsicID()) {
    case Intrinsic::memcpy:
    case Intrinsic::memmove: return {&intrinsic->getOperandUse(0), &intrinsic->getOperandUse(1)};
    case Intrinsic::memset:
    case Intrinsic::masked_load:
    case Intrinsic::masked_gather:
    case Intrinsic::masked_expandload: return {&intrinsic->getOperandUse(0)};
    case Intrinsic::masked_store:
    case Intrinsic::masked_scatter:
    case Intrinsic::masked_compressstore: return {&intrinsic->getOperandUse(1)};
    default: return {};
  }
}

Value* load_from_context(IRBuilderBase& builder, Type* type, size_t offset) {
  Value* context = builder.GetInsertBlock()->getParent()->getArg(0);
  Value* field = builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), context, offset);
  LoadInst* load = builder.CreateLoad(type, field);
  load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(builder.getContext(), {}));
  return load;
}

void branch_rarely(IRBuilderBase& builder, Value* condition, bool returns) {
  DebugLoc location = builder.getCurrentDebugLocation();
  MDNode* weights = MDBuilder(builder.getContext()).createUnlikelyBranchWeights();
  builder.SetInsertPoint(
      SplitBlockAndInsertIfThen(condition, builder.GetInsertPoint(), !returns, weights));
  builder.SetCurrentDebugLocation(location);
}

}  // namespace heddle::engine
