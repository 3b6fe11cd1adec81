// Arithmetic, comparisons and operators, on the host and the device. See family.inc.

#define __HEDDLE_A __heddle_narrow::code(__a)
#define __HEDDLE_B __heddle_narrow::code(__b)
#define __HEDDLE_C __heddle_narrow::code(__c)
#define __HEDDLE_1(Type) (Type __a)
#define __HEDDLE_2(Type) (Type __a, Type __b)
#define __HEDDLE_3(Type) (Type __a, Type __b, Type __c)

// A function of numbers and its twin for pairs, from one expression over their bit patterns.
#define __HEDDLE_TWINS(one, two, parameters, expression)             \
  __HEDDLE_HOST_DEVICE__ __HEDDLE_ONE one parameters(__HEDDLE_ONE) { \
    return __HEDDLE_ONE_RAW{__heddle_narrow::Code(expression)};      \
  }                                                                  \
  __HEDDLE_HOST_DEVICE__ __HEDDLE_TWO two parameters(__HEDDLE_TWO) { \
    return __heddle_narrow::bit_cast<__HEDDLE_TWO>(expression);      \
  }
#define __HEDDLE_BINARY(one, two, operation) \
  __HEDDLE_TWINS(one, two, __HEDDLE_2, __HEDDLE_FORMAT::operation(__HEDDLE_A, __HEDDLE_B))
#define __HEDDLE_ARITHMETIC(name)                               \
  __HEDDLE_BINARY(__h##name, __h##name##2, name)                \
  __HEDDLE_BINARY(__h##name##_rn, __h##name##2_rn, name##_rn)   \
  __HEDDLE_TWINS(__h##name##_sat, __h##name##2_sat, __HEDDLE_2, \
                 __HEDDLE_FORMAT::saturate(__HEDDLE_FORMAT::name(__HEDDLE_A, __HEDDLE_B)))
#define __HEDDLE_FMA __HEDDLE_FORMAT::fma(__HEDDLE_A, __HEDDLE_B, __HEDDLE_C)

__HEDDLE_ARITHMETIC(add)
__HEDDLE_ARITHMETIC(sub)
__HEDDLE_ARITHMETIC(mul)
__HEDDLE_BINARY(__hdiv, __h2div, div)
__HEDDLE_BINARY(__hmin, __hmin2, minimum)
__HEDDLE_BINARY(__hmax, __hmax2, maximum)
__HEDDLE_BINARY(__hmin_nan, __hmin2_nan, minimum_nan)
__HEDDLE_BINARY(__hmax_nan, __hmax2_nan, maximum_nan)
__HEDDLE_TWINS(__hneg, __hneg2, __HEDDLE_1, __HEDDLE_A ^ 0x80008000u)
__HEDDLE_TWINS(__habs, __habs2, __HEDDLE_1, __HEDDLE_A & 0x7fff7fffu)
__HEDDLE_TWINS(__hfma, __hfma2, __HEDDLE_3, __HEDDLE_FMA)
__HEDDLE_TWINS(__hfma_sat, __hfma2_sat, __HEDDLE_3, __HEDDLE_FORMAT::saturate(__HEDDLE_FMA))
__HEDDLE_TWINS(__hfma_relu, __hfma2_relu, __HEDDLE_3, __HEDDLE_FORMAT::relu(__HEDDLE_FMA))

// a * b + c, taking the pairs as complex numbers.
__HEDDLE_HOST_DEVICE__ __HEDDLE_TWO __hcmadd(__HEDDLE_TWO __a, __HEDDLE_TWO __b, __HEDDLE_TWO __c) {
  return __HEDDLE_TWO(__hfma(__hneg(__a.y), __b.y, __hfma(__a.x, __b.x, __c.x)),
                      __hfma(__a.y, __b.x, __hfma(__a.x, __b.y, __c.y)));
}

#define __HEDDLE_FLAGS(low, high)                                                \
  __heddle_narrow::bit_cast<__HEDDLE_TWO>(((low) ? __HEDDLE_FORMAT::kOne : 0u) | \
                                          ((high) ? __HEDDLE_FORMAT::kOne << 16 : 0u))

// A comparison of numbers, and of pairs: to a pair of ones and zeros, to a mask, and to "both".
#define __HEDDLE_HOLDS(name, part) \
  __heddle_narrow::name(__heddle_narrow::value(__a part), __heddle_narrow::value(__b part))
#define __HEDDLE_COMPARISON(name)                                                       \
  __HEDDLE_HOST_DEVICE__ bool __h##name __HEDDLE_2(__HEDDLE_ONE) {                      \
    return __HEDDLE_HOLDS(name, );                                                      \
  }                                                                                     \
  __HEDDLE_HOST_DEVICE__ __HEDDLE_TWO __h##name##2 __HEDDLE_2(__HEDDLE_TWO) {           \
    return __HEDDLE_FLAGS(__HEDDLE_HOLDS(name, .x), __HEDDLE_HOLDS(name, .y));          \
  }                                                                                     \
  __HEDDLE_HOST_DEVICE__ unsigned __h##name##2_mask __HEDDLE_2(__HEDDLE_TWO) {          \
    return __HEDDLE_HOLDS(name, .x) * 0xffffu | __HEDDLE_HOLDS(name, .y) * 0xffff0000u; \
  }                                                                                     \
  __HEDDLE_HOST_DEVICE__ bool __hb##name##2 __HEDDLE_2(__HEDDLE_TWO) {                  \
    return __HEDDLE_HOLDS(name, .x) && __HEDDLE_HOLDS(name, .y);                        \
  }
