// Exponentials: exp(x) = 2^k exp(r), where k is the integer nearest to x / log(2).
#pragma once

#include "elementary_polynomials.h"
#include "wide.h"

namespace __heddle_math {

// Rounds x * factor to an exponent for scale(), which will then multiply by 2^extra more.
template <class _Real>
__HEDDLE_MATH__ Integer<_Real> nearest_exponent(_Real x, _Real factor, int extra = 0) {
  return nearest_integer(x, factor, 2 * Format<_Real>::kBias + extra);
}

// x * 2^exponent. Two factors reach both overflow and the subnormals with no special case.
template <class _Real>
__HEDDLE_MATH__ _Real scale(_Real x, Integer<_Real> exponent) {
  const Bits<_Real> half = (exponent.low_bits >> 1) << Format<_Real>::kFractionBits;
  const Bits<_Real> rest = (exponent.low_bits << Format<_Real>::kFractionBits) - half;
  return x * from_bits(half) * from_bits(rest);
}

// Far enough out to overflow or vanish in base e, and near enough for scale().
template <class _Real>
__HEDDLE_MATH__ _Real exp_limit() {
  return _Real(1.25) * Format<_Real>::kBias;
}

// For |r| <= log(2) / 2.
template <class _Real>
__HEDDLE_MATH__ _Real exp_near_zero(_Real r) {
  return horner(r, exp_polynomial(r), _Real(1), _Real(1));
}

// exp(x) * 2^extra, for |x| <= exp_limit().
template <class _Real>
__HEDDLE_MATH__ _Real exp_in_range(_Real x, int extra = 0) {
  const Integer<_Real> k = nearest_exponent(x, log2_e<_Real>().high, extra);
  const _Real r = fma(k.value, -ln_2<_Real>().low, fma(k.value, -ln_2<_Real>().high, x));
  return scale(exp_near_zero(r), k);
}

template <class _Real>
__HEDDLE_MATH__ _Real exp(_Real x) {
  return exp_in_range(clamp_magnitude(x, exp_limit<_Real>()));
}

// An exponential that is not yet scaled, so that a factor can bring it back into range.
template <class _Real>
struct Exponential {
  _Real fraction;
  Integer<_Real> exponent;

  __HEDDLE_MATH__ _Real value() const { return scale(fraction, exponent); }
  __HEDDLE_MATH__ _Real times(Wide<_Real> factor) const {
    return scale(fma(fraction, factor.high, fraction * factor.low), exponent);
  }
};

template <class _Real>
__HEDDLE_MATH__ Exponential<_Real> exp_of_wide(Wide<_Real> x) {
  const _Real high = clamp_magnitude(x.high, exp_limit<_Real>());
  const _Real low = select(high == x.high, x.low, _Real(0));
  const Integer<_Real> k = nearest_exponent(high, log2_e<_Real>().high);
  const _Real r = fma(k.value, -ln_2<_Real>().high, high) + fma(k.value, -ln_2<_Real>().low, low);
  return {exp_near_zero(r), k};
}

template <class _Real>
__HEDDLE_MATH__ _Real exp2(_Real x) {
  x = clamp_magnitude(x, exp_limit<_Real>());
  const Integer<_Real> k = nearest_exponent(x, _Real(1));
  const _Real r = x - k.value;
  return scale(fma(exp2_polynomial(r), r, _Real(1)), k);
}

template <class _Real>
__HEDDLE_MATH__ _Real exp10(_Real x) {
  return exp_of_wide(ln_10<_Real>() * x).value();
}

// (exp(x) - 1) / 2, whose low part may be sizable. Halving keeps the last binade in range.
template <class _Real>
__HEDDLE_MATH__ Wide<_Real> half_expm1(_Real x) {
  const Integer<_Real> k = nearest_integer(x, log2_e<_Real>().high, Format<_Real>::kBias - 1);
  const _Real half_power = from_bits(k.low_bits << Format<_Real>::kFractionBits);
  const _Real r_high = fma(k.value, -ln_2<_Real>().high, x);
  const _Real r_low = k.value * -ln_2<_Real>().low;
  const _Real r = r_high + r_low;
  const _Real tail = fma(r * r, expm1_polynomial(r), r_low);
  const Wide<_Real> head = ordered_sum(half_power - _Real(0.5), half_power * r_high);
  return {head.high, fma(half_power, tail, head.low)};
}

template <class _Real>
__HEDDLE_MATH__ _Real expm1(_Real x) {
  const _Real overflows = (Format<_Real>::kBias + _Real(1.25)) * ln_2<_Real>().high;
  const _Real result = 2 * half_expm1(at_most(at_least(x, _Real(-40)), overflows)).rounded();
  return select(fabs(x) < epsilon<_Real>() / 4, x, result);
}

}  // namespace __heddle_math
