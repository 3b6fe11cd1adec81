// Atomic functions, with the scope of the device, a block (_block) and the system (_system).
// They order nothing in memory, but the compiler moves no access across them: real locks need that.
#pragma once

#include "../vector_types.h"

// An operation with Clang's builtin for the device's scope, which lets the optimizer work out the
// address space, and the instruction itself for the other scopes.
#define __HEDDLE_ATOMIC(name, T, builtin, BuiltinType, operation, reg)                \
  __HEDDLE_DEVICE__ T name(T* __address, T __value) {                                 \
    return __nvvm_atom_##builtin(reinterpret_cast<BuiltinType*>(__address), __value); \
  }                                                                                   \
  __HEDDLE_ATOMIC_INSTRUCTION(name##_block, T, "atom.cta." operation, reg)            \
  __HEDDLE_ATOMIC_INSTRUCTION(name##_system, T, "atom.sys." operation, reg)

#define __HEDDLE_ATOMIC_INSTRUCTION(name, T, instruction, reg) \
  __HEDDLE_DEVICE__ T name(T* __address, T __value) {          \
    T __old;                                                   \
    asm volatile(instruction " %0, [%1], %2;"                  \
                 : "=" reg(__old)                              \
                 : "l"(__address), reg(__value)                \
                 : "memory");                                  \
    return __old;                                              \
  }

__HEDDLE_ATOMIC(atomicAdd, int, add_gen_i, int, "add.s32", "r")
__HEDDLE_ATOMIC(atomicAdd, unsigned, add_gen_i, int, "add.u32", "r")
__HEDDLE_ATOMIC(atomicAdd, unsigned long long, add_gen_ll, long long, "add.u64", "l")
__HEDDLE_ATOMIC(atomicAdd, float, add_gen_f, float, "add.f32", "f")
__HEDDLE_ATOMIC(atomicAdd, double, add_gen_d, double, "add.f64", "d")
__HEDDLE_ATOMIC(atomicInc, unsigned, inc_gen_ui, unsigned, "inc.u32", "r")
__HEDDLE_ATOMIC(atomicDec, unsigned, dec_gen_ui, unsigned, "dec.u32", "r")

#define __HEDDLE_ORDERING_ATOMIC(name, op)                                  \
  __HEDDLE_ATOMIC(name, int, op##_gen_i, int, #op ".s32", "r")              \
  __HEDDLE_ATOMIC(name, unsigned, op##_gen_ui, unsigned, #op ".u32", "r")   \
  __HEDDLE_ATOMIC(name, long long, op##_gen_ll, long long, #op ".s64", "l") \
  __HEDDLE_ATOMIC(name, unsigned long long, op##_gen_ull, unsigned long long, #op ".u64", "l")
__HEDDLE_ORDERING_ATOMIC(atomicMin, min)
__HEDDLE_ORDERING_ATOMIC(atomicMax, max)

#define __HEDDLE_BITWISE_ATOMIC(name, builtin32, builtin64, op)          \
  __HEDDLE_ATOMIC(name, int, builtin32, int, op ".b32", "r")             \
  __HEDDLE_ATOMIC(name, unsigned, builtin32, int, op ".b32", "r")        \
  __HEDDLE_ATOMIC(name, long long, builtin64, long long, op ".b64", "l") \
  __HEDDLE_ATOMIC(name, unsigned long long, builtin64, long long, op ".b64", "l")
__HEDDLE_BITWISE_ATOMIC(atomicAnd, and_gen_i, and_gen_ll, "and")
__HEDDLE_BITWISE_ATOMIC(atomicOr, or_gen_i, or_gen_ll, "or")
__HEDDLE_BITWISE_ATOMIC(atomicXor, xor_gen_i, xor_gen_ll, "xor")
__HEDDLE_BITWISE_ATOMIC(atomicExch, xchg_gen_i, xchg_gen_ll, "exch")

// Clang's builtin would add a fence.
#define __HEDDLE_ATOMIC_CAS(name, T, instruction, reg)              \
  __HEDDLE_DEVICE__ T name(T* __address, T __expected, T __value) { \
    T __old;                                                        \
    asm volatile(instruction " %0, [%1], %2, %3;"                   \
                 : "=" reg(__old)                                   \
                 : "l"(__address), reg(__expected), reg(__value)    \
                 : "memory");                                       \
    return __old;                                                   \
  }

// Vectors are added element by element, which is all that CUDA promises.
#define __HEDDLE_DERIVED_ATOMICS(suffix, scope)                                                    \
  __HEDDLE_ATOMIC_CAS(atomicCAS##suffix, unsigned short, "atom" scope ".cas.b16", "h")             \
  __HEDDLE_ATOMIC_CAS(atomicCAS##suffix, int, "atom" scope ".cas.b32", "r")                        \
  __HEDDLE_ATOMIC_CAS(atomicCAS##suffix, unsigned, "atom" scope ".cas.b32", "r")                   \
  __HEDDLE_ATOMIC_CAS(atomicCAS##suffix, unsigned long long, "atom" scope ".cas.b64", "l")         \
  __HEDDLE_DEVICE__ unsigned atomicSub##suffix(unsigned* __address, unsigned __value) {            \
    return atomicAdd##suffix(__address, -__value);                                                 \
  }                                                                                                \
  __HEDDLE_DEVICE__ int atomicSub##suffix(int* __address, int __value) {                           \
    return atomicAdd##suffix(__address, static_cast<int>(-static_cast<unsigned>(__value)));        \
  }                                                                                                \
  __HEDDLE_DEVICE__ float atomicExch##suffix(float* __address, float __value) {                    \
    int __bits = __builtin_bit_cast(int, __value);                                                 \
    return __builtin_bit_cast(float,                                                               \
                              atomicExch##suffix(reinterpret_cast<int*>(__address), __bits));      \
  }                                                                                                \
  __HEDDLE_DEVICE__ float2 atomicAdd##suffix(float2* __address, float2 __value) {                  \
    return {atomicAdd##suffix(&__address->x, __value.x),                                           \
            atomicAdd##suffix(&__address->y, __value.y)};                                          \
  }                                                                                                \
  __HEDDLE_DEVICE__ float4 atomicAdd##suffix(float4* __address, float4 __value) {                  \
    return {                                                                                       \
        atomicAdd##suffix(&__address->x, __value.x), atomicAdd##suffix(&__address->y, __value.y),  \
        atomicAdd##suffix(&__address->z, __value.z), atomicAdd##suffix(&__address->w, __value.w)}; \
  }
__HEDDLE_DERIVED_ATOMICS(, "")
__HEDDLE_DERIVED_ATOMICS(_block, ".cta")
__HEDDLE_DERIVED_ATOMICS(_system, ".sys")

#undef __HEDDLE_DERIVED_ATOMICS
#undef __HEDDLE_ATOMIC_CAS
#undef __HEDDLE_BITWISE_ATOMIC
#undef __HEDDLE_ORDERING_ATOMIC
#undef __HEDDLE_ATOMIC_INSTRUCTION
#undef __HEDDLE_ATOMIC
