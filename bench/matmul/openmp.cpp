#include "problem.h"

namespace {

constexpr int kRows = 4;
constexpr int kColumns = 16;

// A strip of b's columns is packed to stay in the cache, and a patch of c stays in registers.
void matmul(const float* a, const float* b, float* c) {
#pragma omp parallel for
  for (int left = 0; left < kSize; left += kColumns) {
    alignas(64) float strip[kSize][kColumns];
    for (int k = 0; k < kSize; ++k) std::copy_n(b + k * kSize + left, kColumns, strip[k]);
    for (int top = 0; top < kSize; top += kRows) {
      float patch[kRows][kColumns] = {};
      for (int k = 0; k < kSize; ++k) {
        for (int i = 0; i < kRows; ++i) {
#pragma omp simd
          for (int j = 0; j < kColumns; ++j) patch[i][j] += a[(top + i) * kSize + k] * strip[k][j];
        }
      }
      for (int i = 0; i < kRows; ++i) std::copy_n(patch[i], kColumns, c + (top + i) * kSize + left);
    }
  }
}

}  // namespace

int main() {
  const Problem problem;
  std::vector<float> c(kSize * kSize);
  bench::measure([&] { matmul(problem.a.data(), problem.b.data(), c.data()); });
  return bench::check(problem, c);
}
