// The basic operations of half and bfloat16, on their bit patterns. Each is an instruction where
// the target has one. Elsewhere it goes through a wider format, with the same result.
#pragma once

#include "encoding.h"

#ifdef __CUDA_ARCH__
#define __HEDDLE_NARROW_ARCH __CUDA_ARCH__
#else
#define __HEDDLE_NARROW_ARCH 0
#endif

namespace __heddle_narrow {

typedef unsigned short Code;
typedef unsigned CodePair;  // The first number is in the low half.

__HEDDLE_NARROW__ CodePair pack(Code low, Code high) { return low | CodePair(high) << 16; }

// The comparisons, by their names in PTX. Those that end in u also hold if either side is NaN.
__HEDDLE_NARROW__ bool eq(float x, float y) { return x == y; }
__HEDDLE_NARROW__ bool ne(float x, float y) { return __builtin_islessgreater(x, y); }
__HEDDLE_NARROW__ bool lt(float x, float y) { return x < y; }
__HEDDLE_NARROW__ bool le(float x, float y) { return x <= y; }
__HEDDLE_NARROW__ bool gt(float x, float y) { return x > y; }
__HEDDLE_NARROW__ bool ge(float x, float y) { return x >= y; }
__HEDDLE_NARROW__ bool equ(float x, float y) { return !__builtin_islessgreater(x, y); }
__HEDDLE_NARROW__ bool neu(float x, float y) { return x != y; }
__HEDDLE_NARROW__ bool ltu(float x, float y) { return !(x >= y); }
__HEDDLE_NARROW__ bool leu(float x, float y) { return !(x > y); }
__HEDDLE_NARROW__ bool gtu(float x, float y) { return !(x <= y); }
__HEDDLE_NARROW__ bool geu(float x, float y) { return !(x < y); }

#define __HEDDLE_RETURN_PTX(Result, instruction, constraint, ...) \
  {                                                               \
    Result result;                                                \
    asm(instruction : "=" constraint(result) : __VA_ARGS__);      \
    return result;                                                \
  }

struct HalfFormat : Encoding<5, 10> {
  static __HEDDLE_NARROW__ float to_float(Code a) {
#if __HEDDLE_NARROW_ARCH
    __HEDDLE_RETURN_PTX(float, "cvt.f32.f16 %0, %1;", "f", "h"(a))
#else
    return decode(a);
#endif
  }

  static __HEDDLE_NARROW__ Code from_float(float x, cudaRoundMode mode = cudaRoundNearest) {
#if __HEDDLE_NARROW_ARCH
    switch (mode) {
      case cudaRoundZero: __HEDDLE_RETURN_PTX(Code, "cvt.rz.f16.f32 %0, %1;", "h", "f"(x))
      case cudaRoundPosInf: __HEDDLE_RETURN_PTX(Code, "cvt.rp.f16.f32 %0, %1;", "h", "f"(x))
      case cudaRoundMinInf: __HEDDLE_RETURN_PTX(Code, "cvt.rm.f16.f32 %0, %1;", "h", "f"(x))
      default: __HEDDLE_RETURN_PTX(Code, "cvt.rn.f16.f32 %0, %1;", "h", "f"(x))
    }
#else
    return Code(encode(x, mode));
#endif
  }

  // An integer that a float cannot hold overflows anyway.
  template <class _Integer>
  static __HEDDLE_NARROW__ Code from_integer(_Integer x, cudaRoundMode mode = cudaRoundNearest) {
    return from_float(float(x), mode);
  }
};

struct Bfloat16Format : Encoding<8, 7> {
  static __HEDDLE_NARROW__ float to_float(Code a) { return bit_cast<float>(unsigned(a) << 16); }

  static __HEDDLE_NARROW__ Code from_float(float x, cudaRoundMode mode = cudaRoundNearest) {
#if __HEDDLE_NARROW_ARCH >= 800
    if (mode == cudaRoundNearest) __HEDDLE_RETURN_PTX(Code, "cvt.rn.bf16.f32 %0, %1;", "h", "f"(x))
#endif
    const unsigned bits = bit_cast<unsigned>(x);
    const bool outward = mode == (bits >> 31 ? cudaRoundMinInf : cudaRoundPosInf);
    const unsigned nudge = mode == cudaRoundNearest ? 0x7fff + (bits >> 16 & 1) : outward * 0xffff;
    return Code(x != x ? kNan : (bits + nudge) >> 16);
  }

