// The error function, the normal distribution, and their inverses.
#pragma once

#include "exponential.h"
#include "logarithm.h"
#include "special_polynomials.h"

namespace __heddle_math {

template <class _Real>
__HEDDLE_MATH__ _Real erf(_Real x) {
  const _Real a = at_most(fabs(x), _Real(Format<_Real>::kSingle ? 4 : 6));
  const _Real near_zero = fma(erf_polynomial(a * a), a, a);
  return copysign(select(a < 1, near_zero, 1 - exp_in_range(log_erfc_polynomial(a))), x);
}

// exp(a^2) erfc(a) for a finite a >= 0, in the variable of Shepherd and Laframboise (1981).
template <class _Real>
__HEDDLE_MATH__ Wide<_Real> scaled_erfc(_Real a) {
  const _Real u = a / (a + 3);
  const _Real excess = u * erfcx_polynomial(fma(_Real(2), u, _Real(-1)));
  return ordered_sum(_Real(0.5), excess / 2) / exact_sum(a, _Real(0.5));
}

// Beyond this, erfc and the normal distribution's tail are zero in both formats.
template <class _Real>
__HEDDLE_MATH__ _Real tail_limit() {
  return 40;
}

template <class _Real>
__HEDDLE_MATH__ _Real erfc(_Real x) {
  const _Real a = at_most(fabs(x), tail_limit<_Real>());
  const _Real tail = exp_of_wide(exact_product(-a, a)).times(scaled_erfc(a));
  return select(x < 0, 2 - tail, tail);
}

template <class _Real>
__HEDDLE_MATH__ _Real erfcx(_Real x) {
  const _Real a = fabs(x);
  const _Real positive = select(a == infinity<_Real>(), _Real(0), scaled_erfc(a).rounded());
  return select(x < 0, fma(_Real(2), exp_of_wide(exact_product(a, a)).value(), -positive),
                positive);
}

template <class _Real>
__HEDDLE_MATH__ _Real normcdf(_Real x) {
  const _Real a = at_most(fabs(x), tail_limit<_Real>());
  const Wide<_Real> scaled = scaled_erfc((root_two<_Real>() * (a / 2)).rounded());
  const _Real tail = exp_of_wide(exact_product(-a / 2, a)).times(scaled * _Real(0.5));
  return select(x > 0, 1 - tail, tail);
}

// erfinv(x), given 1 - x^2 accurately, in the variable of Giles (2010).
template <class _Real>
__HEDDLE_MATH__ _Real inverse_erf(_Real x, _Real one_less_square) {
  const _Real w = -log(one_less_square);
  if (__builtin_expect(w > _Real(6.25), false)) {
    const _Real s = sqrt(w);
    return copysign(s + erfinv_tail_polynomial(1 / sqrt(s)), x);
  }
  const Wide<_Real> slope = half_root_pi<_Real>();
  return copysign(fma(x, slope.high, x * fma(erfinv_polynomial(w), w, slope.low)), x);
}

template <class _Real>
__HEDDLE_MATH__ _Real erfinv(_Real x) {
  return inverse_erf(x, fma(-x, x, _Real(1)));
}

template <class _Real>
__HEDDLE_MATH__ _Real erfcinv(_Real x) {
  return inverse_erf(1 - x, x * (2 - x));
}

template <class _Real>
__HEDDLE_MATH__ _Real normcdfinv(_Real p) {
  return fma(-root_two<_Real>().high, erfcinv(2 * p), _Real(0));
}

}  // namespace __heddle_math
