/* Complex numbers as pairs, for C and C++ on the host and the device. */
#pragma once

/* Programs test this name to learn that the types are declared. */
#define CU_COMPLEX_H_

#include <math.h>

#include "heddle/qualifiers.h"
#include "vector_types.h"

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

/* `f` is the suffix of the functions' names. Quotients scale their operands first, so that only
   a result that is out of range overflows. */
#define __HEDDLE_COMPLEX(Complex, Real, f)                                                        \
  __HEDDLE_HOST_DEVICE__ Complex make_##Complex(Real __real_part, Real __imaginary_part) {        \
    Complex __z = {__real_part, __imaginary_part};                                                \
    return __z;                                                                                   \
  }                                                                                               \
  __HEDDLE_HOST_DEVICE__ Real cuCreal##f(Complex __z) { return __z.x; }                           \
  __HEDDLE_HOST_DEVICE__ Real cuCimag##f(Complex __z) { return __z.y; }                           \
  __HEDDLE_HOST_DEVICE__ Real cuCabs##f(Complex __z) { return hypot##f(__z.x, __z.y); }           \
  __HEDDLE_HOST_DEVICE__ Complex cuConj##f(Complex __z) { return make_##Complex(__z.x, -__z.y); } \
  __HEDDLE_HOST_DEVICE__ Complex cuCadd##f(Complex __a, Complex __b) {                            \
    return make_##Complex(__a.x + __b.x, __a.y + __b.y);                                          \
  }                                                                                               \
  __HEDDLE_HOST_DEVICE__ Complex cuCsub##f(Complex __a, Complex __b) {                            \
    return make_##Complex(__a.x - __b.x, __a.y - __b.y);                                          \
  }                                                                                               \
  __HEDDLE_HOST_DEVICE__ Complex cuCmul##f(Complex __a, Complex __b) {                            \
    return make_##Complex(__a.x * __b.x - __a.y * __b.y, __a.x * __b.y + __a.y * __b.x);          \
  }                                                                                               \
  __HEDDLE_HOST_DEVICE__ Complex cuCfma##f(Complex __a, Complex __b, Complex __c) {               \
    return make_##Complex(__a.x * __b.x + __c.x - __a.y * __b.y,                                  \
                          __a.x * __b.y + __c.y + __a.y * __b.x);                                 \
  }                                                                                               \
  __HEDDLE_HOST_DEVICE__ Complex cuCdiv##f(Complex __a, Complex __b) {                            \
    const Real __scale = 1 / (fabs##f(__b.x) + fabs##f(__b.y));                                   \
    const Complex __top = make_##Complex(__a.x * __scale, __a.y * __scale);                       \
    const Complex __bottom = make_##Complex(__b.x * __scale, __b.y * __scale);                    \
    const Complex __product = cuCmul##f(__top, cuConj##f(__bottom));                              \
    const Real __inverse = 1 / (__bottom.x * __bottom.x + __bottom.y * __bottom.y);               \
    return make_##Complex(__product.x * __inverse, __product.y * __inverse);                      \
  }
__HEDDLE_COMPLEX(cuFloatComplex, float, f)
__HEDDLE_COMPLEX(cuDoubleComplex, double, )
#undef __HEDDLE_COMPLEX

__HEDDLE_HOST_DEVICE__ cuComplex make_cuComplex(float __real_part, float __imaginary_part) {
  return make_cuFloatComplex(__real_part, __imaginary_part);
}

__HEDDLE_HOST_DEVICE__ cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex __z) {
  return make_cuDoubleComplex((double)__z.x, (double)__z.y);
}

__HEDDLE_HOST_DEVICE__ cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex __z) {
  return make_cuFloatComplex((float)__z.x, (float)__z.y);
}
