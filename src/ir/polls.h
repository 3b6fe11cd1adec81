// The instructions with which a thread can wait for others. Both of the engine's paths must agree.
#pragma once

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Instructions.h>

#include "ir/builtins.h"

namespace heddle::ir {

/// No other thread can see a local variable, volatile or not.
inline bool is_volatile_access(const llvm::Instruction& instruction) {
  const llvm::Value* pointer = getLoadStorePointerOperand(&instruction);
  return pointer != nullptr && instruction.isVolatile() &&
         !llvm::isa<llvm::AllocaInst>(getUnderlyingObject(pointer));
}

/// Whether the result may change while this thread does nothing.
inline bool is_poll(const llvm::Instruction& instruction) {
  return !instruction.use_empty() && (instruction.isAtomic() || is_volatile_access(instruction) ||
                                      is_call_of(instruction, Builtin::Nanoseconds));
}

}  // namespace heddle::ir
