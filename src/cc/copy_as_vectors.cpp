#include "cc/copy_as_vectors.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace heddle::cc {
namespace {

using namespace llvm;

constexpr uint64_t kVectorBytes = 16;
/// The back end makes a larger copy or fill into a loop over bytes.
constexpr uint64_t kLargestCopy = 64;
/// Where the two sides may overlap, all pieces are in registers at once.
constexpr uint64_t kLargestMove = 512;

uint64_t size_of(const MemIntrinsic& operation) {
  auto* length = dyn_cast<ConstantInt>(operation.getLength());
  return length != nullptr ? length->getZExtValue() : 0;
}

/// The widest piece that the size and the alignments allow.
Align piece_of(const MemIntrinsic& operation) {
  Align piece = commonAlignment(operation.getDestAlign().valueOrOne(), size_of(operation));
  if (auto* copy = dyn_cast<MemTransferInst>(&operation))
    piece = std::min(piece, copy->getSourceAlign().valueOrOne());
  return std::min(piece, Align(kVectorBytes));
}

Type* type_of(Align piece, IRBuilder<>& builder) {
  if (piece == kVectorBytes) return FixedVectorType::get(builder.getInt32Ty(), 4);
  return builder.getIntNTy(8 * piece.value());
}

/// Those of a known size whose pieces are wider than a byte.
template <class Operation>
SmallVector<Operation*> find_aligned(Module& module) {
  SmallVector<Operation*> found;
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      auto* operation = dyn_cast<Operation>(&instruction);
      if (operation != nullptr && !operation->isVolatile() && size_of(*operation) != 0 &&
          piece_of(*operation) > 1) {
        found.push_back(operation);
      }
    }
  }
  return found;
}

void expand_in_line(MemTransferInst& copy) {
  IRBuilder<> builder(&copy);
  Align piece = piece_of(copy);
  Type* type = type_of(piece, builder);
  SmallVector<Value*> values;
  for (uint64_t i = 0; i < size_of(copy) / piece.value(); ++i) {
    Value* from = builder.CreateConstInBoundsGEP1_64(type, copy.getRawSource(), i);
    values.push_back(builder.CreateAlignedLoad(type, from, piece));
  }
  for (auto [i, value] : enumerate(values)) {
    Value* to = builder.CreateConstInBoundsGEP1_64(type, copy.getRawDest(), i);
    builder.CreateAlignedStore(value, to, piece);
  }
  copy.eraseFromParent();
}

void expand_to_loop(MemIntrinsic& operation) {
  IRBuilder<> builder(&operation);
  Align piece = piece_of(operation);
  Type* type = type_of(piece, builder);
  auto [body, index] = SplitBlockAndInsertSimpleForLoop(
      builder.getInt64(size_of(operation) / piece.value()), operation.getIterator());
  builder.SetInsertPoint(body);
  builder.SetCurrentDebugLocation(operation.getDebugLoc());
  Value* value = nullptr;
  if (auto* copy = dyn_cast<MemCpyInst>(&operation)) {
    Value* from = builder.CreateInBoundsGEP(type, copy->getRawSource(), index);
    value = builder.CreateAlignedLoad(type, from, piece);
  } else {
    Value* byte = cast<MemSetInst>(operation).getValue();
    value = builder.CreateBitCast(builder.CreateVectorSplat(piece.value(), byte), type);
  }
  Value* to = builder.CreateInBoundsGEP(type, operation.getRawDest(), index);
  builder.CreateAlignedStore(value, to, piece);
  operation.eraseFromParent();
}

}  // namespace

void store_as_vector(MemCpyInst& copy, StructType& type) {
  // The fields are read one by one, so that the variable stays a set of scalars.
  IRBuilder<> builder(&copy);
  Type* field = type.getElementType(0);
  Value* vector = PoisonValue::get(FixedVectorType::get(field, type.getNumElements()));
  for (unsigned i = 0; i < type.getNumElements(); ++i) {
    Value* part = builder.CreateLoad(field, builder.CreateStructGEP(&type, copy.getSource(), i));
    vector = builder.CreateInsertElement(vector, part, i);
  }
  builder.CreateAlignedStore(vector, copy.getRawDest(), copy.getDestAlign());
  copy.eraseFromParent();
}

void store_locals_as_vectors(Module& module) {
  for (MemCpyInst* copy : find_aligned<MemCpyInst>(module)) {
    auto* local = dyn_cast<AllocaInst>(copy->getSource());
    auto* type = local != nullptr ? dyn_cast<StructType>(local->getAllocatedType()) : nullptr;
    if (type == nullptr || !type->containsHomogeneousTypes() || size_of(*copy) != kVectorBytes ||
        piece_of(*copy) != kVectorBytes || isa<AllocaInst>(getUnderlyingObject(copy->getDest()))) {
      continue;
    }
    Type* field = type->getElementType(0);
    unsigned count = type->getNumElements();
    if (count <= 4 && count * field->getScalarSizeInBits() == 8 * kVectorBytes)
      store_as_vector(*copy, *type);
  }
}

void copy_as_vectors(Module& module) {
  for (MemIntrinsic* operation : find_aligned<MemIntrinsic>(module)) {
    auto* copy = dyn_cast<MemTransferInst>(operation);
    if (size_of(*operation) <= kLargestCopy) {
      if (copy != nullptr && piece_of(*copy) == kVectorBytes) expand_in_line(*copy);
    } else if (!isa<MemMoveInst>(operation)) {
      expand_to_loop(*operation);
    } else if (size_of(*operation) <= kLargestMove) {
      expand_in_line(*copy);
    }
  }
}

}  // namespace heddle::cc
