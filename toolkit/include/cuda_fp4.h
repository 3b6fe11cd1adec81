/* The storage format of four bits, two numbers to a byte: e2m1. */
#pragma once

/* Programs test these names to learn that the types are declared. */
#define __CUDA_FP4_H__
#define __CUDA_FP4_TYPES_EXIST__

#include "cuda_fp6.h"

typedef unsigned char __nv_fp4_storage_t;
typedef unsigned char __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp4x4_storage_t;

typedef enum __nv_fp4_interpretation_t { __NV_E2M1 } __nv_fp4_interpretation_t;

#ifdef __cplusplus

#include "heddle/narrow/storage_conversions.h"

namespace __heddle_narrow {
typedef Saturating<Encoding<2, 1, kOnlyNumbers>> E2m1;
}  // namespace __heddle_narrow

__HEDDLE_HOST_DEVICE__ __nv_fp4_storage_t __nv_cvt_double_to_fp4(double __x,
                                                                 __nv_fp4_interpretation_t,
                                                                 cudaRoundMode __mode) {
  return __heddle_narrow::E2m1::encode(__x, __mode);
}

__HEDDLE_HOST_DEVICE__ __half_raw __nv_cvt_fp4_to_halfraw(__nv_fp4_storage_t __code,
                                                          __nv_fp4_interpretation_t) {
  return __float2half(__heddle_narrow::E2m1::decode(__code));
}

__HEDDLE_CONVERT_FAMILY(fp4, __nv_fp4_interpretation_t, cudaRoundMode)

#define __HEDDLE_FAMILY(suffix) __nv_fp4##suffix
#define __HEDDLE_FORMATS(X) X(e2m1, E2m1)
#define __HEDDLE_SLOT 4
#ifdef __CUDA_NO_FP4_CONVERSIONS__
#define __HEDDLE_NO_CONSTRUCTORS
#endif
#ifdef __CUDA_NO_FP4_CONVERSION_OPERATORS__
#define __HEDDLE_NO_OPERATORS
#endif
#include "heddle/narrow/storage_types.inc"

#endif
