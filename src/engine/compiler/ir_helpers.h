// What several of the engine's passes need.
#pragma once

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "engine/kernel_abi.h"
#include "ir/builtins.h"

namespace heddle::engine {

/// A copy of the list, so that the caller may change the function.
template <class Kind = llvm::Instruction>
llvm::SmallVector<Kind*> instructions_of(llvm::Function& function) {
  llvm::SmallVector<Kind*> found;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (auto* match = llvm::dyn_cast<Kind>(&instruction)) found.push_back(match);
  }
  return found;
}

struct CallOrder {
  /// The defined functions. Each comes after those that it calls, unless they call it too.
  llvm::SmallVector<llvm::Function*> callees_first;
  llvm::SmallPtrSet<llvm::Function*, 4> recursive;
};

CallOrder order_calls(llvm::Module& module);

/// The operands through which `instruction` touches memory. They may be vectors of pointers.
llvm::SmallVector<llvm::Use*, 2> address_operands(llvm::Instruction& instruction);

/// Where among the kernel's parameters `value` is read from, if it is.
std::optional<uint64_t> parameter_offset(llvm::Value& value, const llvm::DataLayout& layout);

bool is_arena_parameter(llvm::Value& value, const llvm::DataLayout& layout,
                        const LaunchFacts& facts);

/// Reads the field at `offset` of the current function's KernelContext.
llvm::Value* load_from_context(llvm::IRBuilderBase& builder, llvm::Type* type, size_t offset);

/// Adds a block that runs only if `condition` is true, which is unlikely, and moves `builder`
/// there.
void branch_rarely(llvm::IRBuilderBase& builder, llvm::Value* condition, bool returns);

void trap_if(llvm::IRBuilderBase& builder, llvm::Value* condition, ir::TrapReason reason);

}  // namespace heddle::engine
