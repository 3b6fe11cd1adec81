// Choosing a grid for a molecule.
#pragma once

#include <optional>

#include "dft/solver/molecule.h"

namespace dft {

/// What the user has fixed.
struct GridRequest {
  std::optional<std::array<int, 3>> points;
  std::optional<double> spacing;
  std::optional<Vector> box;

  bool fixes_box() const { return points || box; }
};

/// The coarsest spacing that gives chemical accuracy with the molecule's pseudopotentials.
double advised_spacing(const Molecule& molecule);

/// The space between the outermost atoms and the walls that is enough for most molecules.
double advised_vacuum(const Molecule& molecule);

/// The box is centered on the molecule to the nearest step, so that its points keep their places
/// in space when atoms move. Fails if an atom is outside it.
Grid choose_grid(const Molecule& molecule, const GridRequest& request, double vacuum);

}  // namespace dft
