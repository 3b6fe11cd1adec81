// C++'s overloads, complex numbers and CUDA's extra functions work alike on the host and the
// device, and results that can be exact are.
#include <cuComplex.h>
#include <math_constants.h>

#include <climits>
#include <cmath>
#include <complex>
#include <cstdio>
#include <type_traits>

#define EXPECT(...) \
  if (!(__VA_ARGS__)) failures += 1, printf("FAILED on the %s: %s\n", side, #__VA_ARGS__)
#define EXPECT_TYPE(Type, ...) static_assert(std::is_same<decltype(__VA_ARGS__), Type>::value)
#define EXPECT_NEAR(a, b) EXPECT(std::abs((a) - (b)) < 1e-5)

// `one` is 1, which the compiler cannot know.
__host__ __device__ int check_both_sides(const char* side, int one) {
  int failures = 0;
  const float f = one;
  const double d = one;
  int n = 0;

#define UNARY(name)                                            \
  EXPECT_TYPE(float, name(f));                                 \
  EXPECT_TYPE(float, std::name(f));                            \
  EXPECT_TYPE(double, std::name(one));                         \
  EXPECT(name(f) == name##f(f) && std::name(f) == name##f(f)); \
  EXPECT(name(one) == name(d) && std::name(one) == name(d) && std::name(size_t(one)) == name(d));
#define BINARY(name)                                                                       \
  EXPECT_TYPE(float, std::name(f, f));                                                     \
  EXPECT_TYPE(double, std::name(f, d));                                                    \
  EXPECT(name(f, 3 * f) == name##f(f, 3 * f) && std::name(f, 3 * f) == name##f(f, 3 * f)); \
  EXPECT(name(one, 3 * f) == name(d, 3 * d) && std::name(d, 3 * one) == name(d, 3 * d));
  // clang-format off
  UNARY(acos) UNARY(acosh) UNARY(asin) UNARY(asinh) UNARY(atan) UNARY(atanh) UNARY(cbrt) UNARY(ceil)
  UNARY(cos) UNARY(cosh) UNARY(erf) UNARY(erfc) UNARY(exp) UNARY(exp2) UNARY(expm1) UNARY(fabs)
  UNARY(floor) UNARY(lgamma) UNARY(log) UNARY(log10) UNARY(log1p) UNARY(log2) UNARY(logb)
  UNARY(nearbyint) UNARY(rint) UNARY(round) UNARY(sin) UNARY(sinh) UNARY(sqrt) UNARY(tan) UNARY(tanh)
  UNARY(tgamma) UNARY(trunc)
  BINARY(atan2) BINARY(copysign) BINARY(fdim) BINARY(fmax) BINARY(fmin) BINARY(fmod) BINARY(hypot)
  BINARY(nextafter) BINARY(pow) BINARY(remainder)
  EXPECT_TYPE(float, std::abs(f));
  // clang-format on
  EXPECT(abs(-1.5f * f) == 1.5f && std::abs(-1.5 * d) == 1.5 && std::abs(-one) == 1);
  EXPECT(std::fma(f, 2, 3) == 5 && std::ldexp(one, 4) == 16 && std::scalbn(f, -1) == 0.5f);
  EXPECT(std::frexp(12 * one, &n) == 0.75 && n == 4);
  EXPECT(std::remquo(7 * one, 2, &n) == -1 && n == 4);
  EXPECT(std::ilogb(12 * f) == 3 && std::lround(2.5 * d) == 3 && std::llrint(2.5f * f) == 2);
  EXPECT(std::isnan(nanf("") * f) && isinf(INFINITY * d) && std::isfinite(one) && !isnan(f));
  EXPECT(std::signbit(-f) && std::isnormal(f) && std::fpclassify(1e-40f * f) == FP_SUBNORMAL);
  EXPECT(std::isless(f, 2) && std::isunordered(d, NAN) && !std::isgreater(f, f));
  EXPECT(min(f, 2.0) == 1 && max(f, 2 * f) == 2 && min(d * NAN, d) == 1);

  double factorial = 1;
  for (int k = one; k <= 10; factorial *= k++) {
    const double power = rint(pow(10, k * d));
    EXPECT(pow(k * d, 5 * d) == k * k * k * k * k && powf(k * f, 4 * f) == k * k * k * k);
    EXPECT(exp2f(k) == 1 << k && log2f(1 << k) == k && log10(power) == k && log10f(power) == k);
    EXPECT(cbrtf(k * k * k) == k && hypotf(3 * k, 4 * k) == 5 * k && tgamma(k * d) == factorial);
  }

  EXPECT(rsqrtf(4 * f) == 0.5f && rsqrt(4 * d) == 0.5 && rcbrt(8 * d) == 0.5);
  EXPECT(sinpi(d / 2) == 1 && cospif(f) == -1 && normcdf(d - 1) == 0.5 && erfcxf(f - 1) == 1);
  EXPECT_NEAR(erfinv(erf(d)), 1);
  EXPECT_NEAR(erfcinvf(erfcf(f)), 1);
  EXPECT_NEAR(normcdfinv(normcdf(d)), 1);
  float sine, cosine;
  sincos(f, &sine, &cosine);
  EXPECT_NEAR(sine, sinf(f));
  sincospif(f, &sine, &cosine);
  EXPECT(sine == 0 && cosine == -1);

  const cuComplex z = make_cuComplex(3 * f, 4 * f);
  const cuDoubleComplex w = cuComplexFloatToDouble(cuConjf(z));
  EXPECT(cuCabsf(z) == 5 && cuCrealf(cuCmulf(z, z)) == -7 && cuCimagf(cuCfmaf(z, z, z)) == 28);
  EXPECT(cuCimag(cuCadd(w, w)) == -8 && cuCreal(cuCsub(w, w)) == 0);
  EXPECT_NEAR(cuCimag(cuCdiv(make_cuDoubleComplex(25e300, 0), make_cuDoubleComplex(3e300, 4e300))),
              -4);
  return failures;
}

__device__ int device_failures;

__global__ void check_device(int one) {
  const char* side = "device";
  int failures = check_both_sides(side, one);
  const float f = one;
  EXPECT(ilogbf(f - 1) == INT_MIN && ilogb(CUDART_INF * one) == INT_MAX && isnan(CUDART_NAN_F));
  EXPECT(isnan(jn(-one, 1.0)) && fdividef(f, 4) == 0.25f && exp10f(2 * f) == 100);
  EXPECT(__hiloint2double(__double2hiint(CUDART_PI * f), __double2loint(CUDART_PI * f)) == M_PI);
  const float components[] = {f, 2 * f, 2 * f, 4 * f, 12 * f};
  EXPECT(normf(5, components) == 13 && rnormf(4, components) == 0.2f);

#ifdef __clang__  // Only Clang offers std::complex on the device.
  const std::complex<float> z(3 * f, 4 * f);
  const std::complex<double> w(z);
  EXPECT(z * z == std::complex<float>(-7, 24) && std::abs(z) == 5);
  EXPECT_NEAR(25.0 / w, std::conj(w));
  EXPECT_NEAR(std::exp(std::log(z)), z);
  EXPECT_NEAR(std::sqrt(w), std::complex<double>(2, 1));
  EXPECT_NEAR(std::pow(std::sin(w), 2) + std::pow(std::cos(w), 2.0), 1.0);
#endif
  device_failures = failures;
}

int main(int argc, char**) {
  int failures = -1;
  check_device<<<1, 1>>>(argc);
  cudaMemcpyFromSymbol(&failures, device_failures, sizeof failures);
  return failures != 0 || check_both_sides("host", argc) != 0;
}
