// Lattices and regions, from which scripts build their atoms.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "md/model/atom.h"

namespace md {

struct Lattice {
  /// `scale` is the lattice constant, or the number density if `is_density`. Rejects unknown
  /// styles.
  static Lattice make(std::string_view style, double scale, bool is_density);

  /// The size of a unit cell, which is also what "lattice units" means.
  Vec3 spacing() const { return scale * cell; }

  /// Visits the points within `bounds` and the periodic `box`, in LAMMPS's order, each with its
  /// index in the basis. Of two points on opposite faces of the box, only the lower counts.
  void for_each_point(const Box& box, const Box& bounds,
                      const std::function<void(Vec3, int)>& visit) const;

  double scale = 1;
  Vec3 cell{1, 1, 1};
  Vec3 origin{};
  std::vector<Vec3> basis;
};

struct Region {
  std::function<bool(Vec3)> contains;
  Box bounds;
};

/// Stands for INF in a region's bounds.
constexpr double kFar = 1e20;
constexpr Box kEverywhere{{-kFar, -kFar, -kFar}, {kFar, kFar, kFar}};

Box overlap(const Box& a, const Box& b);

// A region includes its surface.
Region block_region(const Box& bounds);
Region sphere_region(Vec3 center, double radius);
/// `center[axis]` is not used.
Region cylinder_region(int axis, Vec3 center, double radius, double low, double high);
Region union_of(const std::vector<Region>& parts);
Region intersection_of(const std::vector<Region>& parts);
Region outside_of(const Region& region);

}  // namespace md
