#include "md/model/geometry.h"

#include <algorithm>
#include <cmath>

#include "md/model/failure.h"
#include "md/model/system.h"

namespace md {

Lattice Lattice::make(std::string_view style, double scale, bool is_density) {
  Lattice lattice{.scale = scale};
  const std::vector<Vec3> faces{{0, 0, 0}, {0.5, 0.5, 0}, {0.5, 0, 0.5}, {0, 0.5, 0.5}};
  if (style == "none") return lattice;
  if (style == "sc") {
    lattice.basis = {{0, 0, 0}};
  } else if (style == "bcc") {
    lattice.basis = {{0, 0, 0}, {0.5, 0.5, 0.5}};
  } else if (style == "fcc") {
    lattice.basis = faces;
  } else if (style == "hcp") {
    lattice.cell = {1, std::sqrt(3.0), std::sqrt(8.0 / 3)};
    lattice.basis = {{0, 0, 0}, {0.5, 0.5, 0}, {0.5, 5.0 / 6, 0.5}, {0, 1.0 / 3, 0.5}};
  } else {
    reject("lattice '{}' is not supported; there are none, sc, bcc, fcc and hcp", style);
  }
  if (is_density) {
    const double volume = lattice.cell.x * (lattice.cell.y * lattice.cell.z);
    lattice.scale = std::pow(lattice.basis.size() / volume / scale, 1.0 / 3);
  }
  return lattice;
}

void Lattice::for_each_point(const Box& box, const Box& bounds,
                             const std::function<void(Vec3, int)>& visit) const {
  const Vec3 margin = 1e-6 * box.lengths();
  const Box accepted{box.low - margin, box.high - 2 * margin};
  const Box searched = overlap(box, bounds);
  Triple<int64_t> first, last;
  double points = basis.size();
  for (int axis = 0; axis < 3; ++axis) {
    if (searched.lengths()[axis] < 0) return;
    points *= searched.lengths()[axis] / spacing()[axis] + 1;
    if (points > kMostAtoms) fail("the lattice has more than {} points in the box", kMostAtoms);
    first[axis] = std::floor(searched.low[axis] / spacing()[axis]) - 2;
    last[axis] = std::ceil(searched.high[axis] / spacing()[axis]) + 1;
  }
  for (int64_t z = first.z; z <= last.z; ++z) {
    for (int64_t y = first.y; y <= last.y; ++y) {
      for (int64_t x = first.x; x <= last.x; ++x) {
        for (size_t k = 0; k < basis.size(); ++k) {
          // `velocity ... loop geom` hashes the bits of this, so its order of operations matters.
          const Vec3 in_cells = Vec3{double(x), double(y), double(z)} + basis[k];
          const Vec3 point = scale * (cell * in_cells) + spacing() * origin;
          if (accepted.contains(point)) visit(point, k);
        }
      }
    }
  }
}

Box overlap(const Box& a, const Box& b) {
  Box both{};
  for (int axis = 0; axis < 3; ++axis) {
    both.low[axis] = std::max(a.low[axis], b.low[axis]);
    both.high[axis] = std::min(a.high[axis], b.high[axis]);
  }
  return both;
}

Region block_region(const Box& bounds) {
  auto contains = [bounds](Vec3 point) {
    const Vec3 above = point - bounds.low, below = bounds.high - point;
    return std::min({above.x, above.y, above.z, below.x, below.y, below.z}) >= 0;
  };
  return {contains, bounds};
}

Region sphere_region(Vec3 center, double radius) {
  const Vec3 corner{radius, radius, radius};
  return {[=](Vec3 point) { return std::sqrt(dot(point - center, point - center)) <= radius; },
          {center - corner, center + corner}};
}

Region cylinder_region(int axis, Vec3 center, double radius, double low, double high) {
  Box bounds = sphere_region(center, radius).bounds;
  bounds.low[axis] = low;
  bounds.high[axis] = high;
  auto contains = [=](Vec3 point) {
    Vec3 across = point - center;
    across[axis] = 0;
    return std::sqrt(dot(across, across)) <= radius && point[axis] >= low && point[axis] <= high;
  };
  return {contains, bounds};
}

Region union_of(const std::vector<Region>& parts) {
  Box bounds = parts.front().bounds;
  for (const Region& part : parts) {
    for (int axis = 0; axis < 3; ++axis) {
      bounds.low[axis] = std::min(bounds.low[axis], part.bounds.low[axis]);
      bounds.high[axis] = std::max(bounds.high[axis], part.bounds.high[axis]);
    }
  }
  auto contains = [parts](Vec3 point) {
    return std::ranges::any_of(parts, [&](const Region& part) { return part.contains(point); });
  };
  return {contains, bounds};
}

Region intersection_of(const std::vector<Region>& parts) {
  Box bounds = kEverywhere;
  for (const Region& part : parts) bounds = overlap(bounds, part.bounds);
  auto contains = [parts](Vec3 point) {
    return std::ranges::all_of(parts, [&](const Region& part) { return part.contains(point); });
  };
  return {contains, bounds};
}

Region outside_of(const Region& region) {
  return {[inside = region.contains](Vec3 point) { return !inside(point); }, kEverywhere};
}

}  // namespace md
