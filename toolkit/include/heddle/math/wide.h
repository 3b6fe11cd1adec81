// Numbers of twice the precision, as unevaluated sums (Dekker 1971), and constants in that form.
#pragma once

#include "format.h"

namespace __heddle_math {

template <class _Real>
struct Wide {
  _Real high;
  _Real low;

  __HEDDLE_MATH__ _Real rounded() const { return high + low; }
  __HEDDLE_MATH__ Wide operator-() const { return {-high, -low}; }
};

// Exact if |larger| >= |smaller|, or if larger is zero.
template <class _Real>
__HEDDLE_MATH__ Wide<_Real> ordered_sum(_Real larger, _Real smaller) {
  const _Real sum = larger + smaller;
  return {sum, (larger - sum) + smaller};
}

template <class _Real>
__HEDDLE_MATH__ Wide<_Real> exact_sum(_Real a, _Real b) {
  const _Real sum = a + b;
  const _Real from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

template <class _Real>
__HEDDLE_MATH__ Wide<_Real> exact_product(_Real a, _Real b) {
  const _Real product = a * b;
  return {product, fma(a, b, -product)};
}

template <class _Real>
__HEDDLE_MATH__ Wide<_Real> operator+(Wide<_Real> a, Wide<_Real> b) {
  const Wide<_Real> sum = exact_sum(a.high, b.high);
  return ordered_sum(sum.high, sum.low + (a.low + b.low));
}

template <class _Real>
__HEDDLE_MATH__ Wide<_Real> operator*(Wide<_Real> a, _Real b) {
  const Wide<_Real> product = exact_product(a.high, b);
  return {product.high, fma(a.low, b, product.low)};
}

template <class _Real>
__HEDDLE_MATH__ Wide<_Real> operator*(Wide<_Real> a, Wide<_Real> b) {
  const Wide<_Real> product = a * b.high;
  return {product.high, fma(a.high, b.low, product.low)};
}

template <class _Real>
__HEDDLE_MATH__ Wide<_Real> operator/(Wide<_Real> a, Wide<_Real> b) {
  const _Real reciprocal = 1 / b.high;
  const _Real quotient = a.high * reciprocal;
  const _Real residual = fma(-quotient, b.high, a.high) + fma(-quotient, b.low, a.low);
  return {quotient, residual * reciprocal};
}

template <class _Real>
__HEDDLE_MATH__ Wide<_Real> widen(_Real x) {
  return {x, 0};
}

#define __HEDDLE_CONSTANT(name, high, low)                       \
  template <class _Real>                                         \
  __HEDDLE_MATH__ Wide<_Real> name() {                           \
    return {_Real(high), _Real(((high) - _Real(high)) + (low))}; \
  }
__HEDDLE_CONSTANT(pi, 3.141592653589793, 1.2246467991473532e-16)
__HEDDLE_CONSTANT(half_pi, 1.5707963267948966, 6.123233995736766e-17)
__HEDDLE_CONSTANT(two_over_pi, 0.6366197723675814, -3.935735335036497e-17)
__HEDDLE_CONSTANT(half_root_pi, 0.886226925452758, -3.8332932499128993e-17)
__HEDDLE_CONSTANT(ln_root_two_pi, 0.9189385332046728, -3.8782941580672414e-17)
__HEDDLE_CONSTANT(root_two, 1.4142135623730951, -9.667293313452913e-17)
__HEDDLE_CONSTANT(one_third, 0.3333333333333333, 1.850371707708594e-17)
__HEDDLE_CONSTANT(ln_2, 0.6931471805599453, 2.3190468138462996e-17)
__HEDDLE_CONSTANT(ln_10, 2.302585092994046, -2.1707562233822494e-16)
__HEDDLE_CONSTANT(log2_e, 1.4426950408889634, 2.0355273740931033e-17)
__HEDDLE_CONSTANT(log10_e, 0.4342944819032518, 1.098319650216765e-17)
__HEDDLE_CONSTANT(log10_2, 0.3010299956639812, -2.8037281277851704e-18)
#undef __HEDDLE_CONSTANT

}  // namespace __heddle_math
