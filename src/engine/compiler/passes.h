// The engine's passes over thread IR, in the order in which pipeline.cpp runs them.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "engine/kernel_abi.h"
#include "host/vector_unit.h"

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace heddle::engine {

/// Tells LLVM the ranges of thread and block indices, and the block's size as far as it is known.
void bound_indices(llvm::Module& module, const Dim3& block_size);

/// Inlines every call, callees first, and calls `simplify` on each function that then remains or
/// is about to be inlined. Three kinds of call stay: those of recursive functions, those of the
/// maths library's cold paths, and those that would make a function enormous.
void inline_calls(llvm::Module& module, llvm::function_ref<void(llvm::Function&)> simplify);

/// For a pure function that takes and gives scalars through pointers, as the lifter's do: moves its
/// body and its callers to one that passes them by value, and returns that. Gives null if it
/// cannot.
llvm::Function* call_by_value(llvm::Function& function);

/// PTX computes addresses as integers, which hides from LLVM what they point into. This turns them
/// back into pointers, through phis and selects. Gives whether it changed anything.
///
///   %i = ptrtoint %array; %j = add %i, %x; %p = inttoptr %j   =>   %p = getelementptr %array, %x
bool recover_pointers(llvm::Function& function);

/// Tells LLVM that accesses through parameters in different allocations do not overlap, as
/// `__restrict__` would have. Gives whether that may let an access leave a loop.
///
/// Before: recover_pointers.
bool separate_arrays(llvm::Function& kernel, const LaunchFacts& facts);

/// Traps before an access that a constant or a kernel parameter makes misaligned. Testing the
/// others would slow down correct kernels.
void check_alignment(llvm::Module& module, const LaunchFacts& facts);

/// Calls Builtin::CheckAddress before each access that might otherwise reach the host's memory.
///
/// After: an access is in the arena, in one of its guards, or in registered memory.
void check_addresses(llvm::Module& module, const LaunchFacts& facts);

/// Marks where the single-thread scheduler must switch threads, beyond the barriers and warp
/// operations:
///
///  - A loop that watches memory or the clock yields on its back edge, so spin locks make progress.
///  - A volatile access follows an ActiveMask, at which a warp's lanes wait for those that are
///    behind. So they run in lock-step, as the textbook warp reduction assumes.
///  - A loop with an ActiveMask has another on its back edge, so no lane gets an iteration ahead.
void interleave_threads(llvm::Module& module);

/// Makes recursion and dynamic allocas trap before they pass KernelContext::stack_limit. Gives
/// whether there are any.
bool check_stack(llvm::Module& module);

/// Expands FlushSubnormal and ReciprocalRoot, on floats and on vectors of them.
void lower_arithmetic(llvm::Module& module, const host::VectorUnit& unit);

/// Makes each access to shared memory one at an offset from Builtin::SharedWindow.
void lower_shared_memory(llvm::Module& module);

/// Turns each remaining builtin into a read of the KernelContext or a call of its service.
void lower_builtins(llvm::Module& module, const LaunchFacts& facts);

/// Extends each gather's indices again just before it. Instruction selection sees one basic block
/// at a time, and needs twice the instructions for indices that it takes to have 64 bits.
void sink_gather_indices(llvm::Function& function);

}  // namespace heddle::engine
