// Block barriers and memory fences. __syncthreads() itself is built into Clang.
#pragma once

#include "qualifiers.h"

__HEDDLE_DEVICE__ int __syncthreads_count(int __predicate) { return __nvvm_bar0_popc(__predicate); }
__HEDDLE_DEVICE__ int __syncthreads_and(int __predicate) { return __nvvm_bar0_and(__predicate); }
__HEDDLE_DEVICE__ int __syncthreads_or(int __predicate) { return __nvvm_bar0_or(__predicate); }

// Named barriers, which the threads of a warp may reach at different places.
__HEDDLE_DEVICE__ void __barrier_sync(unsigned __id) { __nvvm_barrier_sync(__id); }
__HEDDLE_DEVICE__ void __barrier_sync_count(unsigned __id, unsigned __threads) {
  __nvvm_barrier_sync_cnt(__id, __threads);
}

__HEDDLE_DEVICE__ void __threadfence_block() { __nvvm_membar_cta(); }
__HEDDLE_DEVICE__ void __threadfence() { __nvvm_membar_gl(); }
__HEDDLE_DEVICE__ void __threadfence_system() { __nvvm_membar_sys(); }

// For a launch that may start before the previous one in its stream has ended.
#if __CUDA_ARCH__ >= 900
__HEDDLE_DEVICE__ void cudaGridDependencySynchronize() {
  asm volatile("griddepcontrol.wait;" ::: "memory");
}
__HEDDLE_DEVICE__ void cudaTriggerProgrammaticLaunchCompletion() {
  asm volatile("griddepcontrol.launch_dependents;");
}
#else
__HEDDLE_DEVICE__ void cudaGridDependencySynchronize() {}
__HEDDLE_DEVICE__ void cudaTriggerProgrammaticLaunchCompletion() {}
#endif
