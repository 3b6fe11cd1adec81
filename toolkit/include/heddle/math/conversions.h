// Casts between bit patterns, and conversions in each rounding mode.
#pragma once

#include "../qualifiers.h"

#define __HEDDLE_BIT_CAST(To, name, From) \
  __HEDDLE_DEVICE__ To name(From __x) { return __builtin_bit_cast(To, __x); }
__HEDDLE_BIT_CAST(int, __float_as_int, float)
__HEDDLE_BIT_CAST(unsigned, __float_as_uint, float)
__HEDDLE_BIT_CAST(float, __int_as_float, int)
__HEDDLE_BIT_CAST(float, __uint_as_float, unsigned)
__HEDDLE_BIT_CAST(long long, __double_as_longlong, double)
__HEDDLE_BIT_CAST(double, __longlong_as_double, long long)
#undef __HEDDLE_BIT_CAST

__HEDDLE_DEVICE__ int __double2hiint(double __x) { return int(__double_as_longlong(__x) >> 32); }
__HEDDLE_DEVICE__ int __double2loint(double __x) { return int(__double_as_longlong(__x)); }
__HEDDLE_DEVICE__ double __hiloint2double(int __high, int __low) {
  return __builtin_bit_cast(double, (unsigned long long)__high << 32 | unsigned(__low));
}

// Each is one cvt instruction, which saturates and has a result for NaN.
#define __HEDDLE_CONVERSION(To, name, From, builtin)                              \
  __HEDDLE_DEVICE__ To name##_rn(From __x) { return __nvvm_##builtin##_rn(__x); } \
  __HEDDLE_DEVICE__ To name##_rz(From __x) { return __nvvm_##builtin##_rz(__x); } \
  __HEDDLE_DEVICE__ To name##_ru(From __x) { return __nvvm_##builtin##_rp(__x); } \
  __HEDDLE_DEVICE__ To name##_rd(From __x) { return __nvvm_##builtin##_rm(__x); }
__HEDDLE_CONVERSION(int, __float2int, float, f2i)
__HEDDLE_CONVERSION(unsigned, __float2uint, float, f2ui)
__HEDDLE_CONVERSION(long long, __float2ll, float, f2ll)
__HEDDLE_CONVERSION(unsigned long long, __float2ull, float, f2ull)
__HEDDLE_CONVERSION(int, __double2int, double, d2i)
__HEDDLE_CONVERSION(unsigned, __double2uint, double, d2ui)
__HEDDLE_CONVERSION(long long, __double2ll, double, d2ll)
__HEDDLE_CONVERSION(unsigned long long, __double2ull, double, d2ull)
__HEDDLE_CONVERSION(float, __double2float, double, d2f)
__HEDDLE_CONVERSION(float, __int2float, int, i2f)
__HEDDLE_CONVERSION(float, __uint2float, unsigned, ui2f)
__HEDDLE_CONVERSION(float, __ll2float, long long, ll2f)
__HEDDLE_CONVERSION(float, __ull2float, unsigned long long, ull2f)
__HEDDLE_CONVERSION(double, __ll2double, long long, ll2d)
__HEDDLE_CONVERSION(double, __ull2double, unsigned long long, ull2d)
#undef __HEDDLE_CONVERSION

__HEDDLE_DEVICE__ double __int2double_rn(int __x) { return __x; }
__HEDDLE_DEVICE__ double __uint2double_rn(unsigned __x) { return __x; }
