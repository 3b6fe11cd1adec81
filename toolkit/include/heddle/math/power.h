// Powers, cube roots and Euclidean norms.
#pragma once

#include "exponential.h"
#include "logarithm.h"
#include "manipulation.h"

namespace __heddle_math {

// x^n by squaring, for 0 < |n| < 16.
template <class _Real>
__HEDDLE_MATH__ _Real small_power(_Real x, int n) {
  const unsigned bits = n < 0 ? -n : n;
  const Wide<_Real> base = n < 0 ? widen(_Real(1)) / widen(x) : widen(x);
  Wide<_Real> power = base;
  for (int i = 2; i >= 0; --i) {
    if (bits >> i < 2) continue;
    power = power * power;
    if (bits >> i & 1) power = power * base;
  }
  return select(is_finite_nonzero(power.high), power.rounded(), power.high);
}

template <class _Real>
__HEDDLE_MATH__ _Real pow(_Real x, _Real y) {
  if (__builtin_constant_p(y)) {
    if (y == 2) return x * x;
    if (y == _Real(0.5)) return select(x == -infinity<_Real>(), -x, sqrt(x) + 0);
    if (y != 0 && fabs(y) < 16 && y == rint(y)) return small_power(x, int(y));
  }
  const _Real a = fabs(x);
  Wide<_Real> logarithm = wide_log(a);
  logarithm.high = with_log_limits(a, logarithm.high);
  const _Real magnitude = exp_of_wide(logarithm * y).value();

  const bool integer = rint(y) == y;
  const bool odd = integer & (rint(y / 2) != y / 2);
  const bool undefined = (x < 0) & !integer & is_finite(x);
  const bool unit = (y == 0) | (x == 1) | ((x == -1) & (fabs(y) == infinity<_Real>()));
  const _Real result = select(odd, copysign(magnitude, x), magnitude);
  return select(unit, _Real(1), select(undefined, not_a_number<_Real>(), result));
}

// Within 4% of 1 / cbrt(a): a number's bits are nearly its logarithm.
__HEDDLE_MATH__ float estimate_rcbrt(float a) { return from_bits(0x54a23000u - to_bits(a) / 3); }
__HEDDLE_MATH__ double estimate_rcbrt(double a) {
  return from_bits(Bits<double>(0x553ef000u - unsigned(to_bits(a) >> 32) / 3) << 32);
}

// |x| = reduced * unit^3, with a reciprocal cube root of `reduced` that needs one Newton step.
template <class _Real>
struct CubeRoot {
  _Real reduced;
  _Real unit;
  _Real inverse_unit;
  _Real reciprocal;
};

template <class _Real>
__HEDDLE_MATH__ CubeRoot<_Real> start_cube_root(_Real x) {
  const _Real small = epsilon<_Real>();
  const _Real unit = select(fabs(x) < 1, small, 1 / small);
  const _Real inverse_unit = select(fabs(x) < 1, 1 / small, small);
  const _Real a = fabs(x) * (inverse_unit * inverse_unit * inverse_unit);
  _Real y = estimate_rcbrt(a);
  for (int step = Format<_Real>::kSingle ? 1 : 2; step > 0; --step) {
    const _Real h = fma(-a * y, y * y, _Real(1));  // The root is y (1 - h)^(-1/3).
    y = fma(y * h, horner(h, _Real(14.0 / 81), _Real(2.0 / 9), _Real(1.0 / 3)), y);
  }
  return {a, unit, inverse_unit, y};
}

template <class _Real>
__HEDDLE_MATH__ _Real cbrt(_Real x) {
  const CubeRoot<_Real> start = start_cube_root(x);
  const _Real inverse_square = start.reciprocal * start.reciprocal;
  const _Real y = start.reduced * inverse_square;
  const Wide<_Real> square = exact_product(y, y);
  const _Real residual = fma(-square.low, y, fma(-square.high, y, start.reduced));
  const _Real root = fma(residual, inverse_square * one_third<_Real>().high, y) * start.unit;
  return select(is_finite_nonzero(x), copysign(root, x), x);
}

template <class _Real>
__HEDDLE_MATH__ _Real rcbrt(_Real x) {
  const CubeRoot<_Real> start = start_cube_root(x);
  const _Real y = start.reciprocal;
  const Wide<_Real> product = exact_product(start.reduced, y) * y * y;
  const _Real residual = (1 - product.high) - product.low;
  const _Real root = fma(residual, y * one_third<_Real>().high, y) * start.inverse_unit;
  return select(is_finite_nonzero(x), copysign(root, x), 1 / x);
}

// A power of two that keeps the squares of a vector's larger components in range.
template <class _Real>
struct NormScale {
  _Real factor;
  _Real inverse;
  bool infinite;  // An infinite component outranks a NaN.
};

template <class _Real>
__HEDDLE_MATH__ NormScale<_Real> norm_scale(int count, const _Real* components) {
  _Real largest = 0;
  for (int i = 0; i < count; ++i) largest = at_least(largest, fabs(components[i]));
  const _Real limit = power_of_two<_Real>(Format<_Real>::kBias * 3 / 8);
  const _Real step = limit * limit;
  const bool large = largest > limit;
  const bool small = largest < 1 / limit;
  return {select(large, 1 / step, select(small, step, _Real(1))),
          select(large, step, select(small, 1 / step, _Real(1))), largest == infinity<_Real>()};
}

template <class _Real>
__HEDDLE_MATH__ _Real norm(int count, const _Real* components) {
  const NormScale<_Real> scaling = norm_scale(count, components);
  _Real sum = 0;
  for (int i = 0; i < count; ++i) {
    const _Real scaled = components[i] * scaling.factor;
    sum = fma(scaled, scaled, sum);
  }
  return select(scaling.infinite, infinity<_Real>(), sqrt(sum) * scaling.inverse);
}

template <class _Real>
__HEDDLE_MATH__ _Real rnorm(int count, const _Real* components) {
  const NormScale<_Real> scaling = norm_scale(count, components);
  Wide<_Real> sum = {0, 0};
  for (int i = 0; i < count; ++i) {
    const _Real scaled = components[i] * scaling.factor;
    sum = sum + exact_product(scaled, scaled);
  }
  const _Real y = 1 / sqrt(sum.high);
  const Wide<_Real> product = sum * y * y;
  const _Real refined = fma((1 - product.high) - product.low, y / 2, y);
  return select(scaling.infinite, _Real(0), select(sum.high == 0, y, refined * scaling.factor));
}

#define __HEDDLE_FIXED_NORM(name, general)                 \
  template <class _Real, class... _Rest>                   \
  __HEDDLE_MATH__ _Real name(_Real first, _Rest... rest) { \
    const _Real components[] = {first, rest...};           \
    return general(int(1 + sizeof...(rest)), components);  \
  }
__HEDDLE_FIXED_NORM(hypot, norm)
__HEDDLE_FIXED_NORM(rhypot, rnorm)
#undef __HEDDLE_FIXED_NORM

}  // namespace __heddle_math
