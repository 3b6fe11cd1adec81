// What the user may choose about the iteration.
#pragma once

namespace dft {

struct SolverSettings {
  double tolerance = 1e-7;
  int max_iterations = 100;
  double smearing = 0.005;
  int empty_orbitals = 0;  ///< How many to converge above the occupied ones.
  int spare_orbitals = 0;  ///< How many more than usual to carry along.
};

}  // namespace dft
