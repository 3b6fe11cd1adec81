// The two floating-point formats, and the exact operations that the other maths is built from.
// Everything in this namespace runs on the host too, where it backs CUDA's extra functions.
#pragma once

#include "../qualifiers.h"

#define __HEDDLE_MATH__ __host__ __device__ __forceinline__
// For long functions off the hot paths, which the optimizer may leave out of line.
#define __HEDDLE_MATH_LARGE__ __host__ __device__ inline
// For rare paths. The CPU device calls a function named __heddle_slow* one lane at a time.
#define __HEDDLE_MATH_SLOW__ __host__ __device__ inline __attribute__((noinline, const, cold))
// `heddle cc` inlines a function named __heddle_late* last, once equal calls of it have merged.
#define __HEDDLE_MATH_LATE__ __host__ __device__ inline __attribute__((noinline, const))

namespace __heddle_math {

template <class _Real>
struct Format;

template <>
struct Format<float> {
  using Bits = unsigned;
  static constexpr bool kSingle = true;
  static constexpr int kFractionBits = 23;
  static constexpr int kBias = 127;
  static constexpr Bits kSignBit = 1u << 31;
};

template <>
struct Format<double> {
  using Bits = unsigned long long;
  static constexpr bool kSingle = false;
  static constexpr int kFractionBits = 52;
  static constexpr int kBias = 1023;
  static constexpr Bits kSignBit = 1ull << 63;
};

template <class _Real>
using Bits = typename Format<_Real>::Bits;

__HEDDLE_MATH__ Bits<float> to_bits(float x) { return __builtin_bit_cast(Bits<float>, x); }
__HEDDLE_MATH__ Bits<double> to_bits(double x) { return __builtin_bit_cast(Bits<double>, x); }
__HEDDLE_MATH__ float from_bits(Bits<float> bits) { return __builtin_bit_cast(float, bits); }
__HEDDLE_MATH__ double from_bits(Bits<double> bits) { return __builtin_bit_cast(double, bits); }

// Each of these is one instruction.
#define __HEDDLE_INSTRUCTION(name)                                       \
  __HEDDLE_MATH__ float name(float x) { return __builtin_##name##f(x); } \
  __HEDDLE_MATH__ double name(double x) { return __builtin_##name(x); }
__HEDDLE_INSTRUCTION(ceil)
__HEDDLE_INSTRUCTION(fabs)
__HEDDLE_INSTRUCTION(floor)
__HEDDLE_INSTRUCTION(rint)
__HEDDLE_INSTRUCTION(sqrt)
__HEDDLE_INSTRUCTION(trunc)
#undef __HEDDLE_INSTRUCTION
__HEDDLE_MATH__ float fma(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
__HEDDLE_MATH__ double fma(double x, double y, double z) { return __builtin_fma(x, y, z); }
__HEDDLE_MATH__ float fmin(float x, float y) { return __builtin_fminf(x, y); }
__HEDDLE_MATH__ double fmin(double x, double y) { return __builtin_fmin(x, y); }
__HEDDLE_MATH__ float fmax(float x, float y) { return __builtin_fmaxf(x, y); }
__HEDDLE_MATH__ double fmax(double x, double y) { return __builtin_fmax(x, y); }
__HEDDLE_MATH__ float copysign(float x, float y) { return __builtin_copysignf(x, y); }
__HEDDLE_MATH__ double copysign(double x, double y) { return __builtin_copysign(x, y); }

template <class _Real>
__HEDDLE_MATH__ _Real infinity() {
  return __builtin_inff();
}

template <class _Real>
__HEDDLE_MATH__ _Real not_a_number() {
  return __builtin_nanf("");
}

// 2^exponent, which must be a normal number.
template <class _Real>
__HEDDLE_MATH__ _Real power_of_two(int exponent) {
  return from_bits(Bits<_Real>(exponent + Format<_Real>::kBias) << Format<_Real>::kFractionBits);
}

template <class _Real>
__HEDDLE_MATH__ _Real least_normal() {
  return power_of_two<_Real>(1 - Format<_Real>::kBias);
}

// The gap between 1 and the next number.
template <class _Real>
__HEDDLE_MATH__ _Real epsilon() {
  return power_of_two<_Real>(-Format<_Real>::kFractionBits);
}

template <class _Real>
__HEDDLE_MATH__ Bits<_Real> sign_bit(_Real x) {
  return to_bits(x) & Format<_Real>::kSignBit;
}

// Negates x if the top bit of `sign` is set.
template <class _Real>
__HEDDLE_MATH__ _Real flip_sign(_Real x, Bits<_Real> sign) {
  return from_bits(to_bits(x) ^ (sign & Format<_Real>::kSignBit));
}

// Unlike fmin and fmax these keep a NaN, and each is one instruction on a CPU.
template <class _Number>
__HEDDLE_MATH__ _Number at_most(_Number x, _Number limit) {
  return limit < x ? limit : x;
}

template <class _Number>
__HEDDLE_MATH__ _Number at_least(_Number x, _Number limit) {
  return limit > x ? limit : x;
}

template <class _Number>
__HEDDLE_MATH__ _Number clamp_magnitude(_Number x, _Number limit) {
  return at_most(at_least(x, -limit), limit);
}

// Like ?:, but both values are computed first, so that no branch can separate the lanes.
template <class _Value>
__HEDDLE_MATH__ _Value select(bool condition, _Value if_true, _Value if_false) {
  return condition ? if_true : if_false;
}

// A polynomial in x. The highest power's coefficient comes first.
template <class _Real>
__HEDDLE_MATH__ _Real horner(_Real, _Real sum) {
  return sum;
}

template <class _Real, class... _Rest>
__HEDDLE_MATH__ _Real horner(_Real x, _Real sum, _Real next, _Rest... rest) {
  return horner(x, fma(sum, x, next), rest...);
}

// A small integer, held both as a number and in the low bits of a word.
template <class _Real>
struct Integer {
  _Real value;
  Bits<_Real> low_bits;
};

// Adding this to a small number rounds it, and leaves the integer in the sum's low bits. That is
// cheaper than a conversion, which must saturate.
template <class _Real>
__HEDDLE_MATH__ _Real rounding_shift() {
  return _Real(1.5) / epsilon<_Real>();
}

// The integer nearest to x * factor. `offset` is added to the low bits only.
template <class _Real>
__HEDDLE_MATH__ Integer<_Real> nearest_integer(_Real x, _Real factor, int offset = 0) {
#pragma clang fp reassociate(off)  // Host code may be built with -ffast-math.
  const _Real shift = rounding_shift<_Real>() + _Real(offset);
  const _Real shifted = fma(x, factor, shift);
  return {shifted - shift, to_bits(shifted)};
}

}  // namespace __heddle_math
