// The product of two square matrices, by 16x16 tiles in shared memory.
#pragma once

#include "../harness/harness.h"

constexpr int kSize = 1024;
constexpr int kTile = 16;

struct Problem {
  static constexpr double kTolerance = 1e-5;

  std::vector<float> a = bench::random_values<float>(kSize * kSize, -1, 1, 1);
  std::vector<float> b = bench::random_values<float>(kSize * kSize, -1, 1, 2);

  std::vector<float> solve() const {
    std::vector<float> c(kSize * kSize);
    for (int i = 0; i < kSize; ++i) {
      for (int k = 0; k < kSize; ++k) {
        for (int j = 0; j < kSize; ++j) c[i * kSize + j] += a[i * kSize + k] * b[k * kSize + j];
      }
    }
    return c;
  }
};
