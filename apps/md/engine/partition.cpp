#include "md/engine/partition.h"

#include <algorithm>
#include <cmath>

#include "md/model/failure.h"

namespace md {

Partition::Partition(const Box& box, int ranks, Int3 wanted) : box_(box) {
  double least = INFINITY;
  for (int x = 1; x <= ranks; ++x) {
    for (int y = 1; x * y <= ranks; ++y) {
      if (ranks % (x * y) != 0) continue;
      const Int3 grid{x, y, ranks / (x * y)};
      auto differs = [&](int axis) { return wanted[axis] != 0 && wanted[axis] != grid[axis]; };
      if (differs(0) || differs(1) || differs(2)) continue;
      const Vec3 brick = box.lengths() / to_real(grid);
      const double surface = brick.x * brick.y + brick.y * brick.z + brick.z * brick.x;
      if (surface >= least * (1 - 1e-9)) continue;
      least = surface;
      grid_ = grid;
      brick_ = brick;
    }
  }
  if (std::isinf(least)) fail("the `processors` grid does not fit {} ranks", ranks);
}

int Partition::owner(Vec3 position) const {
  auto index = [&](int axis) {
    return std::clamp(int((position[axis] - box_.low[axis]) / brick_[axis]), 0, grid_[axis] - 1);
  };
  return (index(2) * grid_.y + index(1)) * grid_.x + index(0);
}

bool Partition::is_near(Vec3 position, int rank, double radius) const {
  return is_within(position - center(rank), 0.5, radius);
}

bool Partition::are_neighbors(int a, int b, double radius) const {
  return a != b && is_within(center(a) - center(b), 1, radius);
}

Vec3 Partition::center(int rank) const {
  const Int3 index{rank % grid_.x, rank / grid_.x % grid_.y, rank / grid_.x / grid_.y};
  return box_.low + (to_real(index) + Vec3{0.5, 0.5, 0.5}) * brick_;
}

/// Whether a displacement is within `radius` of a block that extends `bricks` to either side.
bool Partition::is_within(Vec3 displacement, double bricks, double radius) const {
  Vec3 gap{};
  for (int axis = 0; axis < 3; ++axis) {
    const double direct = std::abs(displacement[axis]);
    const double nearest = std::min(direct, box_.lengths()[axis] - direct);
    gap[axis] = std::max(0.0, nearest - bricks * brick_[axis]);
  }
  return dot(gap, gap) <= radius * radius;
}

}  // namespace md
