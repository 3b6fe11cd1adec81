// Every function of the maths library, in both precisions, stays within CUDA's error bound and
// gets its special cases right. Given a sample count, it prints the largest errors that it finds.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>
#include <vector>

#include "references.h"
#include "table.h"

using reference::Exact;

// X(device expression, reference, range of x, range of y, float bound, double bound, floor)
// Inputs come from the ranges, from all bit patterns, and from a list of special values. As in
// CUDA's manual, a bound is the distance in ulps from the correctly rounded result. Errors are
// measured in ulps of `floor` wherever the result is smaller.
// clang-format off
#define FUNCTIONS(X)                                                                  \
  X(sin(x), sinl(x), 2e5, 0, 2, 2, 0)                                                 \
  X(cos(x), cosl(x), 2e5, 0, 2, 2, 0)                                                 \
  X(tan(x), tanl(x), 2e5, 0, 4, 2, 0)                                                 \
  X(sinpi(x), reference::sinpi(x), 9, 0, 1, 2, 0)                                     \
  X(cospi(x), reference::cospi(x), 9, 0, 1, 2, 0)                                     \
  X(asin(x), asinl(x), 1, 0, 2, 2, 0)                                                 \
  X(acos(x), acosl(x), 1, 0, 2, 2, 0)                                                 \
  X(atan(x), atanl(x), 9, 0, 2, 2, 0)                                                 \
  X(atan2(x, y), atan2l(x, y), 9, 9, 3, 2, 0)                                         \
  X(exp(x), expl(x), 750, 0, 2, 1, 0)                                                 \
  X(exp2(x), exp2l(x), 1080, 0, 2, 1, 0)                                              \
  X(exp10(x), exp10l(x), 325, 0, 2, 1, 0)                                             \
  X(expm1(x), expm1l(x), 750, 0, 1, 1, 0)                                             \
  X(log(x), logl(x), 9, 0, 1, 1, 0)                                                   \
  X(log2(x), log2l(x), 9, 0, 1, 1, 0)                                                 \
  X(log10(x), log10l(x), 9, 0, 2, 1, 0)                                               \
  X(log1p(x), log1pl(x), 9, 0, 1, 1, 0)                                               \
  X(pow(x, y), powl(x, y), 4, 2500, 4, 2, 0)                                          \
  X(pow(x, Real(0.5)), powl(x, 0.5), 9, 0, 4, 2, 0)                                   \
  X(pow(x, Real(15)), powl(x, 15), 9, 0, 4, 2, 0)                                     \
  X(pow(x, Real(-6)), powl(x, -6), 9, 0, 4, 2, 0)                                     \
  X(sqrt(x), sqrtl(x), 9, 0, 0, 0, 0)                                                 \
  X(rsqrt(x), 1 / sqrtl(x), 9, 0, 2, 1, 0)                                            \
  X(cbrt(x), cbrtl(x), 9, 0, 1, 1, 0)                                                 \
  X(rcbrt(x), 1 / cbrtl(x), 9, 0, 1, 1, 0)                                            \
  X(hypot(x, y), hypotl(x, y), 9, 9, 3, 2, 0)                                         \
  X(rhypot(x, y), 1 / hypotl(x, y), 9, 9, 2, 1, 0)                                    \
  X(norm3d(x, y, x), hypotl(hypotl(x, y), x), 9, 9, 3, 2, 0)                          \
  X(rnorm3d(x, y, x), 1 / hypotl(hypotl(x, y), x), 9, 9, 2, 1, 0)                     \
  X(norm4d(x, y, y, y), hypotl(x, y * sqrtl(3)), 9, 9, 3, 2, 0)                       \
  X(rnorm4d(x, y, y, y), 1 / hypotl(x, y * sqrtl(3)), 9, 9, 2, 1, 0)                  \
  X(sinh(x), sinhl(x), 712, 0, 3, 2, 0)                                               \
  X(cosh(x), coshl(x), 712, 0, 2, 1, 0)                                               \
  X(tanh(x), tanhl(x), 22, 0, 2, 1, 0)                                                \
  X(asinh(x), asinhl(x), 9, 0, 3, 3, 0)                                               \
  X(acosh(x), acoshl(x), 9, 0, 4, 3, 0)                                               \
  X(atanh(x), atanhl(x), 1, 0, 3, 2, 0)                                               \
  X(erf(x), erfl(x), 7, 0, 2, 2, 0)                                                   \
  X(erfc(x), erfcl(x), 28, 0, 4, 5, 0)                                                \
  X(erfcx(x), reference::erfcx(x), 28, 0, 4, 4, 0)                                    \
  X(erfinv(x), reference::erfinv(x), 1, 0, 2, 5, 0)                                   \
  X(erfcinv(x), reference::erfcinv(x), 2, 0, 4, 6, 0)                                 \
  X(normcdf(x), reference::normcdf(x), 39, 0, 5, 5, 0)                                \
  X(normcdfinv(x), reference::normcdfinv(x), 1, 0, 5, 8, 0)                           \
  X(tgamma(x), tgammal(x), 190, 0, 5, 10, 0)                                          \
  X(lgamma(x), lgammal(x), 99, 0, 6, 4, x > -23.0001 && x < -2.2637)                  \
  X(j0(x), j0l(x), 99, 0, 9, 7, bessel_floor(x, 8))                                   \
  X(j1(x), j1l(x), 99, 0, 9, 7, bessel_floor(x, 8))                                   \
  X(y0(x), y0l(x), 99, 0, 9, 7, bessel_floor(x, 8))                                   \
  X(y1(x), y1l(x), 99, 0, 9, 7, bessel_floor(x, 8))                                   \
  X(jn(7, x), jnl(7, x), 99, 0, 9, 20, bessel_floor(x, 7))                            \
  X(yn(7, x), ynl(7, x), 99, 0, 19, 20, bessel_floor(x, 7))                           \
  X(cyl_bessel_i0(x), reference::bessel_i(0, x), 715, 0, 6, 6, 0)                     \
  X(cyl_bessel_i1(x), reference::bessel_i(1, x), 715, 0, 6, 6, 0)                     \
  X(fmod(x, y), fmodl(x, y), 1e9, 9, 0, 0, 0)                                         \
  X(remainder(x, y), remainderl(x, y), 1e9, 9, 0, 0, 0)                               \
  X((remquo(x, y, &n), n), std::isnan(remquol(x, y, &n)) ? 0 : n % 8, 1e9, 9, 0, 0, 0) \
  X(fdim(x, y), fdiml(x, y), 9, 9, 0, 0, 0)                                           \
  X(copysign(x, y), copysignl(x, y), 9, 9, 0, 0, 0)                                   \
  X(nextafter(x, y), std::nextafter(Real(x), Real(y)), 9, 9, 0, 0, 0)                 \
  X(ldexp(x, exponent(y)), Real(ldexpl(x, exponent(y))), 9, 2200, 0, 0, 0)            \
  X(frexp(x, &n), frexpl(x, &n), 9, 0, 0, 0, 0)                                       \
  X((frexp(x, &n), n), (frexpl(x, &n), n), 9, 0, 0, 0, 0)                             \
  X(logb(x), logbl(x), 9, 0, 0, 0, 0)                                                 \
  X(modf(x, &y), modfl(x, &y), 9, 0, 0, 0, 0)                                         \
  X(round(x), roundl(x), 1e7, 0, 0, 0, 0)                                             \
  X(nearbyint(x), rintl(x), 1e7, 0, 0, 0, 0)
