// Circular functions and their inverses.
#pragma once

#include "angle_reduction.h"
#include "elementary_polynomials.h"

namespace __heddle_math {

template <class _Real>
struct SineCosine {
  _Real sine;
  _Real cosine;

  __HEDDLE_MATH__ void store(_Real* sine_out, _Real* cosine_out) const {
    *sine_out = sine;
    *cosine_out = cosine;
  }
};

template <class _Real>
__HEDDLE_MATH__ SineCosine<_Real> rotate(SineCosine<_Real> point, Bits<_Real> quarter_turns) {
  const int top = 8 * sizeof(_Real) - 1;
  const bool odd = quarter_turns & 1;
  const Bits<_Real> half_turn = quarter_turns << (top - 1);
  return {flip_sign(select(odd, point.cosine, point.sine), half_turn),
          flip_sign(select(odd, point.sine, point.cosine), half_turn ^ quarter_turns << top)};
}

template <class _Real>
__HEDDLE_MATH__ SineCosine<_Real> sine_cosine(Angle<_Real> angle) {
  const _Real r = angle.rest.high;
  const _Real z = r * r;
  const _Real cube = fma(r, z, _Real(0));  // Never -0, which would make sin(-0) positive.
  const SineCosine<_Real> point = {fma(sin_polynomial(z), cube, r),
                                   fma(cos_polynomial(z), z, _Real(1))};
  return rotate(point, angle.quarter_turns);
}

// The cosine's bits above the sine's.
__HEDDLE_MATH_SLOW__ unsigned long long __heddle_slow_sincosf(float x) {
  const SineCosine<float> point = sine_cosine(reduce_huge_angle(x));
  return (unsigned long long)to_bits(point.cosine) << 32 | to_bits(point.sine);
}

__HEDDLE_MATH_SLOW__ double __heddle_slow_sin(double x, unsigned more_quarter_turns) {
  Angle<double> angle = reduce_huge_angle(x);
  angle.quarter_turns += more_quarter_turns;
  return sine_cosine(angle).sine;
}

__HEDDLE_MATH__ SineCosine<float> huge_sine_cosine(float x) {
  const unsigned long long both = __heddle_slow_sincosf(x);
  return {from_bits(unsigned(both)), from_bits(unsigned(both >> 32))};
}

__HEDDLE_MATH__ SineCosine<double> huge_sine_cosine(double x) {
  return {__heddle_slow_sin(x, 0), __heddle_slow_sin(x, 1)};
}

// sin(x) and cos(x) of one x share a call, and so all the work and the one branch.
template <class _Real>
__HEDDLE_MATH_LATE__ SineCosine<_Real> __heddle_late_sine_cosine(_Real x) {
  SineCosine<_Real> point = sine_cosine(reduce_angle(x));
  if (is_huge_angle(x)) point = huge_sine_cosine(x);
  return point;
}

template <class _Real>
__HEDDLE_MATH__ _Real sin(_Real x) {
  return __heddle_late_sine_cosine(x).sine;
}

template <class _Real>
__HEDDLE_MATH__ _Real cos(_Real x) {
  return __heddle_late_sine_cosine(x).cosine;
}

__HEDDLE_MATH__ float tangent(Angle<float> angle) {
  const float r = angle.rest.high;
  const float t = fma(tan_polynomial(r * r) * (r * r), r, r);
  return select<float>(angle.quarter_turns & 1, -1 / t, t);
}

__HEDDLE_MATH__ double tangent(Angle<double> angle) {
  const double r = angle.rest.high;
  const double z = r * r;
  const double from_low = fma(angle.rest.low, z, angle.rest.low);
  const Wide<double> t = ordered_sum(r, fma(tan_polynomial(z) * z, r, from_low));
  return select<double>(angle.quarter_turns & 1, (widen(-1.0) / t).rounded(), t.high);
}

template <class _Real>
__HEDDLE_MATH_SLOW__ _Real __heddle_slow_tan(_Real x) {
  return tangent(reduce_huge_angle(x));
}

__HEDDLE_MATH__ float tan(float x) {
  const float result = tangent(reduce_angle(x));
  return is_huge_angle(x) ? __heddle_slow_tan(x) : result;
}

__HEDDLE_MATH__ double tan(double x) {
  const double result = select(x == 0, x, tangent(reduce_angle_widely(x)));
  return is_huge_angle(x) ? __heddle_slow_tan(x) : result;
}

// The sine and cosine of pi x. The reduction is exact.
template <class _Real>
__HEDDLE_MATH__ SineCosine<_Real> sine_cosine_pi(_Real x) {
  const _Real half_turns = fma(rint(fabs(x) / 2), _Real(-2), fabs(x));
  const Integer<_Real> k = nearest_integer(half_turns, _Real(2));
  const _Real r = fma(k.value, _Real(-0.5), half_turns);
  const _Real z = r * r;
  const _Real sine = fma(r, pi<_Real>().high, r * fma(sinpi_polynomial(z), z, pi<_Real>().low));
  const SineCosine<_Real> point =
      rotate<_Real>({sine, fma(cospi_polynomial(z), z, _Real(1))}, k.low_bits);
  // IEEE 754 wants the cosine's zeros positive, and the sine's with the sign of x.
  return {flip_sign(point.sine + 0, to_bits(x)), point.cosine + 0};
}

template <class _Real>
__HEDDLE_MATH__ _Real sinpi(_Real x) {
  return sine_cosine_pi(x).sine;
}

template <class _Real>
__HEDDLE_MATH__ _Real cospi(_Real x) {
  return sine_cosine_pi(x).cosine;
}

// quarter_turns * pi / 2 + x * (1 + excess).
template <class _Real>
__HEDDLE_MATH__ _Real assemble_angle(_Real quarter_turns, _Real x, _Real excess) {
  const Wide<_Real> quarter = half_pi<_Real>();
  return fma(quarter_turns, quarter.high, x) + fma(x, excess, quarter_turns * quarter.low);
}

// Up to 1/2, asin|x| is base * (1 + excess). Beyond, acos|x| is: twice asin(sqrt((1 - |x|) / 2)).
template <class _Real>
struct Arcsine {
  bool beyond_half;
  _Real base;
  _Real excess;
};

template <class _Real>
__HEDDLE_MATH__ Arcsine<_Real> start_arcsine(_Real x) {
  const _Real a = fabs(x);
  const bool beyond_half = a > _Real(0.5);
  const _Real z = select(beyond_half, fma(a, _Real(-0.5), _Real(0.5)), a * a);
  return {beyond_half, select(beyond_half, 2 * sqrt(z), a), z * asin_polynomial(z)};
}

template <class _Real>
__HEDDLE_MATH__ _Real asin(_Real x) {
  const Arcsine<_Real> arc = start_arcsine(x);
  const _Real base = select(arc.beyond_half, -arc.base, arc.base);
  return copysign(assemble_angle(select<_Real>(arc.beyond_half, 1, 0), base, arc.excess), x);
}

template <class _Real>
__HEDDLE_MATH__ _Real acos(_Real x) {
  const Arcsine<_Real> arc = start_arcsine(x);
  const _Real quarter_turns = select<_Real>(arc.beyond_half, select<_Real>(x < 0, 2, 0), 1);
  const _Real base = copysign(arc.base, select(arc.beyond_half, x, -x));
  return assemble_angle(quarter_turns, base, arc.excess);
}

// quarter_turns * pi / 2 + atan(slope), for |slope| <= 1.
template <class _Real>
__HEDDLE_MATH__ _Real arctangent(_Real quarter_turns, _Real slope) {
  const _Real z = slope * slope;
  return assemble_angle(quarter_turns, slope, z * atan_polynomial(z));
}

template <class _Real>
__HEDDLE_MATH__ _Real atan(_Real x) {
  const _Real a = fabs(x);
  return copysign(arctangent(select<_Real>(a > 1, 1, 0), select(a > 1, -1 / a, a)), x);
}

template <class _Real>
__HEDDLE_MATH__ _Real atan2(_Real y, _Real x) {
  const _Real run = fabs(x);
  const _Real rise = fabs(y);
  const bool steep = rise > run;
  const _Real quotient = select(steep, -run, rise) / select(steep, rise, run);
  // Two zeros and two infinities have no quotient.
  const _Real slope = select(rise == run, select<_Real>(rise == 0, 0, 1), quotient);
  const _Real quarter_turns = select<_Real>(steep, 1, select<_Real>(sign_bit(x), 2, 0));
  return copysign(arctangent(quarter_turns, flip_sign(slope, to_bits(x))), y);
}

}  // namespace __heddle_math
