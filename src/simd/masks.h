// What several passes need to know about lane masks.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace heddle::simd {

/// Whether an instruction that gives a mask only makes it out of other masks.
inline bool combines_masks(const llvm::Instruction& mask) {
  return llvm::isa<llvm::PHINode, llvm::SelectInst, llvm::FreezeInst>(mask) ||
         mask.isBitwiseLogicOp();
}

/// The mask of an i32's low bits. For a bitcast, LLVM would insert them one by one unless the
/// processor has mask registers.
inline llvm::Value* compare_with_lane_bits(llvm::IRBuilderBase& builder, llvm::Value* bits,
                                           unsigned lanes) {
  llvm::SmallVector<llvm::Constant*> powers;
  for (unsigned lane = 0; lane < lanes; ++lane) powers.push_back(builder.getInt32(1U << lane));
  llvm::Constant* own_bits = llvm::ConstantVector::get(powers);
  return builder.CreateICmpEQ(builder.CreateAnd(builder.CreateVectorSplat(lanes, bits), own_bits),
                              own_bits);
}

}  // namespace heddle::simd
