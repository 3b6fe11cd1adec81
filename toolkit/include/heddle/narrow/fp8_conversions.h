// The conversion functions of cuda_fp8.h.
#pragma once

#include "../../cuda_fp8.h"

namespace __heddle_narrow {

// Converts with saturation, as the constructors of the eight-bit types do.
template <class _Encoding>
struct Saturating {
  static __HEDDLE_NARROW__ float decode(unsigned code) { return _Encoding::decode(code); }
  static __HEDDLE_NARROW__ unsigned encode(double x, bool saturate = true) {
    return _Encoding::encode(x, cudaRoundNearest, saturate);
  }
};

typedef Saturating<Encoding<4, 3, false>> E4m3;
typedef Saturating<Encoding<5, 2>> E5m2;

// 2^(code - 127), or NaN for the last code. There is no sign and no zero.
struct E8m0 {
  static __HEDDLE_NARROW__ float decode(unsigned code) {
    return bit_cast<float>(code == 0xff ? 0x7fffffffu : code == 0 ? 1u << 22 : code << 23);
  }
  static __HEDDLE_NARROW__ unsigned encode(double x, bool saturate = true, bool upward = true) {
    const unsigned long long magnitude = bit_cast<unsigned long long>(x) << 1 >> 1;
    const int code = int(magnitude >> 52) - (1023 - 127) + (upward && magnitude << 12 != 0);
    return x != x ? 0xff : code < 0 ? 0 : code > 0xfe ? 0xff - saturate : code;
  }
};

}  // namespace __heddle_narrow

__HEDDLE_HOST_DEVICE__ __nv_fp8_storage_t __nv_cvt_double_to_fp8(
    double __x, __nv_saturation_t __saturation, __nv_fp8_interpretation_t __format) {
  const bool __saturate = __saturation == __NV_SATFINITE;
  return __nv_fp8_storage_t(__format == __NV_E4M3 ? __heddle_narrow::E4m3::encode(__x, __saturate)
                                                  : __heddle_narrow::E5m2::encode(__x, __saturate));
}

// The mode is cudaRoundZero or cudaRoundPosInf.
__HEDDLE_HOST_DEVICE__ __nv_fp8_storage_t __nv_cvt_double_to_e8m0(double __x,
                                                                  __nv_saturation_t __saturation,
                                                                  cudaRoundMode __mode) {
  return __nv_fp8_storage_t(__heddle_narrow::E8m0::encode(__x, __saturation == __NV_SATFINITE,
                                                          __mode == cudaRoundPosInf));
}

#define __HEDDLE_FROM_ONE(from, One, to_float, to, Option)                 \
  __HEDDLE_HOST_DEVICE__ __nv_fp8_storage_t __nv_cvt_##from##_to_##to(     \
      One __x, __nv_saturation_t __saturation, Option __option) {          \
    return __nv_cvt_double_to_##to(to_float(__x), __saturation, __option); \
  }
#define __HEDDLE_FROM_TWO(from, Two, to_floats, to, Option)                                   \
  __HEDDLE_HOST_DEVICE__ __nv_fp8x2_storage_t __nv_cvt_##from##_to_##to##x2(                  \
      Two __pair, __nv_saturation_t __saturation, Option __option) {                          \
    const auto __v = to_floats(__pair);                                                       \
    return __nv_fp8x2_storage_t(__nv_cvt_double_to_##to(__v.x, __saturation, __option) |      \
                                __nv_cvt_double_to_##to(__v.y, __saturation, __option) << 8); \
  }
__HEDDLE_FROM_ONE(float, float, , fp8, __nv_fp8_interpretation_t)
__HEDDLE_FROM_ONE(halfraw, __half_raw, __half2float, fp8, __nv_fp8_interpretation_t)
__HEDDLE_FROM_ONE(bfloat16raw, __nv_bfloat16_raw, __bfloat162float, fp8, __nv_fp8_interpretation_t)
__HEDDLE_FROM_TWO(double2, double2, , fp8, __nv_fp8_interpretation_t)
__HEDDLE_FROM_TWO(float2, float2, , fp8, __nv_fp8_interpretation_t)
__HEDDLE_FROM_TWO(halfraw2, __half2_raw, __half22float2, fp8, __nv_fp8_interpretation_t)
__HEDDLE_FROM_TWO(bfloat16raw2, __nv_bfloat162_raw, __bfloat1622float2, fp8,
                  __nv_fp8_interpretation_t)
__HEDDLE_FROM_ONE(float, float, , e8m0, cudaRoundMode)
__HEDDLE_FROM_ONE(bfloat16raw, __nv_bfloat16_raw, __bfloat162float, e8m0, cudaRoundMode)
__HEDDLE_FROM_TWO(double2, double2, , e8m0, cudaRoundMode)
__HEDDLE_FROM_TWO(float2, float2, , e8m0, cudaRoundMode)
__HEDDLE_FROM_TWO(bfloat162raw, __nv_bfloat162_raw, __bfloat1622float2, e8m0, cudaRoundMode)
#undef __HEDDLE_FROM_TWO
#undef __HEDDLE_FROM_ONE

__HEDDLE_HOST_DEVICE__ __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t __code,
                                                          __nv_fp8_interpretation_t __format) {
  return __float2half(__format == __NV_E4M3 ? __heddle_narrow::E4m3::decode(__code)
                                            : __heddle_narrow::E5m2::decode(__code));
}

__HEDDLE_HOST_DEVICE__ __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t __codes,
                                                              __nv_fp8_interpretation_t __format) {
  return {__nv_cvt_fp8_to_halfraw(__codes & 0xff, __format).x,
          __nv_cvt_fp8_to_halfraw(__codes >> 8, __format).x};
}

__HEDDLE_HOST_DEVICE__ __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t __code) {
  return __float2bfloat16(__heddle_narrow::E8m0::decode(__code));
}

__HEDDLE_HOST_DEVICE__ __nv_bfloat162_raw
__nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t __codes) {
  return {__nv_cvt_e8m0_to_bf16raw(__codes & 0xff).x, __nv_cvt_e8m0_to_bf16raw(__codes >> 8).x};
}
