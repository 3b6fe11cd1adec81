// Tests of generic addresses, and conversions to and from the addresses within each space.
#pragma once

#include <stddef.h>

#include "qualifiers.h"

#define __HEDDLE_ADDRESS_SPACE(name, predicate, builtin, number)                 \
  __HEDDLE_DEVICE__ unsigned predicate(const void* __p) { return builtin(__p); } \
  __HEDDLE_DEVICE__ size_t __cvta_generic_to_##name(const void* __p) {           \
    return (size_t)(const __attribute__((address_space(number))) void*)__p;      \
  }                                                                              \
  __HEDDLE_DEVICE__ void* __cvta_##name##_to_generic(size_t __address) {         \
    return (void*)(__attribute__((address_space(number))) void*)__address;       \
  }
__HEDDLE_ADDRESS_SPACE(global, __isGlobal, __nvvm_isspacep_global, 1)
__HEDDLE_ADDRESS_SPACE(shared, __isShared, __nvvm_isspacep_shared, 3)
__HEDDLE_ADDRESS_SPACE(constant, __isConstant, __nvvm_isspacep_const, 4)
__HEDDLE_ADDRESS_SPACE(local, __isLocal, __nvvm_isspacep_local, 5)
#undef __HEDDLE_ADDRESS_SPACE

// Heddle launches no clusters, so each block is a cluster of its own.
__HEDDLE_DEVICE__ unsigned __isCtaShared(const void* __p) { return __isShared(__p); }
__HEDDLE_DEVICE__ unsigned __isClusterShared(const void* __p) { return __isShared(__p); }

__HEDDLE_DEVICE__ unsigned __isGridConstant(const void* __p) {
  unsigned __result;
  asm("{ .reg .pred p; isspacep.param p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(__result) : "l"(__p));
  return __result;
}

// Older code for tensor cores calls this.
extern "C" __device__ inline unsigned __nvvm_get_smem_pointer(void* __p) {
  return __cvta_generic_to_shared(__p);
}
