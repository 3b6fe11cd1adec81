// Filling the orbitals with electrons.
#pragma once

#include <span>
#include <vector>

namespace dft {

struct Filling {
  std::vector<double> occupations;  ///< From 0 to 2.
  double entropy_term = 0;          ///< The free energy less the energy.
};

/// Gaussian smearing. Levels that lie more than ten widths apart get whole occupations, and equal
/// levels get equal ones. The eigenvalues ascend.
Filling fill_levels(std::span<const double> eigenvalues, double electrons, double width);

/// How many of the orbitals hold more than a trace of an electron.
int count_occupied(std::span<const double> occupations);

}  // namespace dft
