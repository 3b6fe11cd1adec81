// The functions that CUDA adds to those of <cmath>. The host gets those that its C library lacks.
#pragma once

#include "bessel.h"
#include "standard_functions.h"

// name(double) and namef(float) on one side.
#define __HEDDLE_C_FORMS(side, name)                                                       \
  static side __forceinline__ double name(double __x) { return __heddle_math::name(__x); } \
  static side __forceinline__ float name##f(float __x) { return __heddle_math::name(__x); }
// name(float) and name(integer) on both sides.
#define __HEDDLE_OVERLOADS(name)                                         \
  __HEDDLE_HOST_DEVICE__ float name(float __x) { return name##f(__x); }  \
  template <class _X>                                                    \
  __HEDDLE_HOST_DEVICE__ __HEDDLE_FOR_NUMBERS(double, _X) name(_X __x) { \
    return name(double(__x));                                            \
  }
#define __HEDDLE_EVERYWHERE(name) \
  __HEDDLE_C_FORMS(__device__, name) __HEDDLE_C_FORMS(__host__, name) __HEDDLE_OVERLOADS(name)
#define __HEDDLE_ON_DEVICE(name) __HEDDLE_C_FORMS(__device__, name) __HEDDLE_OVERLOADS(name)

__HEDDLE_EVERYWHERE(cyl_bessel_i0)
__HEDDLE_EVERYWHERE(cyl_bessel_i1)
__HEDDLE_EVERYWHERE(erfcinv)
__HEDDLE_EVERYWHERE(erfcx)
__HEDDLE_EVERYWHERE(erfinv)
__HEDDLE_EVERYWHERE(normcdf)
__HEDDLE_EVERYWHERE(normcdfinv)
__HEDDLE_EVERYWHERE(rcbrt)
__HEDDLE_ON_DEVICE(j0)
__HEDDLE_ON_DEVICE(j1)
__HEDDLE_ON_DEVICE(y0)
__HEDDLE_ON_DEVICE(y1)

// C23 took up these three, and newer C libraries have them.
#if !defined(__GLIBC__) || __GLIBC__ * 100 + __GLIBC_MINOR__ < 241
__HEDDLE_C_FORMS(__host__, cospi)
__HEDDLE_C_FORMS(__host__, sinpi)
#endif
#if !defined(__GLIBC__) || __GLIBC__ * 100 + __GLIBC_MINOR__ < 242
static inline double rsqrt(double __x) { return 1 / sqrt(__x); }
static inline float rsqrtf(float __x) { return float(rsqrt(double(__x))); }
#endif
__HEDDLE_ON_DEVICE(cospi)
__HEDDLE_ON_DEVICE(sinpi)

__HEDDLE_DEVICE__ double rsqrt(double __x) { return __HEDDLE_F64(rsqrt_approx, __x); }
__HEDDLE_DEVICE__ float rsqrtf(float __x) { return __HEDDLE_F32(rsqrt_approx, __x); }
__HEDDLE_OVERLOADS(rsqrt)

__HEDDLE_DEVICE__ double exp10(double __x) { return __heddle_math::exp10(__x); }
__HEDDLE_DEVICE__ float exp10f(float __x) { return __HEDDLE_PRECISE_OR_FAST(exp10)(__x); }
__HEDDLE_OVERLOADS(exp10)

#undef __HEDDLE_C_FORMS
#undef __HEDDLE_OVERLOADS
#undef __HEDDLE_EVERYWHERE
#undef __HEDDLE_ON_DEVICE

#define __HEDDLE_EXTRAS(Real, f)                                                                   \
  __HEDDLE_DEVICE__ Real jn##f(int __order, Real __x) { return __heddle_math::jn(__order, __x); }  \
  __HEDDLE_DEVICE__ Real yn##f(int __order, Real __x) { return __heddle_math::yn(__order, __x); }  \
  __HEDDLE_HOST_DEVICE__ void sincospi##f(Real __x, Real* __sine, Real* __cosine) {                \
    __heddle_math::sine_cosine_pi(__x).store(__sine, __cosine);                                    \
  }                                                                                                \
  __HEDDLE_DEVICE__ Real rhypot##f(Real __x, Real __y) { return __heddle_math::rhypot(__x, __y); } \
  __HEDDLE_DEVICE__ Real norm3d##f(Real __x, Real __y, Real __z) {                                 \
    return __heddle_math::hypot(__x, __y, __z);                                                    \
  }                                                                                                \
  __HEDDLE_DEVICE__ Real rnorm3d##f(Real __x, Real __y, Real __z) {                                \
    return __heddle_math::rhypot(__x, __y, __z);                                                   \
  }                                                                                                \
  __HEDDLE_DEVICE__ Real norm4d##f(Real __x, Real __y, Real __z, Real __w) {                       \
    return __heddle_math::hypot(__x, __y, __z, __w);                                               \
  }                                                                                                \
  __HEDDLE_DEVICE__ Real rnorm4d##f(Real __x, Real __y, Real __z, Real __w) {                      \
    return __heddle_math::rhypot(__x, __y, __z, __w);                                              \
  }                                                                                                \
  __HEDDLE_DEVICE__ Real norm##f(int __count, const Real* __components) {                          \
    return __heddle_math::norm(__count, __components);                                             \
  }                                                                                                \
  __HEDDLE_DEVICE__ Real rnorm##f(int __count, const Real* __components) {                         \
    return __heddle_math::rnorm(__count, __components);                                            \
  }
