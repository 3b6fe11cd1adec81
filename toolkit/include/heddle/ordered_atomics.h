// The __nv_atomic functions, which take a memory order and a scope. Each is the relaxed operation
// between the fences that its order needs.
#pragma once

#include "atomics.h"
#include "synchronization.h"

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

#define __HEDDLE_ORDER_AND_SCOPE int __order, int __scope = __NV_THREAD_SCOPE_SYSTEM

__HEDDLE_DEVICE__ void __nv_atomic_thread_fence(__HEDDLE_ORDER_AND_SCOPE) {
  if (__order == __NV_ATOMIC_RELAXED) return;
  if (__scope <= __NV_THREAD_SCOPE_BLOCK) return __threadfence_block();
  __scope == __NV_THREAD_SCOPE_SYSTEM ? __threadfence_system() : __threadfence();
}

namespace __heddle {

struct OrderedAccess {
  __device__ __forceinline__ OrderedAccess(int __order, int __scope)
      : order(__order), scope(__scope) {
    if (order >= __NV_ATOMIC_RELEASE) __nv_atomic_thread_fence(order, scope);
  }
  __device__ __forceinline__ ~OrderedAccess() {
    if (order != __NV_ATOMIC_RELEASE) __nv_atomic_thread_fence(order, scope);
  }
  int order;
  int scope;
};

/// The type for which the older functions do the same. `Value` keeps an operand from deduction.
template <class T>
struct AtomicOperand {
  typedef T Value, Type;
};
template <>
struct AtomicOperand<unsigned long> {
  typedef unsigned long Value;
  typedef unsigned long long Type;
};

template <class T>
__HEDDLE_DEVICE__ typename AtomicOperand<T>::Type* atomic_address(T* __address) {
  return reinterpret_cast<typename AtomicOperand<T>::Type*>(__address);
}

}  // namespace __heddle

#define __HEDDLE_OPERAND typename __heddle::AtomicOperand<T>::Value

#define __HEDDLE_ORDERED(name, function, operand)                                              \
  template <class T>                                                                           \
  __HEDDLE_DEVICE__ T name(T* __address, __HEDDLE_OPERAND __value, __HEDDLE_ORDER_AND_SCOPE) { \
    __heddle::OrderedAccess __access(__order, __scope);                                        \
    auto* __p = __heddle::atomic_address(__address);                                           \
    return __scope == __NV_THREAD_SCOPE_SYSTEM ? function##_system(__p, operand)               \
                                               : function(__p, operand);                       \
  }
#define __HEDDLE_ORDERED_UPDATE(name, function, operand)                            \
  __HEDDLE_ORDERED(__nv_atomic_fetch_##name, function, operand)                     \
  template <class T>                                                                \
  __HEDDLE_DEVICE__ void __nv_atomic_##name(T* __address, __HEDDLE_OPERAND __value, \
                                            __HEDDLE_ORDER_AND_SCOPE) {             \
    __nv_atomic_fetch_##name(__address, __value, __order, __scope);                 \
  }
__HEDDLE_ORDERED(__nv_atomic_exchange_n, atomicExch, __value)
__HEDDLE_ORDERED_UPDATE(add, atomicAdd, __value)
__HEDDLE_ORDERED_UPDATE(sub, atomicAdd, -__value)
__HEDDLE_ORDERED_UPDATE(and, atomicAnd, __value)
__HEDDLE_ORDERED_UPDATE(or, atomicOr, __value)
__HEDDLE_ORDERED_UPDATE(xor, atomicXor, __value)
__HEDDLE_ORDERED_UPDATE(min, atomicMin, __value)
__HEDDLE_ORDERED_UPDATE(max, atomicMax, __value)

template <class T>
__HEDDLE_DEVICE__ T __nv_atomic_load_n(const T* __address, __HEDDLE_ORDER_AND_SCOPE) {
  __heddle::OrderedAccess __access(__order, __scope);
  return *static_cast<const volatile T*>(__address);
}

template <class T>
__HEDDLE_DEVICE__ void __nv_atomic_store_n(T* __address, __HEDDLE_OPERAND __value,
                                           __HEDDLE_ORDER_AND_SCOPE) {
  __heddle::OrderedAccess __access(__order, __scope);
  *static_cast<volatile T*>(__address) = __value;
}

template <class T>
__HEDDLE_DEVICE__ bool __nv_atomic_compare_exchange_n(T* __address, T* __expected,
                                                      __HEDDLE_OPERAND __value, bool /*weak*/,
                                                      int __success_order,
                                                      __HEDDLE_ORDER_AND_SCOPE) {
  __heddle::OrderedAccess __access(
      __success_order | __order ? __NV_ATOMIC_SEQ_CST : __NV_ATOMIC_RELAXED, __scope);
  T __wanted = *__expected;
  *__expected = atomicCAS_system(__heddle::atomic_address(__address), __wanted, __value);
  return *__expected == __wanted;
}

// The same, with operands and results in memory.
template <class T>
__HEDDLE_DEVICE__ void __nv_atomic_load(const T* __address, T* __result, __HEDDLE_ORDER_AND_SCOPE) {
  *__result = __nv_atomic_load_n(__address, __order, __scope);
}
template <class T>
__HEDDLE_DEVICE__ void __nv_atomic_store(T* __address, const T* __value, __HEDDLE_ORDER_AND_SCOPE) {
  __nv_atomic_store_n(__address, *__value, __order, __scope);
}
template <class T>
__HEDDLE_DEVICE__ void __nv_atomic_exchange(T* __address, const T* __value, T* __result,
                                            __HEDDLE_ORDER_AND_SCOPE) {
  *__result = __nv_atomic_exchange_n(__address, *__value, __order, __scope);
}
template <class T>
__HEDDLE_DEVICE__ bool __nv_atomic_compare_exchange(T* __address, T* __expected, const T* __value,
                                                    bool __weak, int __success_order,
                                                    __HEDDLE_ORDER_AND_SCOPE) {
  return __nv_atomic_compare_exchange_n(__address, __expected, *__value, __weak, __success_order,
                                        __order, __scope);
}

#undef __HEDDLE_ORDERED_UPDATE
#undef __HEDDLE_ORDERED
#undef __HEDDLE_OPERAND
#undef __HEDDLE_ORDER_AND_SCOPE
