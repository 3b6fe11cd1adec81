/* Eight-bit storage formats: e4m3, e5m2 and the bare exponent e8m0, singly and in twos and fours.
 */
#pragma once

/* Programs test these names to learn that the types are declared. */
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

#include "cuda_bf16.h"
#include "cuda_fp16.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;

typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus
#include "heddle/narrow/fp8_conversions.h"
#include "heddle/narrow/fp8_types.h"
#endif
