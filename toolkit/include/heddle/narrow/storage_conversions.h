// The conversion functions of the formats under 16 bits. Each family writes two of them, from one
// double and to one half, and these macros derive the others.
#pragma once

#include "../../cuda_bf16.h"

// The functions that convert to `to` take two options, of the types First and Second.
#define __HEDDLE_CONVERT_ONE(from, From, to_float, Storage, to, First, Second)      \
  __HEDDLE_HOST_DEVICE__ Storage __nv_cvt_##from##_to_##to(From __x, First __first, \
                                                           Second __second) {       \
    return __nv_cvt_double_to_##to(to_float(__x), __first, __second);               \
  }
#define __HEDDLE_CONVERT_TWO(from, From, to_floats, Storage, to, First, Second)               \
  __HEDDLE_HOST_DEVICE__ Storage __nv_cvt_##from##_to_##to##x2(From __pair, First __first,    \
                                                               Second __second) {             \
    const auto __v = to_floats(__pair);                                                       \
    return Storage(__nv_cvt_double_to_##to(__v.x, __first, __second) |                        \
                   __nv_cvt_double_to_##to(__v.y, __first, __second) << 4 * sizeof(Storage)); \
  }

#define __HEDDLE_CONVERT_ALL(One, Two, to, ...)                                                \
  __HEDDLE_CONVERT_ONE(float, float, , One, to, __VA_ARGS__)                                   \
  __HEDDLE_CONVERT_ONE(halfraw, __half_raw, __half2float, One, to, __VA_ARGS__)                \
  __HEDDLE_CONVERT_ONE(bfloat16raw, __nv_bfloat16_raw, __bfloat162float, One, to, __VA_ARGS__) \
  __HEDDLE_CONVERT_TWO(double2, double2, , Two, to, __VA_ARGS__)                               \
  __HEDDLE_CONVERT_TWO(float2, float2, , Two, to, __VA_ARGS__)                                 \
  __HEDDLE_CONVERT_TWO(halfraw2, __half2_raw, __half22float2, Two, to, __VA_ARGS__)            \
  __HEDDLE_CONVERT_TWO(bfloat16raw2, __nv_bfloat162_raw, __bfloat1622float2, Two, to, __VA_ARGS__)

#define __HEDDLE_CONVERT_FAMILY(family, First, Second)                                        \
  __HEDDLE_CONVERT_ALL(__nv_##family##_storage_t, __nv_##family##x2_storage_t, family, First, \
                       Second)                                                                \
  __HEDDLE_HOST_DEVICE__ __half2_raw __nv_cvt_##family##x2_to_halfraw2(                       \
      __nv_##family##x2_storage_t __codes, __nv_##family##_interpretation_t __format) {       \
    const int __slot = 4 * sizeof __codes;                                                    \
    return {__nv_cvt_##family##_to_halfraw(__codes & ((1 << __slot) - 1), __format).x,        \
            __nv_cvt_##family##_to_halfraw(__codes >> __slot, __format).x};                   \
  }
