// Declares the __device__ overloads of <cmath>'s functions; math/standard_functions.h defines them.
// Clang takes a constexpr function for __host__ __device__ unless such an overload precedes it, so
// this must come before any standard header.
#pragma once

#include "qualifiers.h"

// clang-format off
// The functions that --use_fast_math leaves alone, then those that it replaces.
#define __HEDDLE_PLAIN_UNARY_FUNCTIONS(X)                                                    \
  X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(ceil) X(cosh) X(erf) X(erfc)  \
  X(expm1) X(fabs) X(floor) X(lgamma) X(log1p) X(logb) X(nearbyint) X(rint) X(round) X(sinh) \
  X(sqrt) X(tgamma) X(trunc)
#define __HEDDLE_FAST_UNARY_FUNCTIONS(X) \
  X(cos) X(exp) X(exp2) X(log) X(log10) X(log2) X(sin) X(tan) X(tanh)
#define __HEDDLE_PLAIN_BINARY_FUNCTIONS(X) \
  X(atan2) X(copysign) X(fdim) X(fmax) X(fmin) X(fmod) X(hypot) X(nextafter) X(remainder)
#define __HEDDLE_INTEGER_FUNCTIONS(X) \
  X(int, ilogb) X(long, lrint) X(long, lround) X(long long, llrint) X(long long, llround)
#define __HEDDLE_CLASSIFIERS(X) X(isfinite) X(isinf) X(isnan) X(isnormal) X(signbit)
#define __HEDDLE_COMPARISONS(X) \
  X(isgreater) X(isgreaterequal) X(isless) X(islessequal) X(islessgreater) X(isunordered)
// clang-format on

namespace __heddle_math {

// Has a Type only if all the arguments are numbers, which <cmath> then converts to double.
template <class _Result, class... _Arguments>
struct IfNumbers {};

template <class _Result>
struct IfNumbers<_Result> {
  using Type = _Result;
};

#define __HEDDLE_NUMBER(Number)            \
  template <class _Result, class... _Rest> \
  struct IfNumbers<_Result, Number, _Rest...> : IfNumbers<_Result, _Rest...> {};
#define __HEDDLE_INTEGER(Integer) __HEDDLE_NUMBER(signed Integer) __HEDDLE_NUMBER(unsigned Integer)
__HEDDLE_NUMBER(bool)
__HEDDLE_NUMBER(char)
__HEDDLE_INTEGER(char)
__HEDDLE_INTEGER(short)
__HEDDLE_INTEGER(int)
__HEDDLE_INTEGER(long)
__HEDDLE_INTEGER(long long)
__HEDDLE_NUMBER(float)
__HEDDLE_NUMBER(double)
#undef __HEDDLE_INTEGER
#undef __HEDDLE_NUMBER

}  // namespace __heddle_math

#define __HEDDLE_FOR_NUMBERS(...) typename __heddle_math::IfNumbers<__VA_ARGS__>::Type

#define __HEDDLE_EXPORT(name) \
  namespace std {             \
  using ::name;               \
  }

// A function of one number, perhaps followed by a parameter of another kind.
#define __HEDDLE_DECLARE_1(Result, FloatResult, name)               \
  __HEDDLE_DEVICE__ Result name(double);                            \
  __HEDDLE_DEVICE__ FloatResult name(float);                        \
  template <class _X>                                               \
  __HEDDLE_DEVICE__ __HEDDLE_FOR_NUMBERS(Result, _X) name(_X __x) { \
    return name(double(__x));                                       \
  }                                                                 \
  __HEDDLE_EXPORT(name)
#define __HEDDLE_DECLARE_WITH(Other, name)                                         \
  __HEDDLE_DEVICE__ double name(double, Other);                                    \
  __HEDDLE_DEVICE__ float name(float, Other);                                      \
  template <class _X>                                                              \
  __HEDDLE_DEVICE__ __HEDDLE_FOR_NUMBERS(double, _X) name(_X __x, Other __other) { \
    return name(double(__x), __other);                                             \
  }                                                                                \
  __HEDDLE_EXPORT(name)
#define __HEDDLE_DECLARE_2(Result, FloatResult, name)                           \
  __HEDDLE_DEVICE__ Result name(double, double);                                \
  __HEDDLE_DEVICE__ FloatResult name(float, float);                             \
  template <class _X, class _Y>                                                 \
  __HEDDLE_DEVICE__ __HEDDLE_FOR_NUMBERS(Result, _X, _Y) name(_X __x, _Y __y) { \
    return name(double(__x), double(__y));                                      \
  }                                                                             \
  __HEDDLE_EXPORT(name)

#define __HEDDLE_UNARY(name) __HEDDLE_DECLARE_1(double, float, name)
#define __HEDDLE_BINARY(name) __HEDDLE_DECLARE_2(double, float, name)
#define __HEDDLE_TO_INTEGER(Integer, name) __HEDDLE_DECLARE_1(Integer, Integer, name)
#define __HEDDLE_CLASSIFIER(name) __HEDDLE_DECLARE_1(bool, bool, name)
#define __HEDDLE_COMPARISON(name) __HEDDLE_DECLARE_2(bool, bool, name)

__HEDDLE_PLAIN_UNARY_FUNCTIONS(__HEDDLE_UNARY)
__HEDDLE_FAST_UNARY_FUNCTIONS(__HEDDLE_UNARY)
__HEDDLE_PLAIN_BINARY_FUNCTIONS(__HEDDLE_BINARY)
__HEDDLE_BINARY(pow)
__HEDDLE_INTEGER_FUNCTIONS(__HEDDLE_TO_INTEGER)
__HEDDLE_TO_INTEGER(int, fpclassify)
__HEDDLE_CLASSIFIERS(__HEDDLE_CLASSIFIER)
__HEDDLE_COMPARISONS(__HEDDLE_COMPARISON)
__HEDDLE_DECLARE_WITH(int*, frexp)
__HEDDLE_DECLARE_WITH(int, ldexp)
__HEDDLE_DECLARE_WITH(int, scalbn)
__HEDDLE_DECLARE_WITH(long, scalbln)

#undef __HEDDLE_UNARY
#undef __HEDDLE_BINARY
#undef __HEDDLE_TO_INTEGER
#undef __HEDDLE_CLASSIFIER
#undef __HEDDLE_COMPARISON
#undef __HEDDLE_DECLARE_1
#undef __HEDDLE_DECLARE_2
#undef __HEDDLE_DECLARE_WITH

__HEDDLE_DEVICE__ double abs(double);
__HEDDLE_DEVICE__ float abs(float);
__HEDDLE_DEVICE__ double modf(double, double*);
__HEDDLE_DEVICE__ float modf(float, float*);

__HEDDLE_DEVICE__ double fma(double, double, double);
__HEDDLE_DEVICE__ float fma(float, float, float);
template <class _X, class _Y, class _Z>
__HEDDLE_DEVICE__ __HEDDLE_FOR_NUMBERS(double, _X, _Y, _Z) fma(_X __x, _Y __y, _Z __z) {
  return fma(double(__x), double(__y), double(__z));
}

__HEDDLE_DEVICE__ double remquo(double, double, int*);
__HEDDLE_DEVICE__ float remquo(float, float, int*);
template <class _X, class _Y>
__HEDDLE_DEVICE__ __HEDDLE_FOR_NUMBERS(double, _X, _Y) remquo(_X __x, _Y __y, int* __quotient) {
  return remquo(double(__x), double(__y), __quotient);
}

namespace std {
using ::abs;
using ::fma;
using ::modf;
using ::remquo;
}  // namespace std
