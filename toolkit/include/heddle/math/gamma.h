// The gamma function and its logarithm. Single precision goes through double.
#pragma once

#include "exponential.h"
#include "logarithm.h"
#include "special_polynomials.h"
#include "trigonometric.h"

namespace __heddle_math {

// The number factor * exp(logarithm).
struct Gamma {
  Wide<double> factor;
  Wide<double> logarithm;
};

// For x >= 1/2, up to where lgamma overflows.
__HEDDLE_MATH_LARGE__ Gamma gamma_parts(double x) {
  if (x < 1.5) return {widen(1.0), exact_product(x - 1, lgamma_near_one_polynomial(x - 1))};
  if (x < 10) {
    Wide<double> factor = widen(1.0);
    while (x > 2.5) factor = factor * --x;
    return {factor, exact_product(x - 2, lgamma_near_two_polynomial(x - 2))};
  }
  const double correction = stirling_polynomial(1 / (x * x)) / x - 0.5;
  const Wide<double> leading = (wide_log(x) + widen(-1.0)) * (x - 0.5);
  return {widen(1.0), leading + ln_root_two_pi<double>() + widen(correction)};
}

// gamma(x) gamma(-x), for an x that is no integer.
__HEDDLE_MATH__ Wide<double> gamma_reflection(double x) {
  return -pi<double>() / exact_product(x, sinpi(x));
}

__HEDDLE_MATH_LARGE__ double tgamma(double x) {
  if (x < 0 && x == rint(x)) return not_a_number<double>();
  if (fabs(x) < 0.5) return exp(x * lgamma_near_one_polynomial(x)) / x;
  const Gamma parts = gamma_parts(at_most(fabs(x), 200.0));
  if (x > 0) return exp_of_wide(parts.logarithm).times(parts.factor);
  return exp_of_wide(-parts.logarithm).times(gamma_reflection(x) / parts.factor);
}

__HEDDLE_MATH_LARGE__ double lgamma(double x) {
  const double a = fabs(x);
  if (x <= 0 && x == rint(x)) return infinity<double>();
  if (a < 0.5) return fma(x, lgamma_near_one_polynomial(x), -log(a));
  if (!(a < 1e18)) return a * (log(a) - 1);
  Gamma parts = gamma_parts(a);
  if (x < 0) parts = {gamma_reflection(x) / parts.factor, -parts.logarithm};
  const Wide<double> correction = widen(parts.factor.low / parts.factor.high);
  return (wide_log(fabs(parts.factor.high)) + correction + parts.logarithm).high;
}

__HEDDLE_MATH__ float tgamma(float x) { return float(tgamma(double(x))); }
__HEDDLE_MATH__ float lgamma(float x) { return float(lgamma(double(x))); }

}  // namespace __heddle_math
