// The way to the ground state where all orbitals are full, and the next one lies well above.
#pragma once

#include "dft/device/descent.h"
#include "dft/solver/electrons.h"
#include "dft/solver/hamiltonian.h"
#include "dft/solver/preconditioner.h"

namespace dft {

/// Preconditioned conjugate gradients on the energy itself, so that the potential always belongs
/// to the orbitals. Each line takes one evaluation, at a trial step: the gradient at the line's
/// minimum is interpolated between those at the two ends.
class Minimizer {
 public:
  /// The Hamiltonian must have been started with these electrons.
  Minimizer(Hamiltonian& hamiltonian, Electrons& electrons, double tolerance);

  Step step();
  /// Rotates the orbitals into eigenvectors.
  void finish() { electrons_.rotate(electrons_.orbitals, {}, eigenvectors_); }

 private:
  /// Finds the minimum along the line, and plans the next line. Returns the error estimate.
  double plan_turn();

  Hamiltonian& hamiltonian_;
  Electrons& electrons_;
  double tolerance_;
  Preconditioner preconditioner_;
  Sums sums_;
  Fields gradient_, last_gradient_, preconditioned_, direction_;
  Matrix eigenvectors_;
  Turn turn_{};
  double gradient_norm_ = 0;  ///< Its product with the preconditioned one.
  double error_ = INFINITY;
  int steps_ = 0;
};

}  // namespace dft
