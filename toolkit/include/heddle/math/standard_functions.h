// The functions of <cmath> on the device: name(double), name(float) and namef(float).
#pragma once

#include "../math_declarations.h"
#include "conversions.h"
#include "error_function.h"
#include "gamma.h"
#include "hyperbolic.h"
#include "intrinsics.h"
#include "manipulation.h"
#include "power.h"
#include "trigonometric.h"

// The function behind the float form of one that --use_fast_math replaces.
#ifdef __HEDDLE_FAST_MATH__
#define __HEDDLE_PRECISE_OR_FAST(name) __##name##f
#else
#define __HEDDLE_PRECISE_OR_FAST(name) __heddle_math::name
#endif

namespace __heddle_math {

__HEDDLE_DEVICE__ long long llrint(float x) { return __float2ll_rn(x); }
__HEDDLE_DEVICE__ long long llrint(double x) { return __double2ll_rn(x); }

template <class _Real>
__HEDDLE_DEVICE__ long long llround(_Real x) {
  return llrint(round(x));
}

template <class _Real>
__HEDDLE_DEVICE__ long lrint(_Real x) {
  return llrint(x);
}

template <class _Real>
__HEDDLE_DEVICE__ long lround(_Real x) {
  return llround(x);
}

}  // namespace __heddle_math

// `parameters` is a macro that takes the type of the numbers.
#define __HEDDLE_DEFINE(Result, FloatResult, name, parameters, arguments, float_function)      \
  __HEDDLE_DEVICE__ Result name parameters(double) { return __heddle_math::name arguments; }   \
  __HEDDLE_DEVICE__ FloatResult name parameters(float) { return float_function arguments; }    \
  __HEDDLE_DEVICE__ FloatResult name##f parameters(float) { return float_function arguments; } \
  __HEDDLE_EXPORT(name##f)
#define __HEDDLE_REAL(name, parameters, arguments) \
  __HEDDLE_DEFINE(double, float, name, parameters, arguments, __heddle_math::name)

#define __HEDDLE_X(Real) (Real __x)
#define __HEDDLE_XY(Real) (Real __x, Real __y)
#define __HEDDLE_XYZ(Real) (Real __x, Real __y, Real __z)
#define __HEDDLE_X_INT(Real) (Real __x, int __n)
#define __HEDDLE_X_LONG(Real) (Real __x, long __n)
#define __HEDDLE_X_OUT(Real) (Real __x, Real * __out)
#define __HEDDLE_X_INT_OUT(Real) (Real __x, int* __out)
#define __HEDDLE_XY_INT_OUT(Real) (Real __x, Real __y, int* __out)

#define __HEDDLE_UNARY(name) __HEDDLE_REAL(name, __HEDDLE_X, (__x))
#define __HEDDLE_FAST_UNARY(name) \
  __HEDDLE_DEFINE(double, float, name, __HEDDLE_X, (__x), __HEDDLE_PRECISE_OR_FAST(name))
#define __HEDDLE_BINARY(name) __HEDDLE_REAL(name, __HEDDLE_XY, (__x, __y))
#define __HEDDLE_TO_INTEGER(Integer, name) \
  __HEDDLE_DEFINE(Integer, Integer, name, __HEDDLE_X, (__x), __heddle_math::name)
#define __HEDDLE_CLASSIFIER(name)                                           \
  __HEDDLE_DEVICE__ bool name(double __x) { return __builtin_##name(__x); } \
  __HEDDLE_DEVICE__ bool name(float __x) { return __builtin_##name(__x); }
#define __HEDDLE_COMPARISON(name)                                                            \
  __HEDDLE_DEVICE__ bool name(double __x, double __y) { return __builtin_##name(__x, __y); } \
  __HEDDLE_DEVICE__ bool name(float __x, float __y) { return __builtin_##name(__x, __y); }

__HEDDLE_PLAIN_UNARY_FUNCTIONS(__HEDDLE_UNARY)
__HEDDLE_FAST_UNARY_FUNCTIONS(__HEDDLE_FAST_UNARY)
__HEDDLE_PLAIN_BINARY_FUNCTIONS(__HEDDLE_BINARY)
__HEDDLE_INTEGER_FUNCTIONS(__HEDDLE_TO_INTEGER)
__HEDDLE_CLASSIFIERS(__HEDDLE_CLASSIFIER)
__HEDDLE_COMPARISONS(__HEDDLE_COMPARISON)
__HEDDLE_DEFINE(double, float, pow, __HEDDLE_XY, (__x, __y), __HEDDLE_PRECISE_OR_FAST(pow))
__HEDDLE_REAL(fma, __HEDDLE_XYZ, (__x, __y, __z))
__HEDDLE_REAL(frexp, __HEDDLE_X_INT_OUT, (__x, __out))
__HEDDLE_REAL(ldexp, __HEDDLE_X_INT, (__x, __n))
__HEDDLE_REAL(modf, __HEDDLE_X_OUT, (__x, __out))
__HEDDLE_REAL(remquo, __HEDDLE_XY_INT_OUT, (__x, __y, __out))
__HEDDLE_REAL(scalbln, __HEDDLE_X_LONG, (__x, __n))
__HEDDLE_REAL(scalbn, __HEDDLE_X_INT, (__x, __n))

#undef __HEDDLE_DEFINE
#undef __HEDDLE_REAL
#undef __HEDDLE_X
#undef __HEDDLE_XY
#undef __HEDDLE_XYZ
#undef __HEDDLE_X_INT
#undef __HEDDLE_X_LONG
#undef __HEDDLE_X_OUT
#undef __HEDDLE_X_INT_OUT
#undef __HEDDLE_XY_INT_OUT
#undef __HEDDLE_UNARY
#undef __HEDDLE_FAST_UNARY
#undef __HEDDLE_BINARY
#undef __HEDDLE_TO_INTEGER
#undef __HEDDLE_CLASSIFIER
#undef __HEDDLE_COMPARISON

__HEDDLE_DEVICE__ double abs(double __x) { return fabs(__x); }
__HEDDLE_DEVICE__ float abs(float __x) { return fabs(__x); }

__HEDDLE_DEVICE__ int fpclassify(double __x) {
  return __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, __x);
}
__HEDDLE_DEVICE__ int fpclassify(float __x) {
  return __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, __x);
}

// C leaves the tag's meaning to the implementation. Here it has none.
__HEDDLE_DEVICE__ double nan(const char*) { return __builtin_nan(""); }
__HEDDLE_DEVICE__ float nanf(const char*) { return __builtin_nanf(""); }
__HEDDLE_EXPORT(nan)
__HEDDLE_EXPORT(nanf)
