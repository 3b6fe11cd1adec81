// Functions, shuffles and atomics, which only the device has. See family.inc.

#define __HEDDLE_FUNCTION(name, float_function)                                    \
  __HEDDLE_DEVICE__ __HEDDLE_ONE h##name(__HEDDLE_ONE __a) {                       \
    return __HEDDLE_NAME(__float2, )(float_function(__heddle_narrow::value(__a))); \
  }                                                                                \
  __HEDDLE_DEVICE__ __HEDDLE_TWO h2##name(__HEDDLE_TWO __a) {                      \
    return __HEDDLE_TWO(h##name(__a.x), h##name(__a.y));                           \
  }
__HEDDLE_FUNCTION(ceil, ceilf)
__HEDDLE_FUNCTION(floor, floorf)
__HEDDLE_FUNCTION(rint, rintf)
__HEDDLE_FUNCTION(trunc, truncf)
__HEDDLE_FUNCTION(rcp, __frcp_rn)
__HEDDLE_FUNCTION(rsqrt, rsqrtf)
__HEDDLE_FUNCTION(sqrt, sqrtf)
__HEDDLE_FUNCTION(exp, __heddle_math::exp)
__HEDDLE_FUNCTION(exp2, __heddle_math::exp2)
__HEDDLE_FUNCTION(exp10, __heddle_math::exp10)
__HEDDLE_FUNCTION(log, __heddle_math::log)
__HEDDLE_FUNCTION(log2, __heddle_math::log2)
__HEDDLE_FUNCTION(log10, __heddle_math::log10)
__HEDDLE_FUNCTION(sin, __heddle_math::sin)
__HEDDLE_FUNCTION(cos, __heddle_math::cos)
__HEDDLE_FUNCTION(tanh, __heddle_math::tanh)
__HEDDLE_FUNCTION(tanh_approx, __tanhf)
#undef __HEDDLE_FUNCTION

#define __HEDDLE_SHUFFLE(name, Lane)                                                           \
  __HEDDLE_DEVICE__ __HEDDLE_TWO name##_sync(unsigned __mask, __HEDDLE_TWO __a, Lane __lane,   \
                                             int __width = 32) {                               \
    const unsigned __moved = name##_sync(__mask, __heddle_narrow::code(__a), __lane, __width); \
    return __heddle_narrow::bit_cast<__HEDDLE_TWO>(__moved);                                   \
  }                                                                                            \
  __HEDDLE_DEVICE__ __HEDDLE_ONE name##_sync(unsigned __mask, __HEDDLE_ONE __a, Lane __lane,   \
                                             int __width = 32) {                               \
    return name##_sync(__mask, __HEDDLE_TWO(__a, __a), __lane, __width).x;                     \
  }
__HEDDLE_SHUFFLE(__shfl, int)
__HEDDLE_SHUFFLE(__shfl_up, unsigned)
__HEDDLE_SHUFFLE(__shfl_down, unsigned)
__HEDDLE_SHUFFLE(__shfl_xor, int)
#undef __HEDDLE_SHUFFLE

__HEDDLE_DEVICE__ __HEDDLE_ONE atomicAdd(__HEDDLE_ONE* __address, __HEDDLE_ONE __a) {
  return __HEDDLE_ONE_RAW{__HEDDLE_FORMAT::atomic_add(
      reinterpret_cast<__heddle_narrow::Code*>(__address), __heddle_narrow::code(__a))};
}

__HEDDLE_DEVICE__ __HEDDLE_TWO atomicAdd(__HEDDLE_TWO* __address, __HEDDLE_TWO __a) {
  return __heddle_narrow::bit_cast<__HEDDLE_TWO>(__HEDDLE_FORMAT::atomic_add(
      reinterpret_cast<__heddle_narrow::CodePair*>(__address), __heddle_narrow::code(__a)));
}
