// Integer arithmetic on the halves or the bytes of a word, and the three-operand DPX functions.
#pragma once

#include "integer_math.h"

// Applies `expression` to each lane. It sees the lanes as the ints a, b and c.
#define __HEDDLE_EACH_LANE(Lane, x, y, z, expression)                                       \
  unsigned __result = 0;                                                                    \
  for (unsigned __shift = 0; __shift < 32; __shift += 8 * sizeof(Lane)) {                   \
    int __a = (Lane)(x >> __shift), __b = (Lane)(y >> __shift), __c = (Lane)(z >> __shift); \
    __result |= ((expression) & ((1u << 8 * sizeof(Lane)) - 1)) << __shift;                 \
  }                                                                                         \
  return __result;

#define __HEDDLE_UNARY(name, Lane, expression) \
  __HEDDLE_DEVICE__ unsigned name(unsigned __x) { __HEDDLE_EACH_LANE(Lane, __x, 0, 0, expression) }
#define __HEDDLE_BINARY(name, Lane, expression)                 \
  __HEDDLE_DEVICE__ unsigned name(unsigned __x, unsigned __y) { \
    __HEDDLE_EACH_LANE(Lane, __x, __y, 0, expression)           \
  }

// __vcmp gives all ones where the comparison holds, and __vset gives 1.
#define __HEDDLE_COMPARISON(suffix, Lane, op)                \
  __HEDDLE_BINARY(__vcmp##suffix, Lane, __a op __b ? -1 : 0) \
  __HEDDLE_BINARY(__vset##suffix, Lane, __a op __b ? 1 : 0)

// `sign` is the letter in the names, and `type` is the instruction's.
#define __HEDDLE_SIGNED_OR_UNSIGNED(sign, type, lanes, Lane, lowest, highest)         \
  __HEDDLE_BINARY(__vadd##sign##s##lanes, Lane, min(max(__a + __b, lowest), highest)) \
  __HEDDLE_BINARY(__vsub##sign##s##lanes, Lane, min(max(__a - __b, lowest), highest)) \
  __HEDDLE_BINARY(__vabsdiff##sign##lanes, Lane, abs(__a - __b))                      \
  __HEDDLE_BINARY(__vavg##sign##lanes, Lane, (__a + __b + (__a + __b >= 0)) >> 1)     \
  __HEDDLE_BINARY(__vmax##sign##lanes, Lane, max(__a, __b))                           \
  __HEDDLE_BINARY(__vmin##sign##lanes, Lane, min(__a, __b))                           \
  __HEDDLE_COMPARISON(ge##sign##lanes, Lane, >=)                                      \
  __HEDDLE_COMPARISON(gt##sign##lanes, Lane, >)                                       \
  __HEDDLE_COMPARISON(le##sign##lanes, Lane, <=)                                      \
  __HEDDLE_COMPARISON(lt##sign##lanes, Lane, <)                                       \
  __HEDDLE_DEVICE__ unsigned __vsad##sign##lanes(unsigned __x, unsigned __y) {        \
    unsigned __sum;                                                                   \
    asm("vabsdiff" #lanes type type type ".add %0, %1, %2, %3;"                       \
        : "=r"(__sum)                                                                 \
        : "r"(__x), "r"(__y), "r"(0));                                                \
    return __sum;                                                                     \
  }

#define __HEDDLE_PACKED(lanes, T, highest)                                       \
  __HEDDLE_UNARY(__vabs##lanes, signed T, abs(__a))                              \
  __HEDDLE_UNARY(__vabsss##lanes, signed T, min(abs(__a), highest))              \
  __HEDDLE_UNARY(__vneg##lanes, signed T, -__a)                                  \
  __HEDDLE_UNARY(__vnegss##lanes, signed T, min(-__a, highest))                  \
  __HEDDLE_BINARY(__vadd##lanes, unsigned T, __a + __b)                          \
  __HEDDLE_BINARY(__vsub##lanes, unsigned T, __a - __b)                          \
  __HEDDLE_BINARY(__vhaddu##lanes, unsigned T, (__a + __b) >> 1)                 \
  __HEDDLE_COMPARISON(eq##lanes, unsigned T, ==)                                 \
  __HEDDLE_COMPARISON(ne##lanes, unsigned T, !=)                                 \
  __HEDDLE_SIGNED_OR_UNSIGNED(s, ".s32", lanes, signed T, -highest - 1, highest) \
  __HEDDLE_SIGNED_OR_UNSIGNED(u, ".u32", lanes, unsigned T, 0, 2 * highest + 1)
__HEDDLE_PACKED(2, short, 0x7fff)
__HEDDLE_PACKED(4, char, 0x7f)

// A DPX function of three operands, for one 32-bit value or for two 16-bit lanes. The expression
// calls a lane's type Lane.
#define __HEDDLE_DPX_WORD(name, T, expression)         \
  __HEDDLE_HOST_DEVICE__ T name(T __a, T __b, T __c) { \
    typedef T Lane;                                    \
    return expression;                                 \
  }
#define __HEDDLE_DPX_PAIR(name, T, expression)                                     \
  __HEDDLE_HOST_DEVICE__ unsigned name(unsigned __x, unsigned __y, unsigned __z) { \
    typedef T Lane;                                                                \
    __HEDDLE_EACH_LANE(Lane, __x, __y, __z, expression)                            \
  }
#define __HEDDLE_DPX(name, expression)                        \
  __HEDDLE_DPX_WORD(name##_s32, int, expression)              \
  __HEDDLE_DPX_WORD(name##_u32, unsigned, expression)         \
  __HEDDLE_DPX_WORD(name##_s32_relu, int, max(expression, 0)) \
  __HEDDLE_DPX_PAIR(name##_s16x2, short, expression)          \
  __HEDDLE_DPX_PAIR(name##_u16x2, unsigned short, expression) \
  __HEDDLE_DPX_PAIR(name##_s16x2_relu, short, max(expression, 0))

// These also say whether the first operand was chosen.
#define __HEDDLE_DPX_CHOICE(pick, op, sign, Word, Half)                                        \
  __HEDDLE_HOST_DEVICE__ Word __vib##pick##_##sign##32(Word __a, Word __b, bool* __is_first) { \
    *__is_first = __a op __b;                                                                  \
    return pick(__a, __b);                                                                     \
  }                                                                                            \
  __HEDDLE_HOST_DEVICE__ unsigned __vib##pick##_##sign##16x2(                                  \
      unsigned __x, unsigned __y, bool* __is_high_first, bool* __is_low_first) {               \
    *__is_high_first = (Half)(__x >> 16) op(Half)(__y >> 16);                                  \
    *__is_low_first = (Half)__x op(Half) __y;                                                  \
    return __vi##pick##3_##sign##16x2(__x, __y, __y);                                          \
  }

#define __HEDDLE_DPX_FAMILY(pick, op)                                                   \
  __HEDDLE_DPX(__vi##pick##3, pick(pick(__a, __b), __c))                                \
  __HEDDLE_DPX(__viadd##pick, pick((Lane)((unsigned)__a + __b), __c))                   \
  __HEDDLE_DPX_CHOICE(pick, op, s, int, short)                                          \
  __HEDDLE_DPX_CHOICE(pick, op, u, unsigned, unsigned short)                            \
  __HEDDLE_HOST_DEVICE__ int __vi##pick##_s32_relu(int __a, int __b) {                  \
    return __vi##pick##3_s32_relu(__a, __b, __b);                                       \
  }                                                                                     \
  __HEDDLE_HOST_DEVICE__ unsigned __vi##pick##_s16x2_relu(unsigned __x, unsigned __y) { \
    return __vi##pick##3_s16x2_relu(__x, __y, __y);                                     \
  }
__HEDDLE_DPX_FAMILY(max, >=)
__HEDDLE_DPX_FAMILY(min, <=)

#undef __HEDDLE_DPX_FAMILY
#undef __HEDDLE_DPX_CHOICE
#undef __HEDDLE_DPX
#undef __HEDDLE_DPX_PAIR
#undef __HEDDLE_DPX_WORD
#undef __HEDDLE_PACKED
#undef __HEDDLE_SIGNED_OR_UNSIGNED
#undef __HEDDLE_COMPARISON
#undef __HEDDLE_BINARY
#undef __HEDDLE_UNARY
#undef __HEDDLE_EACH_LANE
