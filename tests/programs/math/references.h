// Long double references for the functions that the C library lacks, and the measure of error.
#pragma once

#include <cmath>
#include <limits>

namespace reference {

using Exact = long double;
constexpr Exact kPi = 3.14159265358979323846264338327950288L;
constexpr Exact kInfinity = std::numeric_limits<Exact>::infinity();
constexpr Exact kNan = std::numeric_limits<Exact>::quiet_NaN();

inline Exact sinpi(Exact x) {
  const Exact whole = rintl(x);
  if (x == whole && std::isfinite(x)) return copysignl(0, x);
  return sinl(kPi * (x - whole)) * (fmodl(whole, 2) == 0 ? 1 : -1);
}

inline Exact cospi(Exact x) { return sinpi(0.5L - fmodl(fabsl(x), 2)) + 0; }

// exp(c x^2), without the error of a rounded square.
inline Exact gaussian(Exact c, Exact x) {
  const Exact square = x * x;
  return expl(c * square) * (square < 1e4 ? 1 + c * fmal(x, x, -square) : 1);
}

inline Exact erfcx(Exact x) {
  if (x < 30) return gaussian(1, x) * erfcl(x);
  Exact sum = 1;
  for (int n = 12; n > 0; --n) sum = 1 - sum * (n - 0.5L) / (x * x);
  return sum / (x * sqrtl(kPi));
}

inline Exact normcdf(Exact x) {
  return x < 0 ? erfcx(-x / sqrtl(2)) * gaussian(-0.5L, x) / 2 : erfcl(-x / sqrtl(2)) / 2;
}

// Newton's method on erf near zero, and on log(erfc) in the tails.
inline Exact inverse_erf(Exact x, Exact tail) {
  if (!(tail > 0)) return tail == 0 ? copysignl(kInfinity, x) : kNan;
  Exact y = sqrtl(-logl(tail));
  for (int step = 0; step < 8; ++step) {
    const Exact gap = tail > 0.5L ? fabsl(x) - erfl(y) : logl(erfcl(y) / tail) * erfcl(y);
    y += gap * expl(y * y) * sqrtl(kPi) / 2;
  }
  return copysignl(y, x);
}

inline Exact erfinv(Exact x) { return inverse_erf(x, 1 - fabsl(x)); }
inline Exact erfcinv(Exact x) { return inverse_erf(1 - x, x > 1 ? 2 - x : x); }
inline Exact normcdfinv(Exact p) { return 0 - sqrtl(2) * erfcinv(2 * p); }

inline Exact bessel_i(int order, Exact x) {
  Exact term = order == 0 ? 1 : x / 2;
  Exact sum = term;
  for (int k = 1; fabsl(term) > fabsl(sum) * 1e-22L; ++k) {
    term *= x * x / (4.0L * k * (k + order));
    sum += term;
  }
  return order == 0 && !std::isfinite(x) ? fabsl(x) : sum;
}

// The error in units of the last place of `want`, or of `floor` if that is larger. A wrong NaN,
// infinity or sign of zero is an infinite error.
template <class Real>
Exact ulp_error(Real got, Exact want, Exact floor) {
  using Limits = std::numeric_limits<Real>;
  if (std::isnan(got) || std::isnan(want))
    return std::isnan(got) == std::isnan(want) ? 0 : kInfinity;
  if (std::isinf(got) || std::isinf(want)) return got == Real(want) ? 0 : kInfinity;
  if (want == 0 && floor == 0)
    return got == 0 && std::signbit(got) == std::signbit(want) ? 0 : kInfinity;
  const Exact magnitude = fmaxl(fmaxl(fabsl(want), floor), Limits::min());
  return fabsl(got - want) / ldexpl(Limits::epsilon(), ilogbl(magnitude));
}

}  // namespace reference
