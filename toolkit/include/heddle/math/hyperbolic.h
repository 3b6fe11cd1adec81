// Hyperbolic functions and their inverses.
#pragma once

#include "exponential.h"
#include "logarithm.h"

namespace __heddle_math {

template <class _Real>
__HEDDLE_MATH__ _Real half_exp_of_magnitude(_Real x) {
  return exp_in_range(at_most(fabs(x), exp_limit<_Real>()), -1);
}

template <class _Real>
__HEDDLE_MATH__ _Real cosh(_Real x) {
  const _Real half = half_exp_of_magnitude(x);
  return half + _Real(0.25) / half;
}

template <class _Real>
__HEDDLE_MATH__ _Real sinh(_Real x) {
  const _Real half = half_exp_of_magnitude(x);
  const _Real near_zero = fma(sinh_polynomial(x * x) * (x * x), x, x);
  return select(fabs(x) < 1, near_zero, copysign(half - _Real(0.25) / half, x));
}

__HEDDLE_MATH__ float tanh(float x) {
  const float a = at_most(fabs(x), 10.0f);
  const float near_zero = fma(tanh_polynomial(a * a) * (a * a), a, a);
  return copysign(select(a < 0.625f, near_zero, 1 - 2 / (exp_in_range(2 * a) + 1)), x);
}

__HEDDLE_MATH__ double tanh(double x) {
  const Wide<double> parts = half_expm1(2 * at_most(fabs(x), 20.0));
  const Wide<double> half = ordered_sum(parts.high, parts.low);
  return copysign((half / (half + widen(1.0))).rounded(), x);
}

// Beyond this, x^2 + 1 and x^2 - 1 round to x^2, and asinh(x) and acosh(x) are log(2 x).
template <class _Real>
__HEDDLE_MATH__ _Real area_limit() {
  return 1 / epsilon<_Real>();
}

template <class _Real>
__HEDDLE_MATH__ _Real asinh(_Real x) {
  const _Real a = fabs(x);
  const bool large = a > area_limit<_Real>();
  const _Real excess = fma(a, a / (1 + sqrt(fma(a, a, _Real(1)))), a);
  return copysign(log1p_doubled(select(large, a, excess), select<_Real>(large, 1, 0)), x);
}

template <class _Real>
__HEDDLE_MATH__ _Real acosh(_Real x) {
  const _Real t = x - 1;
  const bool large = x > area_limit<_Real>();
  const _Real excess = t + sqrt(fma(t, t, 2 * t));
  const _Real result = log1p_doubled(select(large, t, excess), select<_Real>(large, 1, 0));
  return select(x < 1, not_a_number<_Real>(), result);
}

template <class _Real>
__HEDDLE_MATH__ _Real atanh(_Real x) {
  const _Real a = fabs(x);
  const _Real result = log1p(fma(2 * a, a / (1 - a), 2 * a)) / 2;
  return select(a > 1, not_a_number<_Real>(), copysign(result, x));
}

}  // namespace __heddle_math
