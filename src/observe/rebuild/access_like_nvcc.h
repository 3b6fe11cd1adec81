// Passes with which LLVM keeps and drops the accesses that nvcc does. The rules come
// from an H100's counters for the kernels in tests/profile/counters.
#pragma once

namespace llvm {
class Function;
}

namespace heddle::observe {

/// Before optimization: nvcc loads again after any store that may overlap, whatever its type and
/// its value. It tells apart only the fields of one struct.
void weaken_aliasing(llvm::Function& function);

/// Before it too: makes each copy of a small aligned struct, such as uchar4, one access. Field by
/// field, LLVM would drop the stores that change nothing and sink the loads into branches.
void move_vectors_whole(llvm::Function& function);

// The arms of a branch share few accesses under nvcc. These two replace LLVM's own hoisting and
// sinking, and run after optimization.
//
//   if (c) out[i] = f(a[i]); else out[i] = g(a[i]);    one load, one store
//   if (c) out[i] = f(a[i]); else out[i] = g(b[i]);    two of each
//   if (c) low[i] = x;       else high[i] = x;         two stores

/// Moves up the loads that both arms begin with.
void hoist_common_loads(llvm::Function& function);

/// Joins the stores that both arms end with, unless an arm also loads by the store's index.
void sink_common_stores(llvm::Function& function);

}  // namespace heddle::observe
