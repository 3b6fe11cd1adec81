// The interface that half and bfloat16 share. cuda_fp16.h and cuda_bf16.h include this, having set:
//   __HEDDLE_ONE, __HEDDLE_TWO          the names of the number's type and the pair's
//   __HEDDLE_ONE_RAW, __HEDDLE_TWO_RAW  their C structs
//   __HEDDLE_OTHER                      the number's type in the other family
//   __HEDDLE_FORMAT                     the class from arithmetic.h
//   __HEDDLE_WORD                       what the functions' names call the format
//   __HEDDLE_CONVERSIONS, __HEDDLE_ONE_OPERATORS, __HEDDLE_TWO_OPERATORS   1 or 0

#define __HEDDLE_JOIN_NOW(before, word, after) before##word##after
#define __HEDDLE_JOIN(before, word, after) __HEDDLE_JOIN_NOW(before, word, after)
// __HEDDLE_NAME(__float2, _rn) is __float2half_rn or __float2bfloat16_rn.
#define __HEDDLE_NAME(before, after) __HEDDLE_JOIN(before, __HEDDLE_WORD, after)

// The sections use each other's definitions in this order.
// clang-format off
#include "types.inc"
#include "conversions.inc"
#include "operations.inc"
#ifdef __HEDDLE_CUDA__
#include "device.inc"
#endif
// clang-format on

#undef __HEDDLE_NAME
#undef __HEDDLE_JOIN
#undef __HEDDLE_JOIN_NOW
#undef __HEDDLE_ONE
#undef __HEDDLE_TWO
#undef __HEDDLE_ONE_RAW
#undef __HEDDLE_TWO_RAW
#undef __HEDDLE_OTHER
#undef __HEDDLE_FORMAT
#undef __HEDDLE_WORD
#undef __HEDDLE_CONVERSIONS
#undef __HEDDLE_ONE_OPERATORS
#undef __HEDDLE_TWO_OPERATORS
