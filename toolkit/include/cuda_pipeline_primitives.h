// Asynchronous copies from global to shared memory, by one thread.
#pragma once

#include "cuda_runtime.h"

/// Copies `size` bytes, which is 4, 8 or 16 and is also the alignment; the last `zeros` become 0.
__HEDDLE_DEVICE__ void __pipeline_memcpy_async(void* __to, const void* __from, size_t __size,
                                               size_t __zeros = 0) {
#if __CUDA_ARCH__ >= 800
  auto* __shared_to = (__attribute__((address_space(3))) void*)__to;
  auto* __global_from = (const __attribute__((address_space(1))) void*)__from;
  int __copied = __size - __zeros;
  switch (__size) {
    case 4: return __nvvm_cp_async_ca_shared_global_4(__shared_to, __global_from, __copied);
    case 8: return __nvvm_cp_async_ca_shared_global_8(__shared_to, __global_from, __copied);
    case 16: return __nvvm_cp_async_cg_shared_global_16(__shared_to, __global_from, __copied);
    default: __trap();
  }
#else
  memcpy(__builtin_assume_aligned(__to, 4), __builtin_assume_aligned(__from, 4), __size - __zeros);
  memset(static_cast<char*>(__to) + __size - __zeros, 0, __zeros);
#endif
}

__HEDDLE_DEVICE__ void __pipeline_commit() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

/// Waits for all but the latest `pending` batches, or for more of them.
__HEDDLE_DEVICE__ void __pipeline_wait_prior(size_t __pending) {
#if __CUDA_ARCH__ >= 800
  switch (__pending) {
    case 0: asm volatile("cp.async.wait_group 0;" ::: "memory"); break;
    case 1: asm volatile("cp.async.wait_group 1;" ::: "memory"); break;
    case 2: asm volatile("cp.async.wait_group 2;" ::: "memory"); break;
    default: asm volatile("cp.async.wait_group 3;" ::: "memory");
  }
#endif
}
