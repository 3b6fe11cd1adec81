// The types of the formats under 16 bits, singly and in twos and fours. They only store numbers,
// and every conversion is explicit. cuda_fp8.h, cuda_fp6.h and cuda_fp4.h include this, having set:
//   __HEDDLE_FAMILY(suffix)   the family's name with a suffix, as in __nv_fp8x2_storage_t
//   __HEDDLE_FORMATS(X)       X(name, class) for each format
//   __HEDDLE_SLOT             the bits that a number takes in a pair
//   __HEDDLE_NO_CONSTRUCTORS, __HEDDLE_NO_OPERATORS   if the program asks for that

#ifdef __HEDDLE_NO_CONSTRUCTORS
#define __HEDDLE_CONSTRUCTOR(...)
#else
#define __HEDDLE_CONSTRUCTOR(Type, parameters, code) \
  __HEDDLE_NARROW__ explicit Type parameters : __x(decltype(__x)(code)) {}
#endif

#if defined(__HEDDLE_NO_CONSTRUCTORS) || defined(__HEDDLE_NO_OPERATORS)
#define __HEDDLE_CONVERSION(...)
#else
#define __HEDDLE_CONVERSION(To, ...) \
  __HEDDLE_NARROW__ explicit operator To() const { return __VA_ARGS__; }
#endif

#define __HEDDLE_TO_INTEGER(Integer) \
  __HEDDLE_CONVERSION(Integer, __heddle_narrow::to_integer<Integer>(__at(0)))
#define __HEDDLE_BOTH_WAYS(Type, Integer)                                                   \
  __HEDDLE_CONSTRUCTOR(Type, (Integer __n), __code(__heddle_narrow::to_sticky_double(__n))) \
  __HEDDLE_TO_INTEGER(Integer)

// What all the types have. __code packs numbers, the first in the lowest bits, and __at reads one.
#define __HEDDLE_STORAGE(Type, Storage, Format)                                                    \
 private:                                                                                          \
  static __HEDDLE_NARROW__ unsigned __code(double __a) { return Format::encode(__a); }             \
  template <class _Vector>                                                                         \
  static __HEDDLE_NARROW__ unsigned __code2(_Vector __v) {                                         \
    return __code(__v.x) | __code(__v.y) << __HEDDLE_SLOT;                                         \
  }                                                                                                \
  template <class _Vector>                                                                         \
  static __HEDDLE_NARROW__ unsigned __code4(_Vector __v) {                                         \
    return __code2(__v) | __code(__v.z) << 2 * __HEDDLE_SLOT | __code(__v.w) << 3 * __HEDDLE_SLOT; \
  }                                                                                                \
  __HEDDLE_NARROW__ float __at(int __i) const {                                                    \
    return Format::decode(__x >> __HEDDLE_SLOT * __i & ((1 << __HEDDLE_SLOT) - 1));                \
  }                                                                                                \
                                                                                                   \
 public:                                                                                           \
  Storage __x;                                                                                     \
  Type() = default;

#define __HEDDLE_SINGLE(Type, Format)                                              \
  struct Type {                                                                    \
    __HEDDLE_STORAGE(Type, __HEDDLE_FAMILY(_storage_t), Format)                    \
    __HEDDLE_CONSTRUCTOR(Type, (double __a), __code(__a))                          \
    __HEDDLE_CONSTRUCTOR(Type, (float __a), __code(__a))                           \
    __HEDDLE_CONSTRUCTOR(Type, (__half __a), __code(__half2float(__a)))            \
    __HEDDLE_CONSTRUCTOR(Type, (__nv_bfloat16 __a), __code(__bfloat162float(__a))) \
    __HEDDLE_CONVERSION(double, __at(0))                                           \
    __HEDDLE_CONVERSION(float, __at(0))                                            \
    __HEDDLE_CONVERSION(__half, __float2half(__at(0)))                             \
    __HEDDLE_CONVERSION(__nv_bfloat16, __float2bfloat16(__at(0)))                  \
    __HEDDLE_CONVERSION(bool, __at(0) != 0)                                        \
    __HEDDLE_TO_INTEGER(char)                                                      \
    __HEDDLE_TO_INTEGER(signed char)                                               \
    __HEDDLE_TO_INTEGER(unsigned char)                                             \
    __HEDDLE_BOTH_WAYS(Type, short)                                                \
    __HEDDLE_BOTH_WAYS(Type, unsigned short)                                       \
    __HEDDLE_BOTH_WAYS(Type, int)                                                  \
    __HEDDLE_BOTH_WAYS(Type, unsigned)                                             \
    __HEDDLE_BOTH_WAYS(Type, long)                                                 \
    __HEDDLE_BOTH_WAYS(Type, unsigned long)                                        \
    __HEDDLE_BOTH_WAYS(Type, long long)                                            \
    __HEDDLE_BOTH_WAYS(Type, unsigned long long)                                   \
  };

