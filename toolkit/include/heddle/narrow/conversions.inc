// Conversions, bit casts, and moves between the halves of pairs. See family.inc.

#define __HEDDLE_FROM(name, Number, convert, mode)                \
  __HEDDLE_HOST_DEVICE__ __HEDDLE_ONE name(Number __x) {          \
    return __HEDDLE_ONE_RAW{__HEDDLE_FORMAT::convert(__x, mode)}; \
  }
#define __HEDDLE_TO(name, Integer, mode)                                            \
  __HEDDLE_HOST_DEVICE__ Integer name(__HEDDLE_ONE __a) {                           \
    return __heddle_narrow::to_integer<Integer>(__heddle_narrow::value(__a), mode); \
  }
#define __HEDDLE_BOTH_WAYS(word, Integer, suffix, mode)                          \
  __HEDDLE_FROM(__HEDDLE_NAME(__##word##2, suffix), Integer, from_integer, mode) \
  __HEDDLE_TO(__HEDDLE_NAME(__, 2##word##suffix), Integer, mode)
#define __HEDDLE_ROUNDING_MODE(suffix, mode)                              \
  __HEDDLE_FROM(__HEDDLE_NAME(__float2, suffix), float, from_float, mode) \
  __HEDDLE_BOTH_WAYS(short, short, suffix, mode)                          \
  __HEDDLE_BOTH_WAYS(ushort, unsigned short, suffix, mode)                \
  __HEDDLE_BOTH_WAYS(int, int, suffix, mode)                              \
  __HEDDLE_BOTH_WAYS(uint, unsigned, suffix, mode)                        \
  __HEDDLE_BOTH_WAYS(ll, long long, suffix, mode)                         \
  __HEDDLE_BOTH_WAYS(ull, unsigned long long, suffix, mode)
__HEDDLE_ROUNDING_MODE(_rn, cudaRoundNearest)
__HEDDLE_ROUNDING_MODE(_rz, cudaRoundZero)
__HEDDLE_ROUNDING_MODE(_ru, cudaRoundPosInf)
__HEDDLE_ROUNDING_MODE(_rd, cudaRoundMinInf)
__HEDDLE_FROM(__HEDDLE_NAME(__float2, ), float, from_float, cudaRoundNearest)
__HEDDLE_TO(__HEDDLE_NAME(__, 2char_rz), signed char, cudaRoundZero)
__HEDDLE_TO(__HEDDLE_NAME(__, 2uchar_rz), unsigned char, cudaRoundZero)
#undef __HEDDLE_ROUNDING_MODE
#undef __HEDDLE_BOTH_WAYS
#undef __HEDDLE_TO
#undef __HEDDLE_FROM

__HEDDLE_HOST_DEVICE__ __HEDDLE_ONE __HEDDLE_NAME(__double2, )(double __x) {
  return __HEDDLE_ONE_RAW{__HEDDLE_FORMAT::from_double(__x)};
}
__HEDDLE_HOST_DEVICE__ float __HEDDLE_NAME(__, 2float)(__HEDDLE_ONE __a) {
  return __heddle_narrow::value(__a);
}

#define __HEDDLE_BIT_CAST(To, name, From) \
  __HEDDLE_HOST_DEVICE__ To name(From __x) { return __heddle_narrow::bit_cast<To>(__x); }
__HEDDLE_BIT_CAST(short, __HEDDLE_NAME(__, _as_short), __HEDDLE_ONE)
__HEDDLE_BIT_CAST(unsigned short, __HEDDLE_NAME(__, _as_ushort), __HEDDLE_ONE)
__HEDDLE_BIT_CAST(__HEDDLE_ONE, __HEDDLE_NAME(__short_as_, ), short)
__HEDDLE_BIT_CAST(__HEDDLE_ONE, __HEDDLE_NAME(__ushort_as_, ), unsigned short)
#undef __HEDDLE_BIT_CAST

// A function that returns the pair of the two last arguments.
#define __HEDDLE_PAIR(name, parameters, low, high) \
  __HEDDLE_HOST_DEVICE__ __HEDDLE_TWO name parameters { return __HEDDLE_TWO(low, high); }
#define __HEDDLE_ROUND __HEDDLE_NAME(__float2, )
// clang-format off
__HEDDLE_PAIR(__HEDDLE_NAME(__floats2, 2_rn), (float __x, float __y), __HEDDLE_ROUND(__x), __HEDDLE_ROUND(__y))
__HEDDLE_PAIR(__HEDDLE_NAME(__float22, 2_rn), (float2 __v), __HEDDLE_ROUND(__v.x), __HEDDLE_ROUND(__v.y))
__HEDDLE_PAIR(__HEDDLE_NAME(__float2, 2_rn), (float __x), __HEDDLE_ROUND(__x), __HEDDLE_ROUND(__x))
__HEDDLE_PAIR(__HEDDLE_NAME(make_, 2), (__HEDDLE_ONE __a, __HEDDLE_ONE __b), __a, __b)
__HEDDLE_PAIR(__HEDDLE_NAME(__halves2, 2), (__HEDDLE_ONE __a, __HEDDLE_ONE __b), __a, __b)
__HEDDLE_PAIR(__HEDDLE_JOIN(__HEDDLE_NAME(__, 2), __HEDDLE_WORD, 2), (__HEDDLE_ONE __a), __a, __a)
__HEDDLE_PAIR(__HEDDLE_NAME(__low2, 2), (__HEDDLE_TWO __a), __a.x, __a.x)
__HEDDLE_PAIR(__HEDDLE_NAME(__high2, 2), (__HEDDLE_TWO __a), __a.y, __a.y)
__HEDDLE_PAIR(__HEDDLE_NAME(__lows2, 2), (__HEDDLE_TWO __a, __HEDDLE_TWO __b), __a.x, __b.x)
__HEDDLE_PAIR(__HEDDLE_NAME(__highs2, 2), (__HEDDLE_TWO __a, __HEDDLE_TWO __b), __a.y, __b.y)
__HEDDLE_PAIR(__lowhigh2highlow, (__HEDDLE_TWO __a), __a.y, __a.x)
// clang-format on
#undef __HEDDLE_ROUND
#undef __HEDDLE_PAIR

__HEDDLE_HOST_DEVICE__ __HEDDLE_ONE __HEDDLE_NAME(__low2, )(__HEDDLE_TWO __a) { return __a.x; }
__HEDDLE_HOST_DEVICE__ __HEDDLE_ONE __HEDDLE_NAME(__high2, )(__HEDDLE_TWO __a) { return __a.y; }
__HEDDLE_HOST_DEVICE__ float __low2float(__HEDDLE_TWO __a) { return __heddle_narrow::value(__a.x); }
__HEDDLE_HOST_DEVICE__ float __high2float(__HEDDLE_TWO __a) {
  return __heddle_narrow::value(__a.y);
}
__HEDDLE_HOST_DEVICE__ float2 __HEDDLE_NAME(__, 22float2)(__HEDDLE_TWO __a) {
  return {__low2float(__a), __high2float(__a)};
}
