// Converts to and from the floating-point formats of 16 bits and fewer, in portable C++.
#pragma once

#include "../../device_types.h"
#include "../qualifiers.h"

#define __HEDDLE_NARROW__ __host__ __device__ __forceinline__

namespace __heddle_narrow {

template <class _To, class _From>
__HEDDLE_NARROW__ _To bit_cast(const _From& from) {
  _To to;
  __builtin_memcpy(static_cast<void*>(&to), &from, sizeof to);
  return to;
}

// What the largest codes stand for.
enum Specials { kInfinityAndNans, kOneNan, kOnlyNumbers };

// A sign, an exponent and a fraction. A format of only numbers takes NaN to its largest.
template <int _ExponentBits, int _FractionBits, Specials _Specials = kInfinityAndNans>
struct Encoding {
  static constexpr int kFractionBits = _FractionBits;
  static constexpr int kLeastExponent = 2 - (1 << (_ExponentBits - 1));
  static constexpr unsigned kSign = 1u << (_ExponentBits + _FractionBits);
  static constexpr unsigned kNan = kSign - 1;
  static constexpr unsigned kOverflow =
      kSign - (_Specials == kInfinityAndNans ? 1u << _FractionBits : _Specials == kOneNan);
  static constexpr unsigned kLargest = kOverflow - 1;
  static constexpr unsigned kOne = unsigned(1 - kLeastExponent) << _FractionBits;

  static __HEDDLE_NARROW__ bool is_nan(unsigned code) {
    return (code & (kSign - 1)) >= kOverflow + (_Specials != kOneNan);
  }

  static __HEDDLE_NARROW__ float decode(unsigned code) {
    const unsigned magnitude = code & (kSign - 1);
    const unsigned offset = unsigned(126 + kLeastExponent) << 23;
    const float normal = bit_cast<float>((magnitude << (23 - kFractionBits)) + offset);
    const float subnormal =
        float(magnitude) / (1 << kFractionBits) * bit_cast<float>(offset + (1 << 23));
    const float finite = magnitude >> kFractionBits == 0 ? subnormal : normal;
    const float value = magnitude == kOverflow ? __builtin_inff() : finite;
    return is_nan(code) ? bit_cast<float>(0x7fffffffu) : code & kSign ? -value : value;
  }

  // With `saturate`, whatever is too large becomes the largest finite number.
  static __HEDDLE_NARROW__ unsigned encode(double x, cudaRoundMode mode, bool saturate = false) {
    typedef unsigned long long Word;
    const Word bits = bit_cast<Word>(x);
    const bool negative = bits >> 63;
    const int binade = int(bits >> 52 & 0x7ff) - 1023 - kLeastExponent;
    const Word significand = (bits << 12 >> 12) | Word(x != 0) << 52;
    const int shift = 52 - kFractionBits + (binade >= 0 ? 0 : binade < -12 ? 12 : -binade);
    const Word kept = significand >> shift;
    const Word lost = significand << (64 - shift);

    const bool nearest = mode == cudaRoundNearest;
    const bool outward = mode == (negative ? cudaRoundMinInf : cudaRoundPosInf);
    const bool up = nearest ? (lost | (kept & 1)) > Word(1) << 63 : outward && lost != 0;
    const unsigned code =
        (unsigned(binade > 0 ? binade : 0) << kFractionBits) + unsigned(kept) + up;

    const bool overflows = !saturate && (nearest || outward || bits << 1 == Word(0x7ff) << 53);
    const unsigned magnitude = code <= kLargest ? code : kLargest + overflows;
    return x != x ? kNan : magnitude | (negative ? kSign : 0);
  }
};

// Converts as the constructors of the formats under 16 bits do, unless told otherwise.
template <class _Encoding>
struct Saturating : _Encoding {
  static __HEDDLE_NARROW__ unsigned encode(double x, cudaRoundMode mode = cudaRoundNearest,
                                           bool saturate = true) {
    return _Encoding::encode(x, mode, saturate);
  }
};

// An integer as a double that rounds to every narrow format as the integer itself does.
template <class _Integer>
__HEDDLE_NARROW__ double to_sticky_double(_Integer x) {
  if (sizeof x < 8) return double(x);
  unsigned long long magnitude = x > 0 ? x : 0ull - x;
  if (magnitude >> 53) magnitude = (magnitude | ((magnitude & 0x7ff) + 0x7ff)) & ~0x7ffull;
  return x > 0 ? double(magnitude) : 0 - double(magnitude);
}

// The same for a * b + c, where the product is exact: an inexact sum gets an odd last bit.
__HEDDLE_NARROW__ double sticky_fma(double a, double b, double c) {
  const double product = a * b;
  const double sum = product + c;
  const double from_c = sum - product;
  const double lost = (product - (sum - from_c)) + (c - from_c);
  const long long bits = bit_cast<long long>(sum);
  if (!(lost < 0 || lost > 0)) return sum;
  return bit_cast<double>((bits - ((lost < 0) != (sum < 0))) | 1);
}

// Rounds and saturates as the cvt instruction does, which has its own results for NaN too.
template <class _Integer>
__HEDDLE_NARROW__ _Integer to_integer(float x, cudaRoundMode mode = cudaRoundZero) {
  const bool is_signed = _Integer(-1) < _Integer(1);
  const _Integer largest = _Integer(~0ull >> (64 - 8 * sizeof(_Integer) + is_signed));
  const _Integer least = _Integer(~largest);
  const float whole = mode == cudaRoundNearest  ? __builtin_rintf(x)
                      : mode == cudaRoundPosInf ? __builtin_ceilf(x)
                      : mode == cudaRoundMinInf ? __builtin_floorf(x)
                                                : x;
  if (x != x) return _Integer(1ull << 63);
  return whole >= float(largest) ? largest : whole <= float(least) ? least : _Integer(whole);
}

}  // namespace __heddle_narrow
