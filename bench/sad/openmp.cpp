#include "problem.h"

namespace {

// Left as a loop, each row becomes the processor's one instruction for sums of differences.
int difference(const uint8_t* macroblock, const uint8_t* candidate) {
  int sum = 0;
  for (int y = 0; y < kMacroblock; ++y) {
#pragma clang loop unroll(disable) vectorize_width(kMacroblock)
    for (int x = 0; x < kMacroblock; ++x) {
      sum += std::abs(macroblock[y * kWidth + x] - candidate[y * kPaddedWidth + x]);
    }
  }
  return sum;
}

void sad(const Problem& p, uint16_t* sums) {
#pragma omp parallel for
  for (int index = 0; index < kRows * kColumns; ++index) {
    const int left = index % kColumns * kMacroblock, top = index / kColumns * kMacroblock;
    for (int dy = 0; dy < kRange; ++dy) {
      for (int dx = 0; dx < kRange; ++dx) {
        sums[(index * kRange + dy) * kRange + dx] = difference(
            &p.frame[top * kWidth + left], &p.previous[(top + dy) * kPaddedWidth + left + dx]);
      }
    }
  }
}

}  // namespace

int main() {
  const Problem problem;
  std::vector<uint16_t> sums(kSums);
  bench::measure([&] { sad(problem, sums.data()); });
  return bench::check(problem, sums);
}
