// Arithmetic in each rounding mode, which is never fused, and the hardware's approximations.
#pragma once

#include "wide.h"

// The single-precision builtin, in the form that -ftz asks for.
#define __HEDDLE_F32(builtin, ...)                                      \
  (__nvvm_reflect("__CUDA_FTZ") ? __nvvm_##builtin##_ftz_f(__VA_ARGS__) \
                                : __nvvm_##builtin##_f(__VA_ARGS__))
#define __HEDDLE_F64(builtin, ...) __nvvm_##builtin##_d(__VA_ARGS__)

#define __HEDDLE_ARITHMETIC(Real, prefix, fused, mode, CALL, ptx)                        \
  __HEDDLE_DEVICE__ Real prefix##add_##mode(Real __x, Real __y) {                        \
    return CALL(add_##ptx, __x, __y);                                                    \
  }                                                                                      \
  __HEDDLE_DEVICE__ Real prefix##sub_##mode(Real __x, Real __y) {                        \
    return CALL(add_##ptx, __x, -__y);                                                   \
  }                                                                                      \
  __HEDDLE_DEVICE__ Real prefix##mul_##mode(Real __x, Real __y) {                        \
    return CALL(mul_##ptx, __x, __y);                                                    \
  }                                                                                      \
  __HEDDLE_DEVICE__ Real prefix##div_##mode(Real __x, Real __y) {                        \
    return CALL(div_##ptx, __x, __y);                                                    \
  }                                                                                      \
  __HEDDLE_DEVICE__ Real prefix##rcp_##mode(Real __x) { return CALL(rcp_##ptx, __x); }   \
  __HEDDLE_DEVICE__ Real prefix##sqrt_##mode(Real __x) { return CALL(sqrt_##ptx, __x); } \
  __HEDDLE_DEVICE__ Real fused##_##mode(Real __x, Real __y, Real __z) {                  \
    return CALL(fma_##ptx, __x, __y, __z);                                               \
  }
#define __HEDDLE_ROUNDING_MODE(mode, ptx)                                       \
  __HEDDLE_ARITHMETIC(float, __f, __fmaf, mode, __HEDDLE_F32, ptx)              \
  __HEDDLE_ARITHMETIC(double, __d, __fma, mode, __HEDDLE_F64, ptx)              \
  __HEDDLE_DEVICE__ float __fmaf_ieee_##mode(float __x, float __y, float __z) { \
    return __nvvm_fma_##ptx##_f(__x, __y, __z);                                 \
  }
__HEDDLE_ROUNDING_MODE(rn, rn)
__HEDDLE_ROUNDING_MODE(rz, rz)
__HEDDLE_ROUNDING_MODE(ru, rp)
__HEDDLE_ROUNDING_MODE(rd, rm)
#undef __HEDDLE_ROUNDING_MODE
#undef __HEDDLE_ARITHMETIC

// No float's reciprocal root lies so near a tie that double precision misjudges it.
__HEDDLE_DEVICE__ float __frsqrt_rn(float __x) { return float(1 / __builtin_sqrt(double(__x))); }

__HEDDLE_DEVICE__ float __saturatef(float __x) { return __HEDDLE_F32(saturate, __x); }
__HEDDLE_DEVICE__ float __fdividef(float __x, float __y) {
  return __HEDDLE_F32(div_approx, __x, __y);
}

__HEDDLE_DEVICE__ float __exp2f(float __x) { return __HEDDLE_F32(ex2_approx, __x); }
__HEDDLE_DEVICE__ float __expf(float __x) {
  return __exp2f(__x * __heddle_math::log2_e<float>().high);
}
__HEDDLE_DEVICE__ float __exp10f(float __x) { return __exp2f(__x * 3.32192802f); }

__HEDDLE_DEVICE__ float __log2f(float __x) { return __HEDDLE_F32(lg2_approx, __x); }
__HEDDLE_DEVICE__ float __logf(float __x) {
  return __log2f(__x) * __heddle_math::ln_2<float>().high;
}
__HEDDLE_DEVICE__ float __log10f(float __x) {
  return __log2f(__x) * __heddle_math::log10_2<float>().high;
}
__HEDDLE_DEVICE__ float __powf(float __x, float __y) { return __exp2f(__y * __log2f(__x)); }

__HEDDLE_DEVICE__ float __sinf(float __x) { return __HEDDLE_F32(sin_approx, __x); }
__HEDDLE_DEVICE__ float __cosf(float __x) { return __HEDDLE_F32(cos_approx, __x); }
__HEDDLE_DEVICE__ float __tanf(float __x) { return __fdividef(__sinf(__x), __cosf(__x)); }
__HEDDLE_DEVICE__ void __sincosf(float __x, float* __sine, float* __cosine) {
  *__sine = __sinf(__x);
  *__cosine = __cosf(__x);
}

__HEDDLE_DEVICE__ float __tanhf(float __x) {
#ifdef __CUDA_ARCH__
  asm("tanh.approx.f32 %0, %0;" : "+f"(__x));
#endif
  return __x;
}
