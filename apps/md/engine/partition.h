// The division of the box into one brick for each rank.
#pragma once

#include "md/model/atom.h"

namespace md {

class Partition {
 public:
  /// Chooses the grid with the least surface. Counts in `wanted` that are not 0 are kept.
  Partition(const Box& box, int ranks, Int3 wanted);

  Int3 grid() const { return grid_; }
  /// `position` is in the box.
  int owner(Vec3 position) const;
  /// Whether the nearest periodic image of `position` is within `radius` of a rank's brick.
  bool is_near(Vec3 position, int rank, double radius) const;
  bool are_neighbors(int a, int b, double radius) const;

 private:
  Vec3 center(int rank) const;
  bool is_within(Vec3 displacement, double bricks, double radius) const;

  Box box_;
  Int3 grid_{};
  Vec3 brick_{};
};

}  // namespace md