  template <class _Integer>
  static __HEDDLE_NARROW__ Code from_integer(_Integer x, cudaRoundMode mode = cudaRoundNearest) {
    return Code(encode(to_sticky_double(x), mode));
  }
};

// A float has over twice the digits of either format, so rounding twice does no harm.
template <class _Format>
struct Emulated : _Format {
  using _Format::from_float;
  using _Format::is_nan;
  using _Format::to_float;

#define __HEDDLE_PAIRWISE(name)                                              \
  static __HEDDLE_NARROW__ CodePair name(CodePair a, CodePair b) {           \
    return pack(name(Code(a), Code(b)), name(Code(a >> 16), Code(b >> 16))); \
  }
#define __HEDDLE_THROUGH_FLOAT(name, op)               \
  static __HEDDLE_NARROW__ Code name(Code a, Code b) { \
    return from_float(to_float(a) op to_float(b));     \
  }                                                    \
  __HEDDLE_PAIRWISE(name)
  __HEDDLE_THROUGH_FLOAT(add, +)
  __HEDDLE_THROUGH_FLOAT(sub, -)
  __HEDDLE_THROUGH_FLOAT(mul, *)
  __HEDDLE_THROUGH_FLOAT(div, /)
  __HEDDLE_THROUGH_FLOAT(add_rn, +)
  __HEDDLE_THROUGH_FLOAT(sub_rn, -)
  __HEDDLE_THROUGH_FLOAT(mul_rn, *)

