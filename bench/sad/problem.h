// H.264 motion search: for each 16x16 macroblock of a frame, the sum of absolute differences from
// the previous frame at each of 32x32 displacements.
#pragma once

#include "../harness/harness.h"

constexpr int kWidth = 1280;
constexpr int kHeight = 720;
constexpr int kMacroblock = 16;
constexpr int kRange = 32;
constexpr int kColumns = kWidth / kMacroblock;
constexpr int kRows = kHeight / kMacroblock;
constexpr int kSums = kRows * kColumns * kRange * kRange;
/// The previous frame is padded, so that every displacement lies inside it.
constexpr int kPaddedWidth = kWidth + kRange;

struct Problem {
  static constexpr double kTolerance = 0;

  std::vector<uint8_t> frame = bench::random_values<uint8_t>(kWidth * kHeight, 0, 256, 1);
  std::vector<uint8_t> previous =
      bench::random_values<uint8_t>(kPaddedWidth * (kHeight + kRange), 0, 256, 2);

  /// Indexed by macroblock, then dy, then dx.
  std::vector<uint16_t> solve() const {
    std::vector<uint16_t> sums(kSums);
    for (int i = 0; i < kSums; ++i) {
      const int dx = i % kRange, dy = i / kRange % kRange, macroblock = i / (kRange * kRange);
      const int left = macroblock % kColumns * kMacroblock;
      const int top = macroblock / kColumns * kMacroblock;
      int sum = 0;
      for (int y = top; y < top + kMacroblock; ++y) {
        for (int x = left; x < left + kMacroblock; ++x) {
          sum += std::abs(frame[y * kWidth + x] - previous[(y + dy) * kPaddedWidth + x + dx]);
        }
      }
      sums[i] = sum;
    }
    return sums;
  }
};
