// Points and grids. Lengths are in bohr and energies in hartree throughout heddle-dft.
#pragma once

#include <array>
#include <cmath>

namespace dft {

inline constexpr double kAngstromsPerBohr = 0.52917721092;
inline constexpr double kElectronVoltsPerHartree = 27.211386245988;

using Vector = std::array<double, 3>;

inline double distance(const Vector& a, const Vector& b) {
  return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

/// A box of cubic cells. Along each axis the walls are at index 0, which is stored and holds zeros,
/// and at index `points[axis]`. Arrays have x fastest, so a step past the end of a row or a plane
/// lands on a wall too, and stencils need no tests of bounds.
struct Grid {
  std::array<int, 3> points{};
  double spacing = 0;
  Vector origin{};

  int plane_size() const { return points[0] * points[1]; }
  int size() const { return plane_size() * points[2]; }
  double cell_volume() const { return spacing * spacing * spacing; }
  double length(int axis) const { return points[axis] * spacing; }

  /// The distance to the nearest wall, negative outside the box.
  double clearance(const Vector& point) const {
    double nearest = INFINITY;
    for (int axis = 0; axis < 3; ++axis) {
      double offset = point[axis] - origin[axis];
      nearest = std::fmin(nearest, std::fmin(offset, length(axis) - offset));
    }
    return nearest;
  }

  bool can_coarsen() const {
    for (int count : points) {
      if (count % 2 != 0 || count < 8) return false;
    }
    return true;
  }
  Grid coarsened() const {
    return {{points[0] / 2, points[1] / 2, points[2] / 2}, 2 * spacing, origin};
  }
};

}  // namespace dft
