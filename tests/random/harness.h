// What a generated kernel compiles against, and the program that launches one and prints its
// outputs' hashes: `PROGRAM SEED`, or `PROGRAM SEED all` for every word that is not zero.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;
using i8 = signed char;
using i16 = short;
using i64 = long long;

/// The most threads in a grid.
constexpr int kThreads = 2048;
/// The elements of each buffer. An input has as many again before its pointer.
constexpr int kElements = 10 * kThreads;

// `flat` holds one value throughout and `sixteen` is 16, but no compiler can know that.
#define KERNEL(name)                                                                               \
  extern "C" __global__ void name(const u8* in8, const u16* in16, const u32* in32,                 \
                                  const u64* in64, const float4* in128, const u32* flat, u8* out8, \
                                  u16* out16, u32* out32, u64* out64, float4* out128, u32* board,  \
                                  u32* totals, u32* result, u32 sixteen, u32 p, u32 q)

__constant__ u32 table[16] = {2, 3, 5, 7, 11, 13, 17, 19, 0, 1, ~0u, 1u << 31, 255, 256, 65535, 41};

__device__ inline float4 spread(u32 x) {
  return make_float4(x & 255, x >> 8 & 255, x >> 16 & 255, x >> 24);
}
__device__ inline u32 fold(float4 v) { return u32(v.x + 3 * v.y + 5 * v.z + 7 * v.w); }
__device__ inline u32 fold(u64 x) { return u32(x) ^ u32(x >> 32) * 3; }

/// Divides only where that is defined, so a lane that is switched off must not trap.
__device__ inline u32 divide(int x, int y) { return y == 0 || y == -1 ? x : x / y; }

__device__ __noinline__ u32 collatz(u32 x, u32 limit) {
  u32 steps = 0;
  for (; x > 1; x = x & 1 ? 3 * x + 1 : x / 2) {
    if (++steps > limit) return x;
  }
  return steps;
}

struct Case {
  u32 seed;
  const void* kernel;
  dim3 grid, block;
};

inline void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  fprintf(stderr, "%s\n", cudaGetErrorName(error));
  exit(1);
}

inline u32 mix(u32 x) {
  x = (x ^ x >> 16) * 0x85ebca6bu + 1;
  x = (x ^ x >> 13) * 0xc2b2ae35u;
  return x ^ x >> 16;
}

inline u32 staging[2 * kElements * sizeof(float4) / sizeof(u32)];

/// Returns the middle of an allocation whose word i is word(i).
template <class Word>
void* make_input(size_t element_bytes, Word word) {
  const size_t bytes = 2 * kElements * element_bytes;
  for (u32 i = 0; i < bytes / 4; ++i) staging[i] = word(i);
  char* memory = nullptr;
  check(cudaMalloc(&memory, bytes));
  check(cudaMemcpy(memory, staging, bytes, cudaMemcpyHostToDevice));
  return memory + bytes / 2;
}

struct Output {
  const char* name;
  size_t element_bytes;
  void* memory = nullptr;

  size_t bytes() const { return kElements * element_bytes; }

  void print(bool every_word) const {
    check(cudaMemcpy(staging, memory, bytes(), cudaMemcpyDeviceToHost));
    u32 hash = 0;
    for (size_t i = 0; i < bytes() / 4; ++i) {
      hash = mix(hash ^ staging[i]);
      if (every_word && staging[i]) printf("%s word %zu: %08x\n", name, i, staging[i]);
    }
    printf("%s: %08x\n", name, hash);
  }
};

inline void run_case(const Case& test, bool every_word) {
  const auto noise = [&](u32 i) { return mix(i + mix(test.seed)); };
  const auto small_float = [&](u32 i) {
    const float value = noise(i) & 255;
    u32 bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
  };
  void* inputs[] = {make_input(1, noise),        make_input(2, noise),
                    make_input(4, noise),        make_input(8, noise),
                    make_input(16, small_float), make_input(4, [&](u32) { return noise(0); })};
  Output outputs[] = {{"out8", 1},    {"out16", 2}, {"out32", 4},  {"out64", 8},
                      {"out128", 16}, {"board", 4}, {"totals", 4}, {"result", 4}};
  u32 scalars[] = {16, noise(1), noise(2) % 100};

  void* arguments[32];
  int count = 0;
  for (void*& input : inputs) arguments[count++] = &input;
  for (Output& output : outputs) {
    check(cudaMalloc(&output.memory, output.bytes()));
    check(cudaMemset(output.memory, 0, output.bytes()));
    arguments[count++] = &output.memory;
  }
  for (u32& scalar : scalars) arguments[count++] = &scalar;

  check(cudaLaunchKernel(test.kernel, test.grid, test.block, arguments, 0, nullptr));
  for (const Output& output : outputs) output.print(every_word);
}

inline int run(std::initializer_list<Case> cases, int argc, char** argv) {
  for (const Case& test : cases) {
    if (argc > 1 && test.seed == strtoul(argv[1], nullptr, 10)) {
      run_case(test, argc > 2);
      return 0;
    }
  }
  fprintf(stderr, "usage: %s SEED [all], with one of the program's seeds\n", argv[0]);
  return 2;
}
