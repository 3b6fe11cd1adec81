// The orbitals, and how they are filled.
#pragma once

#include <vector>

#include "dft/device/subspace.h"
#include "dft/solver/occupations.h"

namespace dft {

struct Electrons {
  Electrons(const Grid& grid, int count);

  int count() const { return orbitals.count(); }
  /// Fields of the orbitals' shape.
  Fields make_fields() const;

  /// Replaces `fields` by combinations of themselves and `more`, by way of `spare`.
  void rotate(Fields& fields, FieldSpan more, const Matrix& weights);
  /// By Gram-Schmidt.
  void orthonormalize();
  /// Sets the eigenvalues to the lowest within a subspace, and returns the weights of those states.
  Matrix find_lowest_states(const SubspaceMatrices& matrices);
  double band_energy() const;

  Grid grid;
  Fields orbitals;  ///< Orthonormal as plain sums over the points.
  Fields spare;     ///< Scratch space.
  SubspaceAlgebra algebra;
  std::vector<double> eigenvalues;
  Filling filling;
};

/// What one iteration toward the ground state has reached.
struct Step {
  double orbital_energy;  ///< Kinetic and nonlocal.
  double error;           ///< An estimate of how far the energy is above its minimum.
};

}  // namespace dft
