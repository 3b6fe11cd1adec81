// Bit manipulation and integer arithmetic that C++ has no operator for.
#pragma once

#include "../vector_types.h"

__HEDDLE_DEVICE__ int __popc(unsigned __x) { return __builtin_popcount(__x); }
__HEDDLE_DEVICE__ int __popcll(unsigned long long __x) { return __builtin_popcountll(__x); }
__HEDDLE_DEVICE__ int __clz(int __x) { return __builtin_clzg(static_cast<unsigned>(__x), 32); }
__HEDDLE_DEVICE__ int __clzll(long long __x) {
  return __builtin_clzg(static_cast<unsigned long long>(__x), 64);
}
__HEDDLE_DEVICE__ int __ffs(int __x) { return __builtin_ffs(__x); }
__HEDDLE_DEVICE__ int __ffsll(long long __x) { return __builtin_ffsll(__x); }
__HEDDLE_DEVICE__ unsigned __brev(unsigned __x) { return __builtin_bitreverse32(__x); }
__HEDDLE_DEVICE__ unsigned long long __brevll(unsigned long long __x) {
  return __builtin_bitreverse64(__x);
}
__HEDDLE_DEVICE__ unsigned __fns(unsigned __mask, unsigned __base, int __offset) {
  return __nvvm_fns(__mask, __base, __offset);
}

// Unlike the instruction, this ignores the top bit of each selector.
__HEDDLE_DEVICE__ unsigned __byte_perm(unsigned __x, unsigned __y, unsigned __selectors) {
  return __nvvm_prmt(__x, __y, __selectors & 0x7777);
}
__HEDDLE_HOST_DEVICE__ unsigned short __nv_bswap16(unsigned short __x) {
  return __builtin_bswap16(__x);
}
__HEDDLE_HOST_DEVICE__ unsigned __nv_bswap32(unsigned __x) { return __builtin_bswap32(__x); }
__HEDDLE_HOST_DEVICE__ unsigned long long __nv_bswap64(unsigned long long __x) {
  return __builtin_bswap64(__x);
}

__HEDDLE_DEVICE__ unsigned __funnelshift_l(unsigned __low, unsigned __high, unsigned __shift) {
  return __builtin_elementwise_fshl(__high, __low, __shift);
}
__HEDDLE_DEVICE__ unsigned __funnelshift_r(unsigned __low, unsigned __high, unsigned __shift) {
  return __builtin_elementwise_fshr(__high, __low, __shift);
}
__HEDDLE_DEVICE__ unsigned __funnelshift_lc(unsigned __low, unsigned __high, unsigned __shift) {
  return __shift < 32 ? __funnelshift_l(__low, __high, __shift) : __low;
}
__HEDDLE_DEVICE__ unsigned __funnelshift_rc(unsigned __low, unsigned __high, unsigned __shift) {
  return __shift < 32 ? __funnelshift_r(__low, __high, __shift) : __high;
}

__HEDDLE_DEVICE__ int __mulhi(int __x, int __y) { return __nvvm_mulhi_i(__x, __y); }
__HEDDLE_DEVICE__ unsigned __umulhi(unsigned __x, unsigned __y) {
  return __nvvm_mulhi_ui(__x, __y);
}
__HEDDLE_DEVICE__ long long __mul64hi(long long __x, long long __y) {
  return __nvvm_mulhi_ll(__x, __y);
}
__HEDDLE_DEVICE__ unsigned long long __umul64hi(unsigned long long __x, unsigned long long __y) {
  return __nvvm_mulhi_ull(__x, __y);
}
__HEDDLE_DEVICE__ int __mul24(int __x, int __y) { return __nvvm_mul24_i(__x, __y); }
__HEDDLE_DEVICE__ unsigned __umul24(unsigned __x, unsigned __y) {
  return __nvvm_mul24_ui(__x, __y);
}

__HEDDLE_DEVICE__ unsigned __sad(int __x, int __y, unsigned __sum) {
  return __nvvm_sad_i(__x, __y, __sum);
}
__HEDDLE_DEVICE__ unsigned __usad(unsigned __x, unsigned __y, unsigned __sum) {
  return __nvvm_sad_ui(__x, __y, __sum);
}

// Averages that cannot overflow, rounded down and up.
__HEDDLE_DEVICE__ int __hadd(int __x, int __y) { return (__x & __y) + ((__x ^ __y) >> 1); }
__HEDDLE_DEVICE__ int __rhadd(int __x, int __y) { return (__x | __y) - ((__x ^ __y) >> 1); }
__HEDDLE_DEVICE__ unsigned __uhadd(unsigned __x, unsigned __y) {
  return (__x & __y) + ((__x ^ __y) >> 1);
}
__HEDDLE_DEVICE__ unsigned __urhadd(unsigned __x, unsigned __y) {
  return (__x | __y) - ((__x ^ __y) >> 1);
}

// Dot products of packed operands, given as words or as vectors.
#define __HEDDLE_DOT(name, instruction, T, A, B)                                        \
  __HEDDLE_DEVICE__ T name(T __a, T __b, T __sum) {                                     \
    asm(instruction " %0, %1, %2, %3;" : "=r"(__sum) : "r"(__a), "r"(__b), "r"(__sum)); \
    return __sum;                                                                       \
  }                                                                                     \
  __HEDDLE_DEVICE__ T name(A __a, B __b, T __sum) {                                     \
    return name(__builtin_bit_cast(T, __a), __builtin_bit_cast(T, __b), __sum);         \
  }
__HEDDLE_DOT(__dp4a, "dp4a.s32.s32", int, char4, char4)
__HEDDLE_DOT(__dp4a, "dp4a.u32.u32", unsigned, uchar4, uchar4)
__HEDDLE_DOT(__dp2a_lo, "dp2a.lo.s32.s32", int, short2, char4)
__HEDDLE_DOT(__dp2a_lo, "dp2a.lo.u32.u32", unsigned, ushort2, uchar4)
__HEDDLE_DOT(__dp2a_hi, "dp2a.hi.s32.s32", int, short2, char4)
__HEDDLE_DOT(__dp2a_hi, "dp2a.hi.u32.u32", unsigned, ushort2, uchar4)
#undef __HEDDLE_DOT
