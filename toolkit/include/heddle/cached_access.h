// Loads and stores of global memory that say how to use the caches, for any plain type.
#pragma once

#include "qualifiers.h"

namespace __heddle {

typedef unsigned __attribute__((ext_vector_type(2))) Words2;
typedef unsigned __attribute__((ext_vector_type(4))) Words4;

/// The unit in which one instruction moves data that is aligned to `Alignment`.
template <unsigned Alignment, bool IsClass>
struct AccessUnit {
  typedef Words4 Type;
};
template <bool IsClass>
struct AccessUnit<1, IsClass> {
  typedef unsigned char Type;
};
template <bool IsClass>
struct AccessUnit<2, IsClass> {
  typedef unsigned short Type;
};
template <bool IsClass>
struct AccessUnit<4, IsClass> {
  typedef unsigned Type;
};
template <>
struct AccessUnit<8, false> {
  typedef unsigned long long Type;
};
template <>
struct AccessUnit<8, true> {
  typedef Words2 Type;
};

template <class T>
struct AccessUnits {
  typedef T Value;
  typedef typename AccessUnit<alignof(T), __is_class(T)>::Type Unit;
  static constexpr unsigned kCount = sizeof(T) / sizeof(Unit);
  Unit units[kCount];
};

template <class Policy, class T>
__HEDDLE_DEVICE__ T load_with(const T* __address) {
  typedef AccessUnits<T> Units;
  Units __loaded;
#pragma unroll
  for (unsigned __i = 0; __i < Units::kCount; ++__i) {
    __loaded.units[__i] =
        Policy::load(reinterpret_cast<const typename Units::Unit*>(__address) + __i);
  }
  return __builtin_bit_cast(T, __loaded);
}

template <class Policy, class T>
__HEDDLE_DEVICE__ void store_with(T* __address, T __value) {
  typedef AccessUnits<T> Units;
  Units __stored = __builtin_bit_cast(Units, __value);
#pragma unroll
  for (unsigned __i = 0; __i < Units::kCount; ++__i) {
    Policy::store(reinterpret_cast<typename Units::Unit*>(__address) + __i, __stored.units[__i]);
  }
}

struct ReadOnlyLoad {
  __HEDDLE_DEVICE__ unsigned char load(const unsigned char* __p) { return __nvvm_ldg_uc(__p); }
  __HEDDLE_DEVICE__ unsigned short load(const unsigned short* __p) { return __nvvm_ldg_us(__p); }
  __HEDDLE_DEVICE__ unsigned load(const unsigned* __p) { return __nvvm_ldg_ui(__p); }
  __HEDDLE_DEVICE__ unsigned long long load(const unsigned long long* __p) {
    return __nvvm_ldg_ull(__p);
  }
  __HEDDLE_DEVICE__ Words2 load(const Words2* __p) { return __nvvm_ldg_ui2(__p); }
  __HEDDLE_DEVICE__ Words4 load(const Words4* __p) { return __nvvm_ldg_ui4(__p); }
};

}  // namespace __heddle

template <class T, class = typename __heddle::AccessUnits<T>::Unit>
__HEDDLE_DEVICE__ T __ldg(const T* __address) {
  return __heddle::load_with<__heddle::ReadOnlyLoad>(__address);
}

#define __HEDDLE_LOAD_UNIT(Unit, Register, instruction, ...)       \
  __HEDDLE_DEVICE__ Unit load(const Unit* __p) {                   \
    Register __v;                                                  \
    asm volatile(instruction : __VA_ARGS__ : "l"(__p) : "memory"); \
    return __v;                                                    \
  }

