/* make_int2 and its kin. Valid C and C++, for any compiler. */
#pragma once

#include "vector_types.h"

#define __HEDDLE_MAKE(name, parameters, ...)           \
  __HEDDLE_HOST_DEVICE__ name make_##name parameters { \
    name __v = {__VA_ARGS__};                          \
    return __v;                                        \
  }
#define __HEDDLE_MAKE_4(name, T) \
  __HEDDLE_MAKE(name, (T __x, T __y, T __z, T __w), __x, __y, __z, __w)

#define __HEDDLE_MAKERS(name, T)                               \
  __HEDDLE_MAKE(name##1, (T __x), __x)                         \
  __HEDDLE_MAKE(name##2, (T __x, T __y), __x, __y)             \
  __HEDDLE_MAKE(name##3, (T __x, T __y, T __z), __x, __y, __z) \
  __HEDDLE_MAKE_4(name##4, T)

#define __HEDDLE_WIDE_MAKERS(name, T) \
  __HEDDLE_MAKERS(name, T)            \
  __HEDDLE_MAKE_4(name##4_16a, T)     \
  __HEDDLE_MAKE_4(name##4_32a, T)

__HEDDLE_MAKERS(char, signed char)
__HEDDLE_MAKERS(uchar, unsigned char)
__HEDDLE_MAKERS(short, short)
__HEDDLE_MAKERS(ushort, unsigned short)
__HEDDLE_MAKERS(int, int)
__HEDDLE_MAKERS(uint, unsigned int)
__HEDDLE_MAKERS(float, float)
__HEDDLE_WIDE_MAKERS(long, long)
__HEDDLE_WIDE_MAKERS(ulong, unsigned long)
__HEDDLE_WIDE_MAKERS(longlong, long long)
__HEDDLE_WIDE_MAKERS(ulonglong, unsigned long long)
__HEDDLE_WIDE_MAKERS(double, double)

#undef __HEDDLE_WIDE_MAKERS
#undef __HEDDLE_MAKERS
#undef __HEDDLE_MAKE_4
#undef __HEDDLE_MAKE
