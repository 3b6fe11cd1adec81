// The generator behind LAMMPS's initial conditions. Using the same one in the same way makes a
// script start from the same atoms and velocities here as there.
#pragma once

#include <cstdint>
#include <optional>

#include "md/model/vector.h"

namespace md {

/// Park and Miller's minimal standard generator (CACM 31, 1192, 1988).
class ParkMiller {
 public:
  static constexpr int64_t kModulus = 2147483647;

  explicit ParkMiller(int seed, int discarded = 0);
  /// A stream that depends only on the seed and on where an atom is.
  ParkMiller(int seed, Vec3 position);

  double uniform();
  double gaussian();

 private:
  int64_t state_;
  std::optional<double> spare_gaussian_;
};

}  // namespace md
