#include <algorithm>

#include "dft/output/volume.h"

namespace dft {
namespace {

constexpr int kLongerSide = 800;
constexpr double kMargin = 4;
/// The scale ends at powers of ten of the density, in electrons per cubic bohr.
constexpr double kDarkest = -3.4, kBrightest = 0.1;
constexpr double kContoursPerDecade = 2;
constexpr double kAtomRadius = 0.07, kPlaneThickness = 0.3;

double dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Vector add(Vector a, double factor, const Vector& b) {
  for (int axis = 0; axis < 3; ++axis) a[axis] += factor * b[axis];
  return a;
}

struct Plane {
  Vector center{}, right{}, up{}, normal{};
};

/// Along the atoms' two longest principal axes, and through the atom that is nearest to those.
Plane fit_plane(const std::vector<Vector>& positions) {
  Plane plane;
  for (const Vector& position : positions)
    plane.center = add(plane.center, 1.0 / positions.size(), position);
  Matrix offsets(positions.size(), 3);
  for (int atom = 0; atom < offsets.rows(); ++atom) {
    for (int axis = 0; axis < 3; ++axis)
      offsets(atom, axis) = positions[atom][axis] - plane.center[axis];
  }
  Matrix axes = diagonalize(offsets.transposed() * offsets).vectors;
  auto column = [&](int j) { return Vector{axes(0, j), axes(1, j), axes(2, j)}; };
  plane.normal = column(0), plane.up = column(1), plane.right = column(2);
  double nearest = INFINITY;
  for (const Vector& position : positions) {
    double height = dot(add(position, -1, plane.center), plane.normal);
    if (std::abs(height) < std::abs(nearest)) nearest = height;
  }
  plane.center = add(plane.center, nearest, plane.normal);
  return plane;
}

/// The logarithm is interpolated, since it is nearly linear where the density decays.
double logarithm_at(const Grid& grid, std::span<const float> density, const Vector& point) {
  if (grid.clearance(point) <= grid.spacing) return kDarkest;
  double sum = 0;
  for (int corner = 0; corner < 8; ++corner) {
    double weight = 1;
    int index = 0;
    for (int axis = 2; axis >= 0; --axis) {
      double steps = (point[axis] - grid.origin[axis]) / grid.spacing;
      int neighbor = int(steps) + (corner >> axis & 1);
      weight *= 1 - std::abs(steps - neighbor);
      index = index * grid.points[axis] + neighbor;
    }
    sum += weight * std::log10(std::max(density[index], 1e-12f));
  }
  return std::clamp(sum, kDarkest, kBrightest);
}

app::Color shade(double logarithm, double brightness) {
  constexpr Vector kRamp[] = {
      {8, 10, 28}, {44, 40, 118}, {150, 48, 128}, {240, 120, 62}, {252, 244, 190}};
  constexpr int kSegments = std::size(kRamp) - 1;
  double place = kSegments * (logarithm - kDarkest) / (kBrightest - kDarkest);
  int segment = std::min(int(place), kSegments - 1);
  auto channel = [&](int c) {
    return uint8_t(brightness *
                   std::lerp(kRamp[segment][c], kRamp[segment + 1][c], place - segment));
  };
  return {channel(0), channel(1), channel(2)};
}

}  // namespace

app::Picture draw_density(const Molecule& molecule, const Grid& grid,
                          std::span<const float> density) {
  Plane plane = fit_plane(molecule.positions());
  double half_width = kMargin, half_height = kMargin;
  std::vector<Vector> marks;
  for (const Atom& atom : molecule.atoms) {
    Vector offset = add(atom.position, -1, plane.center);
    half_width = std::max(half_width, std::abs(dot(offset, plane.right)) + kMargin);
    half_height = std::max(half_height, std::abs(dot(offset, plane.up)) + kMargin);
    double height = dot(offset, plane.normal);
    if (std::abs(height) < kPlaneThickness)
      marks.push_back(add(atom.position, -height, plane.normal));
  }
  double pixel = 2 * std::max(half_width, half_height) / kLongerSide;
  app::Picture picture(std::lround(2 * half_width / pixel), std::lround(2 * half_height / pixel));

  auto band = [](double logarithm) { return std::floor(kContoursPerDecade * logarithm); };
  std::vector<double> bands_above(picture.width, band(kDarkest));
  for (int row = 0; row < picture.height; ++row) {
    Vector line = add(plane.center, half_height - (row + 0.5) * pixel, plane.up);
    for (int column = 0; column < picture.width; ++column) {
      Vector point = add(line, (column + 0.5) * pixel - half_width, plane.right);
      double logarithm = logarithm_at(grid, density, point), here = band(logarithm);
      bool on_contour =
          here != bands_above[column] || (column > 0 && here != bands_above[column - 1]);
      bands_above[column] = here;
      bool on_atom = std::ranges::any_of(
          marks, [&](const Vector& mark) { return distance(mark, point) < kAtomRadius; });
      picture.at(column, row) = shade(logarithm, on_atom ? 0.1 : on_contour ? 0.65 : 1);
    }
  }
  return picture;
}

}  // namespace dft
