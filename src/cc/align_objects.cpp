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

/// Gives the alignment that the access may go on assuming.
Align align_objects_of(Value* pointer, MaybeAlign assumed, const DataLayout& layout) {
  Align wanted = std::min(assumed.valueOrOne(), kMostAlignment);
  Align granted = assumed.valueOrOne();
  SmallVector<const Value*> objects;
  getUnderlyingObjects(pointer, objects, nullptr, 0);
  for (const Value* object : objects) {
    Align actual = object->getPointerAlignment(layout);
    if (actual >= wanted) continue;
    if (auto* local = dyn_cast<AllocaInst>(const_cast<Value*>(object))) local->setAlignment(wanted);
    if (auto* variable = dyn_cast<GlobalVariable>(const_cast<Value*>(object)))
      variable->setAlignment(wanted);
    if (const auto* parameter = dyn_cast<Argument>(object); parameter && parameter->hasByValAttr())
      granted = std::min(granted, actual);
  }
  return granted;
}

void align_objects_of(Instruction& access) {
  const DataLayout& layout = access.getDataLayout();
  if (Value* pointer = getLoadStorePointerOperand(&access))
    setLoadStoreAlignment(&access,
                          align_objects_of(pointer, getLoadStoreAlignment(&access), layout));
  if (auto* bulk = dyn_cast<MemIntrinsic>(&access))
    bulk->setDestAlignment(align_objects_of(bulk->getRawDest(), bulk->getDestAlign(), layout));
  if (auto* copy = dyn_cast<MemTransferInst>(&access))
    copy->setSourceAlignment(
        align_objects_of(copy->getRawSource(), copy->getSourceAlign(), layout));
}

}  // namespace

void align_objects(Module& module) {
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) align_objects_of(instruction);
  }
}

}  // namespace heddle::cc