// clang-format on

// Where Bessel functions oscillate, their bounds are absolute. Nearer in, the reference itself is
// not accurate enough right next to a zero.
Exact bessel_floor(Exact x, Exact oscillating) {
  return fabsl(x) >= oscillating ? 1 : fabsl(x) > 0.5 ? 0.002 : 0;
}

__host__ __device__ int exponent(double y) { return fabs(y) < 2e9 ? int(y) : -2147483647 - 1; }

#define FLOAT_OVERLOAD(name)                           \
  template <class... Floats>                           \
  __device__ float name(float first, Floats... rest) { \
    return name##f(first, rest...);                    \
  }
FLOAT_OVERLOAD(rhypot)
FLOAT_OVERLOAD(norm3d)
FLOAT_OVERLOAD(rnorm3d)
FLOAT_OVERLOAD(norm4d)
FLOAT_OVERLOAD(rnorm4d)

template <class Real>
struct Sample {
  Real x, y;
};

template <class Real>
std::vector<Real> special_values() {
  using Limits = std::numeric_limits<Real>;
  std::vector<Real> values;
  for (Real value : {Real(0), Limits::denorm_min(), Limits::min(), Limits::epsilon(), Real(0.5),
                     1 - Limits::epsilon() / 2, Real(1), 1 + Limits::epsilon(), Real(1.5), Real(2),
                     Real(3), Real(reference::kPi), 1 / Limits::epsilon() + 1, Limits::max(),
                     Limits::infinity(), Limits::quiet_NaN()}) {
    values.insert(values.end(), {value, -value});
  }
  return values;
}

