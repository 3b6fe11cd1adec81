// A bath's random force is a function of its seed, the step and the atom's id. So it needs no
// state, and is the same however the atoms are ordered or divided among ranks.
#pragma once

#include "md/kernels/thermostats.h"

namespace md {

/// SplitMix64's output function (Steele, Lea and Flood, OOPSLA 2014).
__device__ inline uint64_t scramble(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

__device__ inline Vec3 random_force(const Bath& bath, int64_t step, double progress, int id,
                                    int type) {
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  constexpr int kBits = 21;
  const uint64_t stream = scramble(scramble(bath.seed) + step * kGoldenRatio);
  const uint64_t bits = scramble(stream + id * kGoldenRatio);
  auto centered = [&](int field) {
    return (int(bits >> field * kBits & ((1 << kBits) - 1)) + 0.5) / (1 << kBits) - 0.5;
  };
  const double width = bath.couplings[type].noise * sqrt(bath.temperature.at(progress));
  return width * Vec3{centered(0), centered(1), centered(2)};
}

}  // namespace md
