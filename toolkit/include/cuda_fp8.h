/* The storage formats of eight bits: e4m3, e5m2 and the bare exponent e8m0. */
#pragma once

/* Programs test these names to learn that the types are declared. */
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

#include "cuda_bf16.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;

typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus

#include "heddle/narrow/storage_conversions.h"

namespace __heddle_narrow {

typedef Saturating<Encoding<4, 3, kOneNan>> E4m3;
typedef Saturating<Encoding<5, 2>> E5m2;

// 2^(code - 127), or NaN for the last code. There is no sign and no zero.
struct E8m0 {
  static __HEDDLE_NARROW__ float decode(unsigned code) {
    return bit_cast<float>(code == 0xff ? 0x7fffffffu : code == 0 ? 1u << 22 : code << 23);
  }
  // Rounds up or toward zero.
  static __HEDDLE_NARROW__ unsigned encode(double x, cudaRoundMode mode = cudaRoundPosInf,
                                           bool saturate = true) {
    const unsigned long long magnitude = bit_cast<unsigned long long>(x) << 1 >> 1;
    const bool up = mode == cudaRoundPosInf && magnitude << 12 != 0;
    const int code = int(magnitude >> 52) - (1023 - 127) + up;
    return x != x ? 0xff : code < 0 ? 0 : code > 0xfe ? 0xff - saturate : code;
  }
};

}  // namespace __heddle_narrow

__HEDDLE_HOST_DEVICE__ __nv_fp8_storage_t __nv_cvt_double_to_fp8(
    double __x, __nv_saturation_t __saturation, __nv_fp8_interpretation_t __format) {
  const bool __saturate = __saturation == __NV_SATFINITE;
  return __format == __NV_E4M3 ? __heddle_narrow::E4m3::encode(__x, cudaRoundNearest, __saturate)
                               : __heddle_narrow::E5m2::encode(__x, cudaRoundNearest, __saturate);
}

__HEDDLE_HOST_DEVICE__ __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t __code,
                                                          __nv_fp8_interpretation_t __format) {
  return __float2half(__format == __NV_E4M3 ? __heddle_narrow::E4m3::decode(__code)
                                            : __heddle_narrow::E5m2::decode(__code));
}

__HEDDLE_CONVERT_FAMILY(fp8, __nv_saturation_t, __nv_fp8_interpretation_t)

__HEDDLE_HOST_DEVICE__ __nv_fp8_storage_t __nv_cvt_double_to_e8m0(double __x,
                                                                  __nv_saturation_t __saturation,
                                                                  cudaRoundMode __mode) {
  return __heddle_narrow::E8m0::encode(__x, __mode, __saturation == __NV_SATFINITE);
}

__HEDDLE_CONVERT_ALL(__nv_fp8_storage_t, __nv_fp8x2_storage_t, e8m0, __nv_saturation_t,
                     cudaRoundMode)
__HEDDLE_CONVERT_TWO(bfloat162raw, __nv_bfloat162_raw, __bfloat1622float2, __nv_fp8x2_storage_t,
                     e8m0, __nv_saturation_t, cudaRoundMode)

__HEDDLE_HOST_DEVICE__ __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t __code) {
  return __float2bfloat16(__heddle_narrow::E8m0::decode(__code));
}

__HEDDLE_HOST_DEVICE__ __nv_bfloat162_raw
__nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t __codes) {
  return {__nv_cvt_e8m0_to_bf16raw(__codes & 0xff).x, __nv_cvt_e8m0_to_bf16raw(__codes >> 8).x};
}

#define __HEDDLE_FAMILY(suffix) __nv_fp8##suffix
#define __HEDDLE_FORMATS(X) X(e4m3, E4m3) X(e5m2, E5m2) X(e8m0, E8m0)
#define __HEDDLE_SLOT 8
#ifdef __CUDA_NO_FP8_CONVERSIONS__
#define __HEDDLE_NO_CONSTRUCTORS
#endif
#ifdef __CUDA_NO_FP8_CONVERSION_OPERATORS__
#define __HEDDLE_NO_OPERATORS
#endif
#include "heddle/narrow/storage_types.inc"

#endif