#define __HEDDLE_PAIR(Type, Format)                                                    \
  struct Type {                                                                        \
    __HEDDLE_STORAGE(Type, __HEDDLE_FAMILY(x2_storage_t), Format)                      \
    __HEDDLE_CONSTRUCTOR(Type, (double2 __v), __code2(__v))                            \
    __HEDDLE_CONSTRUCTOR(Type, (float2 __v), __code2(__v))                             \
    __HEDDLE_CONSTRUCTOR(Type, (__half2 __v), __code2(__half22float2(__v)))            \
    __HEDDLE_CONSTRUCTOR(Type, (__nv_bfloat162 __v), __code2(__bfloat1622float2(__v))) \
    __HEDDLE_CONVERSION(float2, {__at(0), __at(1)})                                    \
    __HEDDLE_CONVERSION(__half2, __floats2half2_rn(__at(0), __at(1)))                  \
    __HEDDLE_CONVERSION(__nv_bfloat162, __floats2bfloat162_rn(__at(0), __at(1)))       \
  };

#define __HEDDLE_QUARTET(Type, Format)                                                            \
  struct Type {                                                                                   \
    __HEDDLE_STORAGE(Type, __HEDDLE_FAMILY(x4_storage_t), Format)                                 \
    __HEDDLE_CONSTRUCTOR(Type, (const double4& __v), __code4(__v))                                \
    __HEDDLE_CONSTRUCTOR(Type, (const double4_16a& __v), __code4(__v))                            \
    __HEDDLE_CONSTRUCTOR(Type, (const double4_32a& __v), __code4(__v))                            \
    __HEDDLE_CONSTRUCTOR(Type, (float4 __v), __code4(__v))                                        \
    __HEDDLE_CONSTRUCTOR(Type, (__half2 __low, __half2 __high),                                   \
                         __code2(__half22float2(__low)) | __code2(__half22float2(__high))         \
                                                              << 2 * __HEDDLE_SLOT)               \
    __HEDDLE_CONSTRUCTOR(Type, (__nv_bfloat162 __low, __nv_bfloat162 __high),                     \
                         __code2(__bfloat1622float2(__low)) | __code2(__bfloat1622float2(__high)) \
                                                                  << 2 * __HEDDLE_SLOT)           \
    __HEDDLE_CONVERSION(float4, {__at(0), __at(1), __at(2), __at(3)})                             \
  };

#define __HEDDLE_TYPES(name, Format)                                 \
  __HEDDLE_SINGLE(__HEDDLE_FAMILY(_##name), __heddle_narrow::Format) \
  __HEDDLE_PAIR(__HEDDLE_FAMILY(x2_##name), __heddle_narrow::Format) \
  __HEDDLE_QUARTET(__HEDDLE_FAMILY(x4_##name), __heddle_narrow::Format)
__HEDDLE_FORMATS(__HEDDLE_TYPES)

#undef __HEDDLE_TYPES
#undef __HEDDLE_QUARTET
#undef __HEDDLE_PAIR
#undef __HEDDLE_SINGLE
#undef __HEDDLE_STORAGE
#undef __HEDDLE_BOTH_WAYS
#undef __HEDDLE_TO_INTEGER
#undef __HEDDLE_CONVERSION
#undef __HEDDLE_CONSTRUCTOR
#undef __HEDDLE_NO_OPERATORS
#undef __HEDDLE_NO_CONSTRUCTORS
#undef __HEDDLE_SLOT
#undef __HEDDLE_FORMATS
#undef __HEDDLE_FAMILY
