// Takes whole quarter turns off an angle, which leaves at most pi / 4.
#pragma once

#include "wide.h"

namespace __heddle_math {

template <class _Real>
struct Angle {
  Wide<_Real> rest;
  Bits<_Real> quarter_turns;  // Only the two lowest bits mean anything.
};

// pi / 2 in three parts. All are positive, so that taking none of them off -0 leaves -0.
template <class _Real>
struct QuarterTurn;

template <>
struct QuarterTurn<float> {
  static constexpr float kHigh = 1.57079625f;
  static constexpr float kMiddle = 7.54978942e-08f;
  static constexpr float kLow = 5.39030253e-15f;
  static constexpr float kLargestAngle = 1 << 17;
};

template <>
struct QuarterTurn<double> {
  static constexpr double kHigh = 1.5707963267948966;
  static constexpr double kMiddle = 6.123233995736765e-17;
  static constexpr double kLow = 1.0828566739219139e-32;
  static constexpr double kLargestAngle = 1ull << 36;
};

template <class _Real>
__HEDDLE_MATH__ bool is_huge_angle(_Real x) {
  return __builtin_expect(fabs(x) > QuarterTurn<_Real>::kLargestAngle, false);
}

// For an angle that is not huge (Cody and Waite). The rest has no low part.
template <class _Real>
__HEDDLE_MATH__ Angle<_Real> reduce_angle(_Real x) {
  using Turn = QuarterTurn<_Real>;
  const Integer<_Real> k = nearest_integer(x, two_over_pi<_Real>().high);
  const _Real exact = fma(k.value, -Turn::kHigh, x);
  return {widen(fma(k.value, -Turn::kLow, fma(k.value, -Turn::kMiddle, exact))), k.low_bits};
}

// The same, keeping what rounding would lose.
__HEDDLE_MATH__ Angle<double> reduce_angle_widely(double x) {
  using Turn = QuarterTurn<double>;
  const Integer<double> k = nearest_integer(x, two_over_pi<double>().high);
  const Wide<double> excess = Wide<double>{Turn::kMiddle, Turn::kLow} * k.value;
  return {widen(fma(k.value, -Turn::kHigh, x)) + -excess, k.low_bits};
}

// For |x| >= 1 (Payne and Hanek). x is an integer times a power of two, and that power picks the
// only bits of 1 / (2 pi) that matter to the fraction of a turn.
__HEDDLE_MATH_LARGE__ Angle<double> reduce_huge_angle(double x) {
  using Word = unsigned long long;
  using DoubleWord = unsigned __int128;
  static constexpr Word kTurnsPerRadian[] = {0,
                                             0x28be60db9391054a,
                                             0x7f09d5f47d4d3770,
                                             0x36d8a5664f10e410,
                                             0x7f9458eaf7aef158,
                                             0x6dc91b8e909374b8,
                                             0x01924bba82746487,
                                             0x3f877ac72c4a69cf,
                                             0xba208d7d4baed121,
                                             0x3a671c09ad17df90,
                                             0x4e64758e60d4ce7d,
                                             0x272117e2ef7e4a0e,
                                             0xc7fe25fff7816603,
                                             0xfbcbc462d6829b47,
                                             0xdb4d9fb3c9f2c26d,
                                             0xd3d18fd9a797fa8b,
                                             0x5d49eeb1faf97c5e,
                                             0xcf41ce7de294a4ba,
                                             0x9afed7ec47e35742,
                                             0x1580cc11bf1edaea};
  if (fabs(x) == infinity<double>()) return {widen(not_a_number<double>()), 0};

  const Word implicit_bit = Word(1) << 52;
  const Word integer = (to_bits(x) & (implicit_bit - 1)) | implicit_bit;
  const unsigned position = unsigned(to_bits(fabs(x)) >> 52) - 1075 + 64;
  Word window[3];
  for (unsigned i = 0; i < 3; ++i) {
    const Word* words = kTurnsPerRadian + position / 64 + i;
    window[i] = words[0] << position % 64 | words[1] >> 1 >> (63 - position % 64);
  }
  const Word carried = Word(DoubleWord(integer) * window[2] >> 64);
  const Word low = integer * window[1] + carried;
  const Word high =
      integer * window[0] + Word(DoubleWord(integer) * window[1] >> 64) + (low < carried);

  // high:low is the fraction of a turn. What the quarters leave converts exactly in three pieces.
  const Word quarters = (high + (Word(1) << 61)) >> 62;
  const long long rest = (long long)(high - (quarters << 62));
  const double first = double(rest >> 20) * power_of_two<double>(-44);
  const double second = double((high & 0xfffff) << 23 | low >> 41) * power_of_two<double>(-87);
  const double third = double(low << 23 >> 23) * power_of_two<double>(-128);
  const Wide<double> product = (exact_sum(first, second) + widen(third)) * (pi<double>() * 2.0);
  const Wide<double> radians = ordered_sum(product.high, product.low);
  if (x < 0) return {-radians, 0 - quarters};
  return {radians, quarters};
}

__HEDDLE_MATH__ Angle<float> reduce_huge_angle(float x) {
  const Angle<double> angle = reduce_huge_angle(double(x));
  return {widen(float(angle.rest.high)), Bits<float>(angle.quarter_turns)};
}

}  // namespace __heddle_math
