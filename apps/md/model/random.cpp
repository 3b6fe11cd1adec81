#include "md/model/random.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

namespace md {
namespace {

/// Jenkins's one-at-a-time hash, over signed bytes, cut to 27 bits.
int hash_place(int seed, Vec3 position) {
  uint32_t hash = 0;
  auto absorb = [&]<class T>(T value) {
    for (int8_t byte : std::bit_cast<std::array<int8_t, sizeof(T)>>(value)) {
      hash += byte;
      hash += hash << 10;
      hash ^= hash >> 6;
    }
  };
  absorb(seed);
  absorb(position);
  hash += hash << 3;
  hash ^= hash >> 11;
  hash += hash << 15;
  return std::max(1u, hash & 0x7ffffff);
}

}  // namespace

ParkMiller::ParkMiller(int seed, int discarded) : state_(seed) {
  while (discarded-- > 0) uniform();
}

ParkMiller::ParkMiller(int seed, Vec3 position) : ParkMiller(hash_place(seed, position), 5) {}

double ParkMiller::uniform() {
  state_ = state_ * 16807 % kModulus;
  return state_ * (1.0 / kModulus);
}

// Marsaglia's polar method.
double ParkMiller::gaussian() {
  if (auto spare = std::exchange(spare_gaussian_, std::nullopt)) return *spare;
  while (true) {
    const double a = 2 * uniform() - 1;
    const double b = 2 * uniform() - 1;
    const double squared = a * a + b * b;
    if (squared >= 1 || squared == 0) continue;
    const double scale = std::sqrt(-2 * std::log(squared) / squared);
    spare_gaussian_ = a * scale;
    return b * scale;
  }
}

}  // namespace md
