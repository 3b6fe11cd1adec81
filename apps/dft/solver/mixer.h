// The way to the ground state where occupations may change, or empty orbitals are wanted.
#pragma once

#include <vector>

#include "dft/solver/electrons.h"
#include "dft/solver/hamiltonian.h"
#include "dft/solver/preconditioner.h"
#include "dft/solver/settings.h"

namespace dft {

/// Alternates block Davidson steps in a fixed potential with Pulay's mixing of potentials.
class Mixer {
 public:
  /// The Hamiltonian must have been started.
  Mixer(Hamiltonian& hamiltonian, Electrons& electrons, double electron_count,
        const SolverSettings& settings);

  Step step();

 private:
  /// Adds the preconditioned residuals to the orbitals, and rotates to the lowest states of that
  /// doubled subspace, a few times. Returns how far the last time lowered each eigenvalue.
  std::vector<double> improve_orbitals();
  /// The weights of the remembered iterations that sum to one and give the least residual.
  std::vector<double> weigh_history(const WeightedIntegrals& residuals) const;

  Hamiltonian& hamiltonian_;
  Electrons& electrons_;
  double electron_count_;
  SolverSettings settings_;
  Preconditioner preconditioner_;
  Fields images_, corrections_, correction_images_;
  Fields outputs_, residuals_;  ///< Rings of potentials, and of each less its input.
  int steps_ = 0;
};

}  // namespace dft
