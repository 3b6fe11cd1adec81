// min, max and abs of integers.
#pragma once

#include "qualifiers.h"

#define __HEDDLE_MIN_MAX(min_name, max_name, Result, A, B) \
  __HEDDLE_HOST_DEVICE__ Result min_name(A __a, B __b) {   \
    return (Result)__a < (Result)__b ? __a : __b;          \
  }                                                        \
  __HEDDLE_HOST_DEVICE__ Result max_name(A __a, B __b) {   \
    return (Result)__a > (Result)__b ? __a : __b;          \
  }

// Operands of mixed signedness compare as unsigned.
#define __HEDDLE_MIN_MAX_OVERLOADS(T)                            \
  __HEDDLE_MIN_MAX(min, max, T, T, T)                            \
  __HEDDLE_MIN_MAX(min, max, unsigned T, unsigned T, unsigned T) \
  __HEDDLE_MIN_MAX(min, max, unsigned T, T, unsigned T)          \
  __HEDDLE_MIN_MAX(min, max, unsigned T, unsigned T, T)

__HEDDLE_MIN_MAX_OVERLOADS(int)
__HEDDLE_MIN_MAX_OVERLOADS(long)
__HEDDLE_MIN_MAX_OVERLOADS(long long)
__HEDDLE_MIN_MAX(umin, umax, unsigned, unsigned, unsigned)
__HEDDLE_MIN_MAX(llmin, llmax, long long, long long, long long)
__HEDDLE_MIN_MAX(ullmin, ullmax, unsigned long long, unsigned long long, unsigned long long)

#undef __HEDDLE_MIN_MAX_OVERLOADS
#undef __HEDDLE_MIN_MAX

// As on a GPU, the most negative value is its own magnitude.
__HEDDLE_DEVICE__ int abs(int __a) { return __builtin_elementwise_abs(__a); }
__HEDDLE_DEVICE__ long abs(long __a) { return __builtin_elementwise_abs(__a); }
__HEDDLE_DEVICE__ long long abs(long long __a) { return __builtin_elementwise_abs(__a); }
__HEDDLE_DEVICE__ long labs(long __a) { return abs(__a); }
__HEDDLE_DEVICE__ long long llabs(long long __a) { return abs(__a); }

namespace std {
using ::abs;
using ::labs;
using ::llabs;
}  // namespace std
