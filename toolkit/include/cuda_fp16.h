/* IEEE half precision: __half, and the pair __half2. */
#pragma once

/* Programs test these names to learn that the types are declared. */
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#include "vector_functions.h"
#include "vector_types.h"

typedef struct __align__(2) {
  unsigned short x;
} __half_raw;

typedef struct __align__(4) {
  unsigned short x, y;
} __half2_raw;

#ifdef __cplusplus

#include "heddle/narrow/arithmetic.h"

#define __HEDDLE_ONE __half
#define __HEDDLE_TWO __half2
#define __HEDDLE_ONE_RAW __half_raw
#define __HEDDLE_TWO_RAW __half2_raw
#define __HEDDLE_OTHER __nv_bfloat16
#define __HEDDLE_FORMAT __heddle_narrow::Half
#define __HEDDLE_WORD half
#ifdef __CUDA_NO_HALF_CONVERSIONS__
#define __HEDDLE_CONVERSIONS 0
#else
#define __HEDDLE_CONVERSIONS 1
#endif
#ifdef __CUDA_NO_HALF_OPERATORS__
#define __HEDDLE_ONE_OPERATORS 0
#else
#define __HEDDLE_ONE_OPERATORS 1
#endif
#ifdef __CUDA_NO_HALF2_OPERATORS__
#define __HEDDLE_TWO_OPERATORS 0
#else
#define __HEDDLE_TWO_OPERATORS 1
#endif

#include "heddle/narrow/family.inc"

typedef __half __nv_half;
typedef __half2 __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;
typedef __half nv_half;
typedef __half2 nv_half2;
#ifndef CUDA_NO_HALF
typedef __half half;
typedef __half2 half2;
#endif

#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)

#endif