__HEDDLE_EXTRAS(double, )
__HEDDLE_EXTRAS(float, f)
#undef __HEDDLE_EXTRAS

__HEDDLE_DEVICE__ void sincos(double __x, double* __sine, double* __cosine) {
  __heddle_math::__heddle_late_sine_cosine(__x).store(__sine, __cosine);
}
__HEDDLE_DEVICE__ void sincosf(float __x, float* __sine, float* __cosine) {
#ifdef __HEDDLE_FAST_MATH__
  __sincosf(__x, __sine, __cosine);
#else
  __heddle_math::__heddle_late_sine_cosine(__x).store(__sine, __cosine);
#endif
}

__HEDDLE_HOST_DEVICE__ float jn(int __order, float __x) { return jnf(__order, __x); }
__HEDDLE_HOST_DEVICE__ float yn(int __order, float __x) { return ynf(__order, __x); }
__HEDDLE_HOST_DEVICE__ void sincos(float __x, float* __sine, float* __cosine) {
  sincosf(__x, __sine, __cosine);
}
__HEDDLE_HOST_DEVICE__ void sincospi(float __x, float* __sine, float* __cosine) {
  sincospif(__x, __sine, __cosine);
}

__HEDDLE_DEVICE__ double fdivide(double __x, double __y) { return __x / __y; }
__HEDDLE_DEVICE__ float fdividef(float __x, float __y) {
#ifdef __HEDDLE_FAST_MATH__
  return __fdividef(__x, __y);
#else
  return __x / __y;
#endif
}

#define __HEDDLE_MIN_MAX(Result, X, Y)                                                       \
  __HEDDLE_HOST_DEVICE__ Result min(X __x, Y __y) { return fmin(Result(__x), Result(__y)); } \
  __HEDDLE_HOST_DEVICE__ Result max(X __x, Y __y) { return fmax(Result(__x), Result(__y)); }
__HEDDLE_MIN_MAX(float, float, float)
__HEDDLE_MIN_MAX(double, double, double)
__HEDDLE_MIN_MAX(double, float, double)
__HEDDLE_MIN_MAX(double, double, float)
#undef __HEDDLE_MIN_MAX

// The C library's names for the classifiers, which older CUDA code calls.
#define __HEDDLE_C_CLASSIFIER(c_name, name)                      \
  __HEDDLE_DEVICE__ int c_name(double __x) { return name(__x); } \
  __HEDDLE_DEVICE__ int c_name##f(float __x) { return name(__x); }
__HEDDLE_C_CLASSIFIER(__finite, isfinite)
__HEDDLE_C_CLASSIFIER(__isinf, isinf)
__HEDDLE_C_CLASSIFIER(__isnan, isnan)
__HEDDLE_C_CLASSIFIER(__signbit, signbit)
#undef __HEDDLE_C_CLASSIFIER
