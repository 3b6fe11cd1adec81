#include "dft/solver/box.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/error.h"
#include "dft/input/elements.h"

namespace dft {
namespace {

/// An atom's Gaussian charge must fit in the box.
constexpr double kLeastClearance = 2;
constexpr double kLeastPoints = 16, kMostPoints = 1e9;
/// The walls are stored as squares of the longest axis, and indexed with 32 bits.
constexpr double kLongestAxis = 16384;
constexpr double kCoarsestSpacing = 1;
/// With a fixed number of points, the vacuum shrinks to this share before the spacing grows.
constexpr double kLeastVacuumShare = 0.94;

struct Bounds {
  Vector center, extent;
};

Bounds bounds_of(const Molecule& molecule) {
  Bounds bounds;
  for (int axis = 0; axis < 3; ++axis) {
    auto coordinate = [&](const Atom& atom) { return atom.position[axis]; };
    auto [low, high] = std::ranges::minmax_element(molecule.atoms, {}, coordinate);
    bounds.center[axis] = (coordinate(*low) + coordinate(*high)) / 2;
    bounds.extent[axis] = coordinate(*high) - coordinate(*low);
  }
  return bounds;
}

Vector padded(Vector extent, double vacuum) {
  for (double& length : extent) length += 2 * vacuum;
  return extent;
}

double round_up(double count, int multiple) {
  return std::ceil(count / multiple - 1e-6) * multiple;
}

/// Multigrid needs counts that can be halved: at least twice, and three times where we may choose.
Vector count_points(const GridRequest& request, const Vector& box, double spacing) {
  Vector counts;
  for (int axis = 0; axis < 3; ++axis) {
    counts[axis] = request.points ? round_up((*request.points)[axis], 4)
                                  : round_up(box[axis] / spacing, request.box ? 4 : 8);
  }
  return counts;
}

double spacing_to_cover(const Vector& box, const Vector& counts) {
  return std::max({box[0] / counts[0], box[1] / counts[1], box[2] / counts[2]});
}

double choose_spacing(const GridRequest& request, const Vector& extent, double vacuum,
                      double advised) {
  if (request.spacing) return *request.spacing;
  if (!request.fixes_box()) return advised;
  Vector box = request.box.value_or(padded(extent, vacuum));
  Vector counts = count_points(request, box, advised);
  if (request.box) return spacing_to_cover(box, counts);
  return std::clamp(advised, spacing_to_cover(padded(extent, kLeastVacuumShare * vacuum), counts),
                    spacing_to_cover(box, counts));
}

void check_agreement(const GridRequest& request) {
  if (!request.points || !request.spacing || !request.box) return;
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs((*request.points)[axis] * *request.spacing / (*request.box)[axis] - 1) > 1e-3) {
      throw app::Error("--box is not --grid times --spacing; give only two of the three");
    }
  }
}

void check_inside(const Molecule& molecule, const Grid& grid) {
  for (const Atom& atom : molecule.atoms) {
    double clearance = grid.clearance(atom.position);
    if (clearance >= kLeastClearance) continue;
    Vector wanted = padded(bounds_of(molecule).extent, advised_vacuum(molecule));
    atom.source.fail(fmt::format(
        "this {} atom is {} the box of {:.4g} x {:.4g} x {:.4g} bohr; the molecule needs about "
        "{:.0f} x {:.0f} x {:.0f}",
        element_symbol(atom.element), clearance <= 0 ? "outside" : "at the edge of", grid.length(0),
        grid.length(1), grid.length(2), wanted[0], wanted[1], wanted[2]));
  }
}

}  // namespace

double advised_spacing(const Molecule& molecule) {
  double spacing = 0.3;
  for (const auto& [element, potential] : molecule.species) {
    // Near these ratios the ripples that the potential and the functional leave in the energy
    // cancel. Hydrogen's well is sharp, but holds little charge.
    spacing = std::min(spacing, potential.local_radius * (element == 1 ? 1.1 : 0.73));
    // Carbon and nitrogen tend to come in rows and rings, where what is left of the ripples adds
    // up.
    if (element == 6 || element == 7) spacing = std::min(spacing, 0.2);
    for (const Pseudopotential::Channel& channel : potential.channels) {
      if (channel.coupling.rows() > 0) spacing = std::min(spacing, 0.81 * channel.radius);
    }
  }
  return std::round(spacing * 200) / 200;
}

double advised_vacuum(const Molecule& molecule) {
  // More electrons press harder on the walls, and an extra or unpaired one reaches farther.
  double electrons = molecule.electrons();
  double base = molecule.charge < 0 ? 10 : std::fmod(electrons, 2) != 0 ? 8 : 7;
  return base + 0.35 * std::log(std::max(1.0, electrons / 8));
}

Grid choose_grid(const Molecule& molecule, const GridRequest& request, double vacuum) {
  check_agreement(request);
  auto [center, extent] = bounds_of(molecule);
  double spacing = choose_spacing(request, extent, vacuum, advised_spacing(molecule));
  Vector counts = count_points(request, request.box.value_or(padded(extent, vacuum)), spacing);
  auto refuse = [&](std::string_view fault) {
    throw app::Error(
        fmt::format("a grid of {:.0f} x {:.0f} x {:.0f} points, {:.3g} bohr apart, is too {}",
                    counts[0], counts[1], counts[2], spacing, fault));
  };
  if (counts[0] * counts[1] * counts[2] > kMostPoints || std::ranges::max(counts) > kLongestAxis) {
    refuse("large");
  }
  Grid grid{.spacing = spacing};
  for (int axis = 0; axis < 3; ++axis) {
    grid.points[axis] = counts[axis];
    grid.origin[axis] = (std::round(center[axis] / spacing) - counts[axis] / 2) * spacing;
  }
  check_inside(molecule, grid);
  if (std::ranges::min(counts) < kLeastPoints) refuse("small: each axis needs 16 points");
  if (spacing > kCoarsestSpacing) refuse("coarse: the spacing must be at most 1 bohr");
  return grid;
}

}  // namespace dft