template <class Real>
std::vector<Sample<Real>> make_samples(int count, double x_range, double y_range) {
  std::vector<Sample<Real>> samples;
  for (Real x : special_values<Real>()) {
    for (Real y : y_range == 0 ? std::vector<Real>{0} : special_values<Real>()) {
      samples.push_back({x, y});
    }
  }
  std::mt19937_64 random(1);
  const auto any = [&] {
    const auto bits = random();
    Real value;
    std::memcpy(&value, &bits, sizeof value);
    return value * 1 + 0;  // CUDA has no signaling NaNs.
  };
  // Half fill the range, and half crowd toward zero.
  const auto within = [&](double range) {
    const int shrink = random() % 2 * (random() % 20);
    return Real(std::ldexp(std::uniform_real_distribution<double>(-range, range)(random), -shrink));
  };
  for (int i = 0; i < count; ++i) {
    samples.push_back(i % 8 == 0 ? Sample<Real>{any(), any()}
                                 : Sample<Real>{within(x_range), within(y_range)});
  }
  return samples;
}

struct Survey {
  int count;
  bool report;

  template <class Real, class Function, class Error>
  void run(const char* name, double x_range, double y_range, int bound, Function function,
           Error error_of) const {
    const auto samples = make_samples<Real>(count, x_range, y_range);
    const auto results = on_device<Real>(samples, function);
    Exact worst = 0;
    size_t at = 0;
    for (size_t i = 0; i < samples.size(); ++i) {
      const Exact error = error_of(results[i], samples[i].x, samples[i].y, 0);
      if (error > worst) worst = error, at = i;
    }
    const bool good = worst <= bound + 0.5005L;  // The reference has an error too.
    mismatches += !good;
    if (report || !good) {
      std::printf("%s %-6s %-24s %5.2Lf ulp (bound %d) at %.17g, %.17g: %.17g\n",
                  good ? "ok    " : "FAILED", sizeof(Real) == 4 ? "float" : "double", name, worst,
                  bound, samples[at].x, samples[at].y, results[at]);
    }
  }
};

template <class Real>
void survey_all(const Survey& survey) {
#define RUN(call, exact, x_range, y_range, float_bound, double_bound, floor)   \
  survey.run<Real>(                                                            \
      #call, x_range, y_range, sizeof(Real) == 4 ? float_bound : double_bound, \
      [] __device__(Sample<Real> sample) -> Real {                             \
        [[maybe_unused]] Real x = sample.x, y = sample.y;                      \
        [[maybe_unused]] int n = 0;                                            \
        return call;                                                           \
      },                                                                       \
      [](Real got, Exact x, Exact y, int n) { return reference::ulp_error(got, exact, floor); });
  FUNCTIONS(RUN)
}

int main(int argc, char** argv) {
  const Survey survey{argc > 1 ? std::atoi(argv[1]) : 4000, argc > 1};
  survey_all<float>(survey);
  survey_all<double>(survey);
  return mismatches != 0;
}