#define __HEDDLE_LOAD(hint)                                                                       \
  namespace __heddle {                                                                            \
  struct Load_##hint {                                                                            \
    __HEDDLE_LOAD_UNIT(unsigned char, unsigned, "ld.global." #hint ".u8 %0, [%1];", "=r"(__v))    \
    __HEDDLE_LOAD_UNIT(unsigned short, unsigned short, "ld.global." #hint ".u16 %0, [%1];",       \
                       "=h"(__v))                                                                 \
    __HEDDLE_LOAD_UNIT(unsigned, unsigned, "ld.global." #hint ".u32 %0, [%1];", "=r"(__v))        \
    __HEDDLE_LOAD_UNIT(unsigned long long, unsigned long long,                                    \
                       "ld.global." #hint ".u64 %0, [%1];", "=l"(__v))                            \
    __HEDDLE_LOAD_UNIT(Words2, Words2, "ld.global." #hint ".v2.u32 {%0, %1}, [%2];", "=r"(__v.x), \
                       "=r"(__v.y))                                                               \
    __HEDDLE_LOAD_UNIT(Words4, Words4, "ld.global." #hint ".v4.u32 {%0, %1, %2, %3}, [%4];",      \
                       "=r"(__v.x), "=r"(__v.y), "=r"(__v.z), "=r"(__v.w))                        \
  };                                                                                              \
  }                                                                                               \
  template <class T>                                                                              \
  __HEDDLE_DEVICE__ T __ld##hint(const T* __address) {                                            \
    return __heddle::load_with<__heddle::Load_##hint>(__address);                                 \
  }

#define __HEDDLE_STORE_UNIT(Unit, instruction, ...)              \
  __HEDDLE_DEVICE__ void store(Unit* __p, Unit __v) {            \
    asm volatile(instruction::"l"(__p), __VA_ARGS__ : "memory"); \
  }

#define __HEDDLE_STORE(hint)                                                                      \
  namespace __heddle {                                                                            \
  struct Store_##hint {                                                                           \
    __HEDDLE_STORE_UNIT(unsigned char, "st.global." #hint ".u8 [%0], %1;", "r"(unsigned(__v)))    \
    __HEDDLE_STORE_UNIT(unsigned short, "st.global." #hint ".u16 [%0], %1;", "h"(__v))            \
    __HEDDLE_STORE_UNIT(unsigned, "st.global." #hint ".u32 [%0], %1;", "r"(__v))                  \
    __HEDDLE_STORE_UNIT(unsigned long long, "st.global." #hint ".u64 [%0], %1;", "l"(__v))        \
    __HEDDLE_STORE_UNIT(Words2, "st.global." #hint ".v2.u32 [%0], {%1, %2};", "r"(__v.x),         \
                        "r"(__v.y))                                                               \
    __HEDDLE_STORE_UNIT(Words4, "st.global." #hint ".v4.u32 [%0], {%1, %2, %3, %4};", "r"(__v.x), \
                        "r"(__v.y), "r"(__v.z), "r"(__v.w))                                       \
  };                                                                                              \
  }                                                                                               \
  template <class T>                                                                              \
  __HEDDLE_DEVICE__ void __st##hint(T* __address,                                                 \
                                    typename __heddle::AccessUnits<T>::Value __value) {           \
    __heddle::store_with<__heddle::Store_##hint>(__address, __value);                             \
  }

__HEDDLE_LOAD(ca)
__HEDDLE_LOAD(cg)
__HEDDLE_LOAD(cs)
__HEDDLE_LOAD(lu)
__HEDDLE_LOAD(cv)
__HEDDLE_STORE(wb)
__HEDDLE_STORE(cg)
__HEDDLE_STORE(cs)
__HEDDLE_STORE(wt)

#undef __HEDDLE_STORE
#undef __HEDDLE_STORE_UNIT
#undef __HEDDLE_LOAD
#undef __HEDDLE_LOAD_UNIT

// What libcu++'s annotated pointers rest on. The property is only a hint to the L2 cache.
__HEDDLE_DEVICE__ void* __nv_associate_access_property(const void* __address, unsigned long long) {
  return const_cast<void*>(__address);
}
