/* The upper half of a float: __nv_bfloat16, and the pair __nv_bfloat162. */
#pragma once

/* Programs test these names to learn that the types are declared. */
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#include "cuda_fp16.h"

typedef struct __align__(2) {
  unsigned short x;
} __nv_bfloat16_raw;

typedef struct __align__(4) {
  unsigned short x, y;
} __nv_bfloat162_raw;

#ifdef __cplusplus

#include "heddle/narrow/arithmetic.h"

#define __HEDDLE_ONE __nv_bfloat16
#define __HEDDLE_TWO __nv_bfloat162
#define __HEDDLE_ONE_RAW __nv_bfloat16_raw
#define __HEDDLE_TWO_RAW __nv_bfloat162_raw
#define __HEDDLE_OTHER __half
#define __HEDDLE_FORMAT __heddle_narrow::Bfloat16
#define __HEDDLE_WORD bfloat16
#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __HEDDLE_CONVERSIONS 0
#else
#define __HEDDLE_CONVERSIONS 1
#endif
#ifdef __CUDA_NO_BFLOAT16_OPERATORS__
#define __HEDDLE_ONE_OPERATORS 0
#else
#define __HEDDLE_ONE_OPERATORS 1
#endif
#ifdef __CUDA_NO_BFLOAT162_OPERATORS__
#define __HEDDLE_TWO_OPERATORS 0
#else
#define __HEDDLE_TWO_OPERATORS 1
#endif

#include "heddle/narrow/family.inc"

#ifndef __CUDA_NO_HALF_CONVERSIONS__
__HEDDLE_NARROW__ __half::__half(__nv_bfloat16 other) : __half(__bfloat162float(other)) {}
#endif
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
__HEDDLE_NARROW__ __nv_bfloat16::__nv_bfloat16(__half other) : __nv_bfloat16(__half2float(other)) {}
#endif

#ifndef CUDA_NO_BFLOAT16
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
#endif

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)

#endif
