// The LLVM side of expr.h and statement.h.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <utility>

#include "ptx/type.h"

namespace heddle::lift {

/// While it lives, this thread's expressions and statements are emitted through it.
class CurrentBuilder : public llvm::IRBuilder<> {
 public:
  explicit CurrentBuilder(llvm::LLVMContext& context)
      : IRBuilder(context), previous_(std::exchange(current, this)) {}
  ~CurrentBuilder() { current = previous_; }

  static inline thread_local CurrentBuilder* current = nullptr;

 private:
  CurrentBuilder* previous_;
};

inline llvm::IRBuilder<>& builder() { return *CurrentBuilder::current; }

inline llvm::Type* llvm_type(ptx::Type type) {
  if (type == ptx::kF32) return builder().getFloatTy();
  if (type == ptx::kF64) return builder().getDoubleTy();
  return builder().getIntNTy(type.bits);
}

/// An empty block at the end of the current function.
inline llvm::BasicBlock* new_block() {
  return llvm::BasicBlock::Create(builder().getContext(), "",
                                  builder().GetInsertBlock()->getParent());
}

/// Goes on after a terminator, in a block that nothing reaches.
inline void start_dead_block() { builder().SetInsertPoint(new_block()); }

inline llvm::AllocaInst* new_alloca(llvm::Type* type, unsigned alignment) {
  llvm::BasicBlock& entry = builder().GetInsertBlock()->getParent()->getEntryBlock();
  return new llvm::AllocaInst(type, 0, nullptr, llvm::Align(alignment), "", entry.begin());
}

}  // namespace heddle::lift
