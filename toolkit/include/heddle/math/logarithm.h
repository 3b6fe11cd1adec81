// Logarithms: log(x) = k log(2) + log(1 + f), where 1 + f lies between sqrt(1/2) and sqrt(2).
#pragma once

#include "elementary_polynomials.h"
#include "wide.h"

namespace __heddle_math {

// The number 2^exponent * (1 + excess).
template <class _Real>
struct LogArgument {
  _Real exponent;
  _Real excess;
};

// For a positive normal x.
template <class _Real>
__HEDDLE_MATH__ LogArgument<_Real> split_normal(_Real x) {
#pragma clang fp reassociate(off)  // Host code may be built with -ffast-math.
  const int fraction_bits = Format<_Real>::kFractionBits;
  const Bits<_Real> least = to_bits(root_two<_Real>().high / 2);
  const Bits<_Real> moved = to_bits(x) + (to_bits(_Real(1)) - least);
  const Bits<_Real> fraction = moved & ((Bits<_Real>(1) << fraction_bits) - 1);
  const _Real shift = rounding_shift<_Real>();
  const _Real shifted_exponent = from_bits(to_bits(shift) | moved >> fraction_bits);
  return {shifted_exponent - (shift + Format<_Real>::kBias), from_bits(fraction + least) - 1};
}

template <class _Real>
__HEDDLE_MATH__ LogArgument<_Real> split_positive(_Real x) {
  const bool subnormal = x < least_normal<_Real>();
  const LogArgument<_Real> parts = split_normal(select(subnormal, x / epsilon<_Real>(), x));
  const _Real raised_by = select(subnormal, _Real(Format<_Real>::kFractionBits), _Real(0));
  return {parts.exponent - raised_by, parts.excess};
}

// log(1 + f) - f + addend.
__HEDDLE_MATH__ float log_tail(float f, float addend) {
  return fma(log1p_polynomial(f) * f, f, addend);
}

// A division halves the polynomial: log(1 + f) = 2 atanh(s), and 2 s = f - h + s h.
__HEDDLE_MATH__ double log_tail(double f, double addend) {
  const double s = f / (2 + f);
  const double h = 0.5 * f * f;
  return fma(-0.5 * f, f, fma(s, fma(2 * (s * s), atanh_polynomial(s * s), h), addend));
}

// The logarithm of `x`, plus a small addend.
template <class _Real>
__HEDDLE_MATH__ _Real log_of_parts(LogArgument<_Real> x, _Real addend) {
  const _Real tail = log_tail(x.excess, fma(x.exponent, ln_2<_Real>().low, addend));
  return fma(x.exponent, ln_2<_Real>().high, x.excess + tail);
}

// `result` if x is positive and finite, or else the logarithm of x in any base.
template <class _Real>
__HEDDLE_MATH__ _Real with_log_limits(_Real x, _Real result) {
  const _Real not_positive = select(x == 0, -infinity<_Real>(), not_a_number<_Real>());
  return select(x > 0, select(x < infinity<_Real>(), result, x), not_positive);
}

template <class _Real>
__HEDDLE_MATH__ _Real log(_Real x) {
  return with_log_limits(x, log_of_parts(split_positive(x), _Real(-0.0)));
}

// log(1 + f) * factor + addend.
template <class _Real>
__HEDDLE_MATH__ _Real scaled_log1p(_Real f, Wide<_Real> factor, _Real addend) {
  const _Real small = fma(log_tail(f, _Real(-0.0)), factor.high, fma(f, factor.low, addend));
  return fma(f, factor.high, small);
}

template <class _Real>
__HEDDLE_MATH__ _Real log2(_Real x) {
  const LogArgument<_Real> parts = split_positive(x);
  const _Real fraction = scaled_log1p(parts.excess, log2_e<_Real>(), _Real(-0.0));
  return with_log_limits(x, parts.exponent + fraction);
}

template <class _Real>
__HEDDLE_MATH__ _Real log10(_Real x) {
  const LogArgument<_Real> parts = split_positive(x);
  const Wide<_Real> step = log10_2<_Real>();
  const _Real fraction = scaled_log1p(parts.excess, log10_e<_Real>(), parts.exponent * step.low);
  return with_log_limits(x, fma(parts.exponent, step.high, fraction));
}

// log(1 + x) + doublings * log(2).
template <class _Real>
__HEDDLE_MATH__ _Real log1p_doubled(_Real x, _Real doublings) {
  const _Real sum = 1 + x;
  const _Real lost = (at_least(x, _Real(1)) - sum) + at_most(x, _Real(1));
  // Not lost / sum below: it is often zero, which sends a GPU's division down its slow path.
  LogArgument<_Real> parts = split_normal(sum);
  parts.exponent += doublings;
  return with_log_limits(sum, log_of_parts(parts, lost * (1 / sum)));
}

template <class _Real>
__HEDDLE_MATH__ _Real log1p(_Real x) {
  return copysign(log1p_doubled(x, _Real(-0.0)), x);
}

// log(x) for a positive finite x, with as many extra bits as the format has in its exponent.
// The series is 2 (s + s^3 / 3 + ...), where s = f / (2 + f).
template <class _Real>
__HEDDLE_MATH__ Wide<_Real> wide_log(_Real x) {
  const LogArgument<_Real> parts = split_positive(x);
  const _Real f = parts.excess;
  const _Real reciprocal = 1 / (2 + f);
  const _Real s = f * reciprocal;
  const _Real s_low = fma(-s, f, fma(_Real(-2), s, f)) * reciprocal;

  const Wide<_Real> square = exact_product(s, s);
  const _Real z = square.high;
  const Wide<_Real> third = one_third<_Real>();
  const Wide<_Real> series = {third.high, fma(z, fine_atanh_polynomial(z), third.low)};
  const Wide<_Real> tail = (square * s) * series;
  const Wide<_Real> sum = ordered_sum(s, tail.high);
  const _Real low = (sum.low + tail.low) + fma(s_low, z, s_low);

  const Wide<_Real> whole = ln_2<_Real>() * parts.exponent;
  const Wide<_Real> total = ordered_sum(whole.high, 2 * sum.high);
  return ordered_sum(total.high, fma(_Real(2), low, total.low + whole.low));
}

}  // namespace __heddle_math
