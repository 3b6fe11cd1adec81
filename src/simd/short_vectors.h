// Conversions between a gang's short vectors as they lie in memory (x y z w x y z w ...) and one
// vector for each element (x x ..., y y ...).
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace heddle::simd {

llvm::Value* deinterleave(llvm::IRBuilderBase& builder, llvm::Value* wide, unsigned index,
                          unsigned count);

llvm::Value* interleave(llvm::IRBuilderBase& builder, llvm::ArrayRef<llvm::Value*> elements);

}  // namespace heddle::simd
