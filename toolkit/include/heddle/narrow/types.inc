// A 16-bit number and a pair of them. See family.inc.

struct __HEDDLE_OTHER;

struct __align__(2) __HEDDLE_ONE {
  __HEDDLE_ONE() = default;

  __HEDDLE_NARROW__ constexpr __HEDDLE_ONE(const __HEDDLE_ONE_RAW& raw) : __x(raw.x) {}
  __HEDDLE_NARROW__ operator __HEDDLE_ONE_RAW() const { return {__x}; }
  __HEDDLE_NARROW__ operator __HEDDLE_ONE_RAW() const volatile { return {__x}; }
  __HEDDLE_NARROW__ __HEDDLE_ONE& operator=(const __HEDDLE_ONE_RAW& raw) {
    __x = raw.x;
    return *this;
  }
  __HEDDLE_NARROW__ volatile __HEDDLE_ONE& operator=(const __HEDDLE_ONE_RAW& raw) volatile {
    __x = raw.x;
    return *this;
  }
  __HEDDLE_NARROW__ volatile __HEDDLE_ONE& operator=(
      const volatile __HEDDLE_ONE_RAW& raw) volatile {
    __x = raw.x;
    return *this;
  }

#if __HEDDLE_CONVERSIONS
#define __HEDDLE_FROM(Number, convert)                                                   \
  __HEDDLE_NARROW__ __HEDDLE_ONE(Number value) : __x(__HEDDLE_FORMAT::convert(value)) {} \
  __HEDDLE_NARROW__ __HEDDLE_ONE& operator=(Number value) { return *this = __HEDDLE_ONE(value); }
#define __HEDDLE_TO(Integer)                                                     \
  __HEDDLE_NARROW__ operator Integer() const {                                   \
    return __heddle_narrow::to_integer<Integer>(__HEDDLE_FORMAT::to_float(__x)); \
  }
#define __HEDDLE_BOTH_WAYS(Integer)             \
  __HEDDLE_FROM(Integer, from_integer)          \
  __HEDDLE_FROM(unsigned Integer, from_integer) \
  __HEDDLE_TO(Integer)                          \
  __HEDDLE_TO(unsigned Integer)
  __HEDDLE_FROM(float, from_float)
  __HEDDLE_FROM(double, from_double)
  __HEDDLE_BOTH_WAYS(short)
  __HEDDLE_BOTH_WAYS(int)
  __HEDDLE_BOTH_WAYS(long)
  __HEDDLE_BOTH_WAYS(long long)
  __HEDDLE_TO(char)
  __HEDDLE_TO(signed char)
  __HEDDLE_TO(unsigned char)
#undef __HEDDLE_BOTH_WAYS
#undef __HEDDLE_TO
#undef __HEDDLE_FROM

  __HEDDLE_NARROW__ operator float() const { return __HEDDLE_FORMAT::to_float(__x); }
  __HEDDLE_NARROW__ constexpr operator bool() const { return (__x & 0x7fff) != 0; }
  __HEDDLE_NARROW__ explicit __HEDDLE_ONE(__HEDDLE_OTHER other);  // Defined in cuda_bf16.h.
#endif

 protected:
  unsigned short __x;
};

struct __align__(4) __HEDDLE_TWO {
  __HEDDLE_ONE x;
  __HEDDLE_ONE y;

  __HEDDLE_TWO() = default;
  __HEDDLE_NARROW__ constexpr __HEDDLE_TWO(const __HEDDLE_ONE& low, const __HEDDLE_ONE& high)
      : x(low), y(high) {}

  __HEDDLE_NARROW__ constexpr __HEDDLE_TWO(const __HEDDLE_TWO_RAW& raw)
      : x(__HEDDLE_ONE_RAW{raw.x}), y(__HEDDLE_ONE_RAW{raw.y}) {}
  __HEDDLE_NARROW__ operator __HEDDLE_TWO_RAW() const {
    return __heddle_narrow::bit_cast<__HEDDLE_TWO_RAW>(*this);
  }
};

// References, because each copy makes the compiler weigh every pair of conversions above.
namespace __heddle_narrow {

__HEDDLE_NARROW__ Code code(const __HEDDLE_ONE& a) { return bit_cast<Code>(a); }
__HEDDLE_NARROW__ CodePair code(const __HEDDLE_TWO& a) { return bit_cast<CodePair>(a); }
__HEDDLE_NARROW__ float value(const __HEDDLE_ONE& a) { return __HEDDLE_FORMAT::to_float(code(a)); }

}  // namespace __heddle_narrow
