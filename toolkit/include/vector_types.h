/* CUDA's short vectors and dim3. Valid C and C++, for any compiler. */
#pragma once

#include "heddle/qualifiers.h"

#define __HEDDLE_VECTOR(name, alignment, ...) \
  struct __align__(alignment) name {          \
    __VA_ARGS__;                              \
  };                                          \
  typedef struct name name;

/* Vectors of two and four are aligned to their size, up to 16 bytes; the others as one element. */
#define __HEDDLE_VECTORS(name, T)                 \
  __HEDDLE_VECTOR(name##1, sizeof(T), T x)        \
  __HEDDLE_VECTOR(name##2, 2 * sizeof(T), T x, y) \
  __HEDDLE_VECTOR(name##3, sizeof(T), T x, y, z)  \
  __HEDDLE_VECTOR(name##4, sizeof(T) < 4 ? 4 * sizeof(T) : 16, T x, y, z, w)

/* CUDA 13 lets the program choose the alignment of a 32-byte vector. */
#define __HEDDLE_WIDE_VECTORS(name, T)           \
  __HEDDLE_VECTORS(name, T)                      \
  __HEDDLE_VECTOR(name##4_16a, 16, T x, y, z, w) \
  __HEDDLE_VECTOR(name##4_32a, 32, T x, y, z, w)

__HEDDLE_VECTORS(char, signed char)
__HEDDLE_VECTORS(uchar, unsigned char)
__HEDDLE_VECTORS(short, short)
__HEDDLE_VECTORS(ushort, unsigned short)
__HEDDLE_VECTORS(int, int)
__HEDDLE_VECTORS(uint, unsigned int)
__HEDDLE_VECTORS(float, float)
__HEDDLE_WIDE_VECTORS(long, long)
__HEDDLE_WIDE_VECTORS(ulong, unsigned long)
__HEDDLE_WIDE_VECTORS(longlong, long long)
__HEDDLE_WIDE_VECTORS(ulonglong, unsigned long long)
__HEDDLE_WIDE_VECTORS(double, double)

#undef __HEDDLE_WIDE_VECTORS
#undef __HEDDLE_VECTORS
#undef __HEDDLE_VECTOR

/* The extent of a grid or a block. */
struct dim3 {
  unsigned int x, y, z;
#ifdef __cplusplus
  __host__ __device__ constexpr dim3(unsigned int __x = 1, unsigned int __y = 1,
                                     unsigned int __z = 1)
      : x(__x), y(__y), z(__z) {}
  __host__ __device__ constexpr dim3(uint3 __v) : x(__v.x), y(__v.y), z(__v.z) {}
  __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
};
typedef struct dim3 dim3;
