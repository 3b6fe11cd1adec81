// The parts of the C and C++ libraries that device code may call.
#pragma once

#include <stddef.h>

#include "qualifiers.h"

// These come first, since <math.h> may bring in the operators new and delete that call them.
extern "C" {
__device__ void* malloc(size_t) __attribute__((nothrow, malloc));
__device__ void free(void*) __attribute__((nothrow));
}

#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

extern "C" {

// The system calls of PTX. Clang turns printf into vprintf.
__device__ int printf(const char*, ...);
__device__ int vprintf(const char*, const char*);
__device__ void __assertfail(const char* __message, const char* __file, unsigned __line,
                             const char* __function, size_t __character_size);

// What the C library's assert expands to.
__HEDDLE_DEVICE__ void __assert_fail(const char* __message, const char* __file, unsigned __line,
                                     const char* __function) {
  __assertfail(__message, __file, __line, __function, sizeof(char));
}

}  // extern "C"

__HEDDLE_DEVICE__ void* memcpy(void* __to, const void* __from, size_t __size) {
  return __builtin_memcpy(__to, __from, __size);
}
__HEDDLE_DEVICE__ void* memset(void* __to, int __byte, size_t __size) {
  return __builtin_memset(__to, __byte, __size);
}

__HEDDLE_DEVICE__ clock_t clock() { return static_cast<unsigned>(__nvvm_read_ptx_sreg_clock()); }
__HEDDLE_DEVICE__ long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }

__HEDDLE_DEVICE__ void __trap() { asm volatile("trap;" ::: "memory"); }
// Heddle has no hardware counters to increment.
__HEDDLE_DEVICE__ void __prof_trigger(int) {}
__HEDDLE_DEVICE__ void __brkpt() { asm volatile("brkpt;"); }
__HEDDLE_DEVICE__ void __nanosleep(unsigned __nanoseconds) {
  asm volatile("nanosleep.u32 %0;" ::"r"(__nanoseconds) : "memory");
}

// A using-declaration names only the overloads that precede it.
namespace std {
using ::clock;
using ::free;
using ::malloc;
using ::memcpy;
using ::memset;
using ::printf;
}  // namespace std

// Clang's wrapper of this header defines the device's new and delete on malloc and free.
#include <new>

// Programs count on nvcc for this one, as in `for (int size : {1, 2})`.
#include <initializer_list>