  // -0 is below +0. The plain forms prefer a number to a NaN, and the others the reverse.
#define __HEDDLE_EXTREME(name, op, merge_signs)                       \
  static __HEDDLE_NARROW__ Code name(Code a, Code b) {                \
    if (is_nan(a)) return is_nan(b) ? Code(_Format::kNan) : b;        \
    if (to_float(a) == to_float(b)) return a merge_signs b;           \
    return to_float(b) op to_float(a) ? b : a;                        \
  }                                                                   \
  static __HEDDLE_NARROW__ Code name##_nan(Code a, Code b) {          \
    return is_nan(a) || is_nan(b) ? Code(_Format::kNan) : name(a, b); \
  }                                                                   \
  __HEDDLE_PAIRWISE(name)                                             \
  __HEDDLE_PAIRWISE(name##_nan)
  __HEDDLE_EXTREME(minimum, <, |)
  __HEDDLE_EXTREME(maximum, >, &)
#undef __HEDDLE_EXTREME
#undef __HEDDLE_THROUGH_FLOAT
#undef __HEDDLE_PAIRWISE

  static __HEDDLE_NARROW__ Code from_double(double x) {
    return Code(_Format::encode(x, cudaRoundNearest));
  }

  static __HEDDLE_NARROW__ Code fma(Code a, Code b, Code c) {
    return from_double(sticky_fma(to_float(a), to_float(b), to_float(c)));
  }
  static __HEDDLE_NARROW__ CodePair fma(CodePair a, CodePair b, CodePair c) {
    return pack(fma(Code(a), Code(b), Code(c)), fma(Code(a >> 16), Code(b >> 16), Code(c >> 16)));
  }

  // Clamps to [+0, 1]. NaN becomes +0.
  static __HEDDLE_NARROW__ Code saturate(Code a) {
    return a > _Format::kOverflow ? Code(0) : a > _Format::kOne ? Code(_Format::kOne) : a;
  }
  static __HEDDLE_NARROW__ CodePair saturate(CodePair a) {
    return pack(saturate(Code(a)), saturate(Code(a >> 16)));
  }

  // Clamps to [+0, infinity]. NaN stays.
  static __HEDDLE_NARROW__ Code relu(Code a) {
    return is_nan(a) ? Code(_Format::kNan) : a & _Format::kSign ? Code(0) : a;
  }
  static __HEDDLE_NARROW__ CodePair relu(CodePair a) {
    return pack(relu(Code(a)), relu(Code(a >> 16)));
  }

#ifdef __HEDDLE_CUDA__
  template <class _Codes>
  __HEDDLE_DEVICE__ _Codes atomic_add(_Codes* address, _Codes a) {
    _Codes seen = __atomic_load_n(address, __ATOMIC_RELAXED);
    for (;;) {
      const _Codes expected = seen;
      seen = atomicCAS(address, expected, add(expected, a));
      if (seen == expected) return seen;
    }
  }
#endif
};

#define __HEDDLE_NATIVE(name, instruction)                                           \
  static __HEDDLE_NARROW__ Code name(Code a, Code b) {                               \
    __HEDDLE_RETURN_PTX(Code, instruction " %0, %1, %2;", "h", "h"(a), "h"(b))       \
  }                                                                                  \
  static __HEDDLE_NARROW__ CodePair name(CodePair a, CodePair b) {                   \
    __HEDDLE_RETURN_PTX(CodePair, instruction "x2 %0, %1, %2;", "r", "r"(a), "r"(b)) \
  }
// Without a rounding mode, a product and a sum may be fused.
#define __HEDDLE_NATIVE_ARITHMETIC(type)  \
  __HEDDLE_NATIVE(add, "add." type)       \
  __HEDDLE_NATIVE(sub, "sub." type)       \
  __HEDDLE_NATIVE(mul, "mul." type)       \
  __HEDDLE_NATIVE(add_rn, "add.rn." type) \
  __HEDDLE_NATIVE(sub_rn, "sub.rn." type) \
  __HEDDLE_NATIVE(mul_rn, "mul.rn." type)
#define __HEDDLE_NATIVE_EXTREMES(type)          \
  __HEDDLE_NATIVE(minimum, "min." type)         \
  __HEDDLE_NATIVE(maximum, "max." type)         \
  __HEDDLE_NATIVE(minimum_nan, "min.NaN." type) \
  __HEDDLE_NATIVE(maximum_nan, "max.NaN." type)
#define __HEDDLE_NATIVE_FMA(type)                                                             \
  static __HEDDLE_NARROW__ Code fma(Code a, Code b, Code c) {                                 \
    __HEDDLE_RETURN_PTX(Code, "fma.rn." type " %0, %1, %2, %3;", "h", "h"(a), "h"(b), "h"(c)) \
  }                                                                                           \
  static __HEDDLE_NARROW__ CodePair fma(CodePair a, CodePair b, CodePair c) {                 \
    __HEDDLE_RETURN_PTX(CodePair, "fma.rn." type "x2 %0, %1, %2, %3;", "r", "r"(a), "r"(b),   \
                        "r"(c))                                                               \
  }
#define __HEDDLE_NATIVE_ATOMIC(Codes, type, constraint)         \
  __HEDDLE_DEVICE__ Codes atomic_add(Codes* address, Codes a) { \
    Codes before;                                               \
    asm volatile("atom.add.noftz." type " %0, [%1], %2;"        \
                 : "=" constraint(before)                       \
                 : "l"(address), constraint(a)                  \
                 : "memory");                                   \
    return before;                                              \
  }

struct Half : Emulated<HalfFormat> {
#if __HEDDLE_NARROW_ARCH
  __HEDDLE_NATIVE_ARITHMETIC("f16")
  __HEDDLE_NATIVE_FMA("f16")
  __HEDDLE_NATIVE_ATOMIC(Code, "f16", "h")
  __HEDDLE_NATIVE_ATOMIC(CodePair, "f16x2", "r")
#endif
#if __HEDDLE_NARROW_ARCH >= 800
  __HEDDLE_NATIVE_EXTREMES("f16")
#endif
};

struct Bfloat16 : Emulated<Bfloat16Format> {
#if __HEDDLE_NARROW_ARCH >= 800
  __HEDDLE_NATIVE_FMA("bf16")
  __HEDDLE_NATIVE_EXTREMES("bf16")
#endif
#if __HEDDLE_NARROW_ARCH >= 900
  __HEDDLE_NATIVE_ARITHMETIC("bf16")
  __HEDDLE_NATIVE_ATOMIC(Code, "bf16", "h")
  __HEDDLE_NATIVE_ATOMIC(CodePair, "bf16x2", "r")
#endif
};

#undef __HEDDLE_NATIVE_ATOMIC
#undef __HEDDLE_NATIVE_FMA
#undef __HEDDLE_NATIVE_EXTREMES
#undef __HEDDLE_NATIVE_ARITHMETIC
#undef __HEDDLE_NATIVE
#undef __HEDDLE_RETURN_PTX

}  // namespace __heddle_narrow
