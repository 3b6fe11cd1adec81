// Bessel functions of integer order. Single precision goes through double.
#pragma once

#include "bessel_polynomials.h"
#include "exponential.h"
#include "logarithm.h"
#include "manipulation.h"
#include "trigonometric.h"

namespace __heddle_math {

struct Cylinder {
  double j;
  double y;
};

// J and Y of order 0 or 1 for x >= 8, from Hankel's expansion.
__HEDDLE_MATH_LARGE__ Cylinder bessel_far(int order, double x) {
  if (x == infinity<double>()) return {0, 0};
  const double z = 1 / (x * x);
  const double p = order == 0 ? hankel_p0_polynomial(z) : hankel_p1_polynomial(z);
  const double q = (order == 0 ? hankel_q0_polynomial(z) : hankel_q1_polynomial(z)) / x;
  // sqrt(2) times the sine and cosine of x - pi / 4 - order * pi / 2.
  const SineCosine<double> at_x = __heddle_late_sine_cosine(x);
  const SineCosine<double> phase =
      rotate<double>({at_x.sine - at_x.cosine, at_x.sine + at_x.cosine}, -order);
  const double amplitude = 0.5 / (half_root_pi<double>().high * sqrt(x));
  return {amplitude * fma(p, phase.cosine, -q * phase.sine),
          amplitude * fma(p, phase.sine, q * phase.cosine)};
}

__HEDDLE_MATH_LARGE__ double j0(double x) {
  return fabs(x) < 8 ? j0_polynomial(fabs(x)) : bessel_far(0, fabs(x)).j;
}

__HEDDLE_MATH_LARGE__ double j1(double x) {
  return flip_sign(fabs(x) < 8 ? j1_polynomial(fabs(x)) : bessel_far(1, fabs(x)).j, to_bits(x));
}

__HEDDLE_MATH_LARGE__ double y0(double x) {
  if (x >= 8) return bessel_far(0, x).y;
  if (x >= 0.6) return y0_polynomial(x);
  return fma(two_over_pi<double>().high, log(x) * j0_polynomial(x), y0_regular_polynomial(x * x));
}

__HEDDLE_MATH_LARGE__ double y1(double x) {
  if (x >= 8) return bessel_far(1, x).y;
  if (x >= 0.6) return y1_polynomial(x);
  if (x == 0) return -infinity<double>();
  const double c = two_over_pi<double>().high;
  return fma(c, log(x) * j1_polynomial(x), x * y1_regular_polynomial(x * x)) - c / x;
}

// Runs the recurrence that J and Y share from orders 0 and 1 up to `order`, or until it overflows.
__HEDDLE_MATH_LARGE__ double raise_order(int order, double x, double previous, double current) {
  if (order == 0) return previous;
  for (int n = 1; n < order && is_finite(current); ++n) {
    const double next = fma(2.0 * n / x, current, -previous);
    previous = current;
    current = next;
  }
  return current;
}

// J(order, x) for 0 <= x < order, where only the downward recurrence is stable. It runs on the
// ratios J(n) / J(n - 1), which cannot overflow, from a start so high that its error dies out.
__HEDDLE_MATH_LARGE__ double bessel_j_below_order(int order, double x) {
  const int stable = int(x);
  double ratio = 0;
  double product = 1;
  for (double n = order + 20 + floor(4 * sqrt(double(order))); n > stable && product != 0; --n) {
    ratio = x / fma(-x, ratio, 2 * n);
    if (n <= order) product *= ratio;
  }
  return product * raise_order(stable, x, j0(x), j1(x));
}

// As in CUDA, a negative order gives NaN.
__HEDDLE_MATH_LARGE__ double jn(int order, double x) {
  if (order < 0) return not_a_number<double>();
  const double a = fabs(x);
  const double result =
      a < order && order > 1 ? bessel_j_below_order(order, a) : raise_order(order, a, j0(a), j1(a));
  return order % 2 == 0 ? result : flip_sign(result, to_bits(x));
}

__HEDDLE_MATH_LARGE__ double yn(int order, double x) {
  return order < 0 ? not_a_number<double>() : raise_order(order, x, y0(x), y1(x));
}

// The modified function I of order 0 or 1, for a >= 0.
__HEDDLE_MATH_LARGE__ double modified_bessel(int order, double a) {
  if (a < 6) return order == 0 ? i0_polynomial(a * a) : a * i1_polynomial(a * a);
  a = at_most(a, 720.0);
  const double series = order == 0 ? i0_tail_polynomial(1 / a) : i1_tail_polynomial(1 / a);
  return exp_of_wide(widen(a)).times(widen(series) / widen(sqrt(a)));
}

__HEDDLE_MATH__ double cyl_bessel_i0(double x) { return modified_bessel(0, fabs(x)); }
__HEDDLE_MATH__ double cyl_bessel_i1(double x) { return copysign(modified_bessel(1, fabs(x)), x); }

__HEDDLE_MATH__ float j0(float x) { return float(j0(double(x))); }
__HEDDLE_MATH__ float j1(float x) { return float(j1(double(x))); }
__HEDDLE_MATH__ float y0(float x) { return float(y0(double(x))); }
__HEDDLE_MATH__ float y1(float x) { return float(y1(double(x))); }
__HEDDLE_MATH__ float jn(int order, float x) { return float(jn(order, double(x))); }
__HEDDLE_MATH__ float yn(int order, float x) { return float(yn(order, double(x))); }
__HEDDLE_MATH__ float cyl_bessel_i0(float x) { return float(cyl_bessel_i0(double(x))); }
__HEDDLE_MATH__ float cyl_bessel_i1(float x) { return float(cyl_bessel_i1(double(x))); }

}  // namespace __heddle_math
