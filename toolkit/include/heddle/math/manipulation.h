// Functions whose results are exact: exponents, neighbors, rounding and remainders.
#pragma once

#include "format.h"

namespace __heddle_math {

template <class _Real>
__HEDDLE_MATH__ bool is_finite(_Real x) {
  return fabs(x) < infinity<_Real>();
}

template <class _Real>
__HEDDLE_MATH__ bool is_finite_nonzero(_Real x) {
  return is_finite(x) & (x != 0);
}

template <class _Real>
__HEDDLE_MATH__ _Real ldexp(_Real x, int exponent) {
  // The largest step comes last, so that only one step can round a result that is not zero.
  const int step = Format<_Real>::kBias - 1;
  const int last = clamp_magnitude(exponent, step);
  const int middle = clamp_magnitude(exponent - last, step);
  const int first = clamp_magnitude(exponent - last - middle, step);
  return x * power_of_two<_Real>(first) * power_of_two<_Real>(middle) * power_of_two<_Real>(last);
}

template <class _Real>
__HEDDLE_MATH__ _Real scalbn(_Real x, int exponent) {
  return ldexp(x, exponent);
}

template <class _Real>
__HEDDLE_MATH__ _Real scalbln(_Real x, long exponent) {
  return ldexp(x, int(clamp_magnitude(exponent, 1L << 20)));
}

template <class _Real>
__HEDDLE_MATH__ _Real frexp(_Real x, int* exponent) {
  const int fraction_bits = Format<_Real>::kFractionBits;
  const bool subnormal = fabs(x) < least_normal<_Real>();
  const _Real normal = select(subnormal, x / epsilon<_Real>(), x);
  const int steps = int(to_bits(fabs(normal)) >> fraction_bits) - (Format<_Real>::kBias - 1);
  const _Real fraction = from_bits(to_bits(normal) - (Bits<_Real>(steps) << fraction_bits));
  *exponent = select(is_finite_nonzero(x), steps - select(subnormal, fraction_bits, 0), 0);
  return select(is_finite_nonzero(x), fraction, x);
}

template <class _Real>
__HEDDLE_MATH__ int ilogb(_Real x) {
  int exponent;
  frexp(x, &exponent);
  const int special = fabs(x) == infinity<_Real>() ? __INT_MAX__ : -__INT_MAX__ - 1;
  return select(is_finite_nonzero(x), exponent - 1, special);
}

template <class _Real>
__HEDDLE_MATH__ _Real logb(_Real x) {
  return select(is_finite_nonzero(x), _Real(ilogb(x)), select(x == 0, -infinity<_Real>(), fabs(x)));
}

template <class _Real>
__HEDDLE_MATH__ _Real modf(_Real x, _Real* whole) {
  *whole = trunc(x);
  return copysign(select(fabs(x) == infinity<_Real>(), _Real(0), x - trunc(x)), x);
}

template <class _Real>
__HEDDLE_MATH__ _Real nextafter(_Real from, _Real toward) {
  const Bits<_Real> bits = to_bits(from);
  const _Real next = from_bits((from < toward) == (from > 0) ? bits + 1 : bits - 1);
  const _Real least = copysign(from_bits(Bits<_Real>(1)), toward);
  const _Real result = select(from == toward, toward, select(from == 0, least, next));
  return select(__builtin_isunordered(from, toward), from + toward, result);
}

template <class _Real>
__HEDDLE_MATH__ _Real round(_Real x) {
  const _Real just_under_half = _Real(0.5) - epsilon<_Real>() / 4;
  return trunc(x + copysign(just_under_half, x));
}

template <class _Real>
__HEDDLE_MATH__ _Real nearbyint(_Real x) {
  return rint(x);
}

template <class _Real>
__HEDDLE_MATH__ _Real fdim(_Real x, _Real y) {
  return select(x <= y, _Real(0), x - y);
}

template <class _Real>
struct Division {
  _Real quotient;
  _Real remainder;
};

// Correctly rounded even under --use_fast_math, which makes `/` approximate.
__HEDDLE_MATH__ float precise_quotient(float a, float b) {
#ifdef __CUDA_ARCH__
  return __nvvm_div_rn_f(a, b);
#else
  return a / b;
#endif
}
__HEDDLE_MATH__ double precise_quotient(double a, double b) { return a / b; }

// Exact for a, b >= 0 whose quotient is short. The rounded quotient is at most one too large.
template <class _Real>
__HEDDLE_MATH__ Division<_Real> divide_short(_Real a, _Real b) {
  const _Real quotient = trunc(precise_quotient(a, b));
  const _Real remainder = fma(-quotient, b, a);
  const bool overshot = remainder < 0;
  return {select(overshot, quotient - 1, quotient),
          select(a < b, a, select(overshot, remainder + b, remainder))};
}

// a modulo b, both finite and positive, by long division.
template <class _Real>
__HEDDLE_MATH_SLOW__ _Real __heddle_slow_modulo(_Real a, _Real b) {
  while (a >= b) {
    const int shift = at_least(ilogb(a) - ilogb(b) - (Format<_Real>::kFractionBits - 2), 0);
    a = divide_short(a, ldexp(b, shift)).remainder;
  }
  return a;
}

// Divides |x| by |y|. The quotient is right modulo 8. The remainder is NaN if there is none.
template <class _Real>
__HEDDLE_MATH__ Division<_Real> divide_magnitudes(_Real x, _Real y) {
  _Real a = fabs(x);
  const _Real b = fabs(y);
  const bool long_quotient = (a > b / epsilon<_Real>()) & is_finite(a) & (b > 0);
  if (__builtin_expect(long_quotient, false)) a = __heddle_slow_modulo(a, 8 * b);
  const Division<_Real> division = divide_short(a, b);
  const bool defined = is_finite(a) & (b > 0);
  return {select(defined, division.quotient, _Real(0)),
          select(defined, division.remainder, not_a_number<_Real>())};
}

template <class _Real>
__HEDDLE_MATH__ _Real fmod(_Real x, _Real y) {
  return copysign(divide_magnitudes(x, y).remainder, x);
}

template <class _Real>
__HEDDLE_MATH__ _Real remquo(_Real x, _Real y, int* quotient) {
  const Division<_Real> down = divide_magnitudes(x, y);
  const int low_bits = int(down.quotient - 8 * floor(down.quotient / 8));
  const _Real gap = fabs(y) - down.remainder;
  const bool up = (down.remainder > gap) | ((down.remainder == gap) & (low_bits & 1));
  const int magnitude = (low_bits + up) & 7;
  *quotient = sign_bit(x) == sign_bit(y) ? magnitude : -magnitude;
  return flip_sign(select(up, -gap, down.remainder), to_bits(x));
}

template <class _Real>
__HEDDLE_MATH__ _Real remainder(_Real x, _Real y) {
  int quotient;
  return remquo(x, y, &quotient);
}

}  // namespace __heddle_math
