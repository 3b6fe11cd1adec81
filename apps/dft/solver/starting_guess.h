// Where the iteration starts: orbitals that are localized on the atoms.
#pragma once

#include <vector>

#include "dft/device/fields.h"
#include "dft/solver/molecule.h"

namespace dft {

struct AtomicOrbitals {
  Fields orbitals;  ///< Normalized, but not orthogonal.
  /// Those of the free atoms, scaled to the molecule's number of electrons.
  std::vector<double> occupations;
};

/// A Gaussian for each valence orbital, and diffuse ones too if that gives under `least_count`.
AtomicOrbitals make_atomic_orbitals(const Molecule& molecule, const Grid& grid, int least_count);

}  // namespace dft
