#include "cc/align_objects.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace heddle::cc {
namespace {

using namespace llvm;

/// No access is wider.
constexpr Align kMostAlignment = Align::Constant<16>();

void require_alignment(const Value* pointer, MaybeAlign assumed, const DataLayout& layout) {
  Align wanted = std::min(assumed.valueOrOne(), kMostAlignment);
  SmallVector<const Value*> objects;
  getUnderlyingObjects(pointer, objects, nullptr, 0);
  for (const Value* object : objects) {
    if (object->getPointerAlignment(layout) >= wanted) continue;
    if (auto* local = dyn_cast<AllocaInst>(const_cast<Value*>(object))) local->setAlignment(wanted);
    if (auto* variable = dyn_cast<GlobalVariable>(const_cast<Value*>(object)))
      variable->setAlignment(wanted);
  }
}

}  // namespace

void align_objects(Module& module) {
  const DataLayout& layout = module.getDataLayout();
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      if (const Value* pointer = getLoadStorePointerOperand(&instruction))
        require_alignment(pointer, getLoadStoreAlignment(&instruction), layout);
      if (auto* bulk = dyn_cast<MemIntrinsic>(&instruction))
        require_alignment(bulk->getRawDest(), bulk->getDestAlign(), layout);
      if (auto* copy = dyn_cast<MemTransferInst>(&instruction))
        require_alignment(copy->getRawSource(), copy->getSourceAlign(), layout);
    }
  }
}

}  // namespace heddle::cc
