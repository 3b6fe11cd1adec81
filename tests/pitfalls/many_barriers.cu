// COUNT conditional barriers in a row.
#include "cases.h"

#ifndef COUNT
#define COUNT 10
#endif

template <int kStep>
__device__ int steps(int value, int (&slots)[COUNT][64], u64 enabled) {
  if constexpr (kStep == COUNT) {
    return value;
  } else {
    if (enabled >> kStep % 64 & 1) {
      slots[kStep][threadIdx.x] = value + kStep;
      __syncthreads();
      value = slots[kStep][(threadIdx.x + 1) % 64];
    }
    return steps<kStep + 1>(value, slots, enabled);
  }
}

__global__ void rotate(int* out, u64 enabled) {
  __shared__ int slots[COUNT][64];
  out[threadIdx.x] = steps<0>(threadIdx.x, slots, enabled);
}

CASE(conditional_barriers) {
  constexpr u64 kEnabled = 0xb6d5a7e39c6b5d37;
  int turns = 0, added = 0;
  for (int step = 0; step < COUNT; ++step) {
    if (kEnabled >> step % 64 & 1) ++turns, added += step;
  }
  Array<int> out(64);
  rotate<<<1, 64>>>(out, kEnabled);
  const auto got = out.to_host();
  for (int t = 0; t < 64; ++t) CHECK_EQ(got[t], (t + turns) % 64 + added);
}
