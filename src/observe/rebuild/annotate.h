// The annotations of lower_for_checking, in the order in which they are added.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include "ir/probe.h"

namespace llvm {
class Function;
class IRBuilderBase;
class Value;
}  // namespace llvm

namespace heddle::observe {

/// Calls `__heddle_annotate` with up to three integers.
llvm::Value* annotate(llvm::IRBuilderBase& builder, ir::Annotation annotation,
                      llvm::ArrayRef<llvm::Value*> operands = {});

/// Marks each `return` statement, which tells a thread that leaves early from one that skips a
/// barrier. Before: the function is as Clang emitted it.
void annotate_returns(llvm::Function& function);

enum class Indices {
  /// Only overruns that are certain, which SROA would delete.
  Constant,
  All,
};

/// Tests accesses to local arrays against their bounds, and turns an overrun to a spare element.
void annotate_local_bounds(llvm::Function& function, Indices indices);

/// Marks the subscripts of rows and of arrays in structs, except those that treat the first row as
/// all of them. Before: the function is as Clang emitted it.
void mark_inner_subscripts(llvm::Function& function);

/// Tests the marked subscripts that lead straight to an access.
void annotate_inner_bounds(llvm::Function& function);

/// Makes printing a value count as using it. It reaches printf through memory, like a copy.
void annotate_printed_values(llvm::Function& function);

/// Marks where a thread commits its cp.async copies or waits for them, which lifts to nothing.
void annotate_async_copies(llvm::Function& function);

/// Ties every other access to the pointer from which its address was computed. That also hides the
/// address from the back end, which therefore neither merges nor moves the access.
void annotate_anchors(llvm::Function& function);

}  // namespace heddle::observe
