// Runs an expression on the device for many inputs, and compares it with what the host expects.
#pragma once

#include <cmath>
#include <cstdio>
#include <vector>

#include "check.h"

inline int mismatches = 0;

template <class In, class Out, class Function>
__global__ void apply(const In* in, Out* out, int count, Function function) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = function(in[i]);
}

template <class Out, class In, class Function>
std::vector<Out> on_device(const std::vector<In>& inputs, Function function) {
  const DeviceArray<In> in(inputs);
  const DeviceArray<Out> out(inputs.size());
  apply<<<inputs.size() / 128 + 1, 128>>>(in.data(), out.data(), int(inputs.size()), function);
  return out.to_host();
}

// Zeros of different signs differ, and all NaNs are the same.
inline bool same(long double a, long double b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

// Reports the first input for which `got(i)` is not `want(i)`.
template <class Got, class Want>
void compare(const char* name, size_t count, Got got, Want want) {
  for (size_t i = 0; i < count; ++i) {
    const long double a = got(i), b = want(i);
    if (same(a, b)) continue;
    std::printf("FAILED: %s, input %zu: %.20Lg, expected %.20Lg\n", name, i, a, b);
    ++mismatches;
    return;
  }
}
