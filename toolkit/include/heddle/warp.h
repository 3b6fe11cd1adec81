// Functions that the lanes of a warp call together.
#pragma once

#include "qualifiers.h"

__HEDDLE_DEVICE__ unsigned __activemask() { return __nvvm_activemask(); }
__HEDDLE_DEVICE__ void __syncwarp(unsigned __mask = ~0u) { __nvvm_bar_warp_sync(__mask); }

// Code from before CUDA 9 names no mask, and means the lanes that are there.
#define __HEDDLE_MASKLESS(name) __attribute__((deprecated("use " #name "_sync")))

#define __HEDDLE_VOTE(name, Result, builtin)                               \
  __HEDDLE_DEVICE__ Result name##_sync(unsigned __mask, int __predicate) { \
    return builtin(__mask, __predicate);                                   \
  }                                                                        \
  __HEDDLE_MASKLESS(name) __HEDDLE_DEVICE__ Result name(int __predicate) { \
    return name##_sync(__activemask(), __predicate);                       \
  }
__HEDDLE_VOTE(__all, int, __nvvm_vote_all_sync)
__HEDDLE_VOTE(__any, int, __nvvm_vote_any_sync)
__HEDDLE_VOTE(__uni, int, __nvvm_vote_uni_sync)
__HEDDLE_VOTE(__ballot, unsigned, __nvvm_vote_ballot_sync)
#undef __HEDDLE_VOTE

// The instruction's last operand holds the bits of a lane number that select its segment, and the
// lane within the segment past which a lane reads its own value.
#define __HEDDLE_SHUFFLE_WORD(name, Lane, T, builtin, limit)                                   \
  __HEDDLE_DEVICE__ T name##_sync(unsigned __mask, T __value, Lane __lane, int __width = 32) { \
    return builtin(__mask, __value, __lane, (32 - __width) << 8 | limit);                      \
  }                                                                                            \
  __HEDDLE_MASKLESS_SHUFFLE(name, Lane, T)

#define __HEDDLE_SHUFFLE_PAIR(name, Lane, T)                                                   \
  __HEDDLE_DEVICE__ T name##_sync(unsigned __mask, T __value, Lane __lane, int __width = 32) { \
    unsigned long long __bits = __builtin_bit_cast(unsigned long long, __value);               \
    unsigned long long __low = name##_sync(__mask, unsigned(__bits), __lane, __width);         \
    unsigned long long __high = name##_sync(__mask, unsigned(__bits >> 32), __lane, __width);  \
    return __builtin_bit_cast(T, __high << 32 | __low);                                        \
  }                                                                                            \
  __HEDDLE_MASKLESS_SHUFFLE(name, Lane, T)

#define __HEDDLE_MASKLESS_SHUFFLE(name, Lane, T)                                               \
  __HEDDLE_MASKLESS(name) __HEDDLE_DEVICE__ T name(T __value, Lane __lane, int __width = 32) { \
    return name##_sync(__activemask(), __value, __lane, __width);                              \
  }

#define __HEDDLE_SHUFFLE(name, Lane, mode, limit)                                   \
  __HEDDLE_SHUFFLE_WORD(name, Lane, int, __nvvm_shfl_sync_##mode##_i32, limit)      \
  __HEDDLE_SHUFFLE_WORD(name, Lane, unsigned, __nvvm_shfl_sync_##mode##_i32, limit) \
  __HEDDLE_SHUFFLE_WORD(name, Lane, float, __nvvm_shfl_sync_##mode##_f32, limit)    \
  __HEDDLE_SHUFFLE_PAIR(name, Lane, long)                                           \
  __HEDDLE_SHUFFLE_PAIR(name, Lane, unsigned long)                                  \
  __HEDDLE_SHUFFLE_PAIR(name, Lane, long long)                                      \
  __HEDDLE_SHUFFLE_PAIR(name, Lane, unsigned long long)                             \
  __HEDDLE_SHUFFLE_PAIR(name, Lane, double)
__HEDDLE_SHUFFLE(__shfl, int, idx, 31)
__HEDDLE_SHUFFLE(__shfl_up, unsigned, up, 0)
__HEDDLE_SHUFFLE(__shfl_down, unsigned, down, 31)
__HEDDLE_SHUFFLE(__shfl_xor, int, bfly, 31)
#undef __HEDDLE_SHUFFLE
#undef __HEDDLE_MASKLESS_SHUFFLE
#undef __HEDDLE_SHUFFLE_PAIR
#undef __HEDDLE_SHUFFLE_WORD
#undef __HEDDLE_MASKLESS

#define __HEDDLE_MATCH(T, Bits, width)                                                        \
  __HEDDLE_DEVICE__ unsigned __match_any_sync(unsigned __mask, T __value) {                   \
    return __nvvm_match_any_sync_i##width(__mask, __builtin_bit_cast(Bits, __value));         \
  }                                                                                           \
  __HEDDLE_DEVICE__ unsigned __match_all_sync(unsigned __mask, T __value, int* __all_equal) { \
    return __nvvm_match_all_sync_i##width##p(__mask, __builtin_bit_cast(Bits, __value),       \
                                             __all_equal);                                    \
  }
__HEDDLE_MATCH(int, int, 32)
__HEDDLE_MATCH(unsigned, int, 32)
__HEDDLE_MATCH(float, int, 32)
__HEDDLE_MATCH(long, long long, 64)
__HEDDLE_MATCH(unsigned long, long long, 64)
__HEDDLE_MATCH(long long, long long, 64)
__HEDDLE_MATCH(unsigned long long, long long, 64)
__HEDDLE_MATCH(double, long long, 64)
#undef __HEDDLE_MATCH

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
#define __HEDDLE_REDUCE(name, T, operation)                                \
  __HEDDLE_DEVICE__ T __reduce_##name##_sync(unsigned __mask, T __value) { \
    return __nvvm_redux_sync_##operation(__value, __mask);                 \
  }
__HEDDLE_REDUCE(add, int, add)
__HEDDLE_REDUCE(min, int, min)
__HEDDLE_REDUCE(max, int, max)
__HEDDLE_REDUCE(add, unsigned, add)
__HEDDLE_REDUCE(min, unsigned, umin)
__HEDDLE_REDUCE(max, unsigned, umax)
__HEDDLE_REDUCE(and, unsigned, and)
__HEDDLE_REDUCE(or, unsigned, or)
__HEDDLE_REDUCE(xor, unsigned, xor)
#undef __HEDDLE_REDUCE
#endif