__HEDDLE_COMPARISON(eq)
__HEDDLE_COMPARISON(ne)
__HEDDLE_COMPARISON(lt)
__HEDDLE_COMPARISON(le)
__HEDDLE_COMPARISON(gt)
__HEDDLE_COMPARISON(ge)
__HEDDLE_COMPARISON(equ)
__HEDDLE_COMPARISON(neu)
__HEDDLE_COMPARISON(ltu)
__HEDDLE_COMPARISON(leu)
__HEDDLE_COMPARISON(gtu)
__HEDDLE_COMPARISON(geu)

__HEDDLE_HOST_DEVICE__ bool __hisnan(__HEDDLE_ONE __a) {
  return __HEDDLE_FORMAT::is_nan(__HEDDLE_A);
}
__HEDDLE_HOST_DEVICE__ __HEDDLE_TWO __hisnan2(__HEDDLE_TWO __a) {
  return __HEDDLE_FLAGS(__hisnan(__a.x), __hisnan(__a.y));
}
// -1 for negative infinity.
__HEDDLE_HOST_DEVICE__ int __hisinf(__HEDDLE_ONE __a) {
  return (__HEDDLE_A & 0x7fff) != __HEDDLE_FORMAT::kOverflow ? 0 : __HEDDLE_A >> 15 ? -1 : 1;
}

#define __HEDDLE_OPERATOR(Type, op, function)                             \
  __HEDDLE_NARROW__ Type operator op(const Type& __a, const Type& __b) {  \
    return function(__a, __b);                                            \
  }                                                                       \
  __HEDDLE_NARROW__ Type& operator op## = (Type & __a, const Type& __b) { \
    return __a = function(__a, __b);                                      \
  }
#define __HEDDLE_STEP(Type, op, function, one)                                        \
  __HEDDLE_NARROW__ Type& operator op(Type& __a) { return __a = function(__a, one); } \
  __HEDDLE_NARROW__ Type operator op(Type& __a, int) {                                \
    const Type __before = __a;                                                        \
    op __a;                                                                           \
    return __before;                                                                  \
  }
#define __HEDDLE_RELATION(Type, op, function)                            \
  __HEDDLE_NARROW__ bool operator op(const Type& __a, const Type& __b) { \
    return function(__a, __b);                                           \
  }
#define __HEDDLE_OPERATORS(Type, both, suffix, divide, one)         \
  __HEDDLE_OPERATOR(Type, +, __hadd##suffix)                        \
  __HEDDLE_OPERATOR(Type, -, __hsub##suffix)                        \
  __HEDDLE_OPERATOR(Type, *, __hmul##suffix)                        \
  __HEDDLE_OPERATOR(Type, /, divide)                                \
  __HEDDLE_STEP(Type, ++, __hadd##suffix, one)                      \
  __HEDDLE_STEP(Type, --, __hsub##suffix, one)                      \
  __HEDDLE_RELATION(Type, ==, both##eq##suffix)                     \
  __HEDDLE_RELATION(Type, !=, both##neu##suffix)                    \
  __HEDDLE_RELATION(Type, <, both##lt##suffix)                      \
  __HEDDLE_RELATION(Type, <=, both##le##suffix)                     \
  __HEDDLE_RELATION(Type, >, both##gt##suffix)                      \
  __HEDDLE_RELATION(Type, >=, both##ge##suffix)                     \
  __HEDDLE_NARROW__ Type operator+(const Type& __a) { return __a; } \
  __HEDDLE_NARROW__ Type operator-(const Type& __a) { return __hneg##suffix(__a); }

#if __HEDDLE_ONE_OPERATORS
__HEDDLE_OPERATORS(__HEDDLE_ONE, __h, , __hdiv, __HEDDLE_ONE_RAW{__HEDDLE_FORMAT::kOne})
#endif
#if __HEDDLE_TWO_OPERATORS
__HEDDLE_OPERATORS(__HEDDLE_TWO, __hb, 2, __h2div, __HEDDLE_FLAGS(true, true))
#endif

#undef __HEDDLE_OPERATORS
#undef __HEDDLE_RELATION
#undef __HEDDLE_STEP
#undef __HEDDLE_OPERATOR
#undef __HEDDLE_COMPARISON
#undef __HEDDLE_HOLDS
#undef __HEDDLE_FLAGS
#undef __HEDDLE_FMA
#undef __HEDDLE_ARITHMETIC
#undef __HEDDLE_BINARY
#undef __HEDDLE_TWINS
#undef __HEDDLE_3
#undef __HEDDLE_2
#undef __HEDDLE_1
#undef __HEDDLE_C
#undef __HEDDLE_B
#undef __HEDDLE_A
