/* The storage formats of six bits, each number in a byte: e2m3 and e3m2. */
#pragma once

/* Programs test these names to learn that the types are declared. */
#define __CUDA_FP6_H__
#define __CUDA_FP6_TYPES_EXIST__

#include "cuda_fp8.h"

typedef unsigned char __nv_fp6_storage_t;
typedef unsigned short __nv_fp6x2_storage_t;
typedef unsigned __nv_fp6x4_storage_t;

typedef enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 } __nv_fp6_interpretation_t;

#ifdef __cplusplus

#include "heddle/narrow/storage_conversions.h"

namespace __heddle_narrow {
typedef Saturating<Encoding<2, 3, kOnlyNumbers>> E2m3;
typedef Saturating<Encoding<3, 2, kOnlyNumbers>> E3m2;
}  // namespace __heddle_narrow

__HEDDLE_HOST_DEVICE__ __nv_fp6_storage_t __nv_cvt_double_to_fp6(double __x,
                                                                 __nv_fp6_interpretation_t __format,
                                                                 cudaRoundMode __mode) {
  return __format == __NV_E2M3 ? __heddle_narrow::E2m3::encode(__x, __mode)
                               : __heddle_narrow::E3m2::encode(__x, __mode);
}

__HEDDLE_HOST_DEVICE__ __half_raw __nv_cvt_fp6_to_halfraw(__nv_fp6_storage_t __code,
                                                          __nv_fp6_interpretation_t __format) {
  return __float2half(__format == __NV_E2M3 ? __heddle_narrow::E2m3::decode(__code)
                                            : __heddle_narrow::E3m2::decode(__code));
}

__HEDDLE_CONVERT_FAMILY(fp6, __nv_fp6_interpretation_t, cudaRoundMode)

#define __HEDDLE_FAMILY(suffix) __nv_fp6##suffix
#define __HEDDLE_FORMATS(X) X(e2m3, E2m3) X(e3m2, E3m2)
#define __HEDDLE_SLOT 8
#ifdef __CUDA_NO_FP6_CONVERSIONS__
#define __HEDDLE_NO_CONSTRUCTORS
#endif
#ifdef __CUDA_NO_FP6_CONVERSION_OPERATORS__
#define __HEDDLE_NO_OPERATORS
#endif
#include "heddle/narrow/storage_types.inc"

#endif
