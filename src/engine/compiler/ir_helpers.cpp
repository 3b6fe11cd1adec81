#include "engine/compiler/ir_helpers.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/ValueTracking.h>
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

std::optional<uint64_t> parameter_offset(Value& value, const DataLayout& layout) {
  if (auto* element = dyn_cast<ExtractElementInst>(&value)) {
    auto* index = dyn_cast<ConstantInt>(element->getIndexOperand());
    std::optional<uint64_t> vector = parameter_offset(*element->getVectorOperand(), layout);
    if (index == nullptr || !vector) return std::nullopt;
    return *vector + index->getZExtValue() * layout.getTypeStoreSize(value.getType());
  }
  auto* load = dyn_cast<LoadInst>(&value);
  if (load == nullptr) return std::nullopt;
  int64_t offset = 0;
  Value* base = GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, layout);
  if (!ir::is_call_of(*base, ir::Builtin::Parameters)) return std::nullopt;
  return offset;
}

bool is_arena_parameter(Value& value, const DataLayout& layout, const LaunchFacts& facts) {
  std::optional<uint64_t> offset = parameter_offset(value, layout);
  return offset && layout.getTypeSizeInBits(value.getType()) == 64 && *offset % 8 == 0 &&
         *offset / 8 < 64 && (facts.arena_parameters >> *offset / 8 & 1) != 0;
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

void trap_if(IRBuilderBase& builder, Value* condition, ir::TrapReason reason) {
  branch_rarely(builder, condition, /*returns=*/false);
  ir::call_builtin(builder, ir::Builtin::Trap, builder.getInt32(static_cast<uint32_t>(reason)));
}

}  // namespace heddle::engine
