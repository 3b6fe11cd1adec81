#include "dft/solver/minimizer.h"

#include <algorithm>

namespace dft {
namespace {

/// The energy's gradient is this many times the residuals: each orbital holds two electrons, and
/// enters squared.
constexpr double kGradientScale = 4;
constexpr double kFirstStep = 1.1, kShortestStep = 0.1, kLongestStep = 3;
/// How far the minimum may lie from the trial step, as a multiple of it.
constexpr double kShortestShare = 0.1, kLongestShare = 4;
/// Until the error is within this factor of the tolerance, one Poisson cycle keeps up with it.
constexpr double kRoughFactor = 300.0;

}  // namespace

Minimizer::Minimizer(Hamiltonian& hamiltonian, Electrons& electrons, double tolerance)
    : hamiltonian_(hamiltonian),
      electrons_(electrons),
      tolerance_(tolerance),
      preconditioner_(hamiltonian.hierarchy(), electrons.count()),
      gradient_(electrons.grid, electrons.count()),
      last_gradient_(electrons.grid, electrons.count()),
      preconditioned_(electrons.grid, electrons.count()),
      direction_(electrons.grid, electrons.count()) {
  preconditioner_.set_shifts(electrons.eigenvalues);
  turn_.step = kFirstStep * preconditioner_.unit_step();
}

Step Minimizer::step() {
  const Fields& orbitals = electrons_.orbitals;
  if (steps_ > 0) {
    turn_and_advance(electrons_.grid, orbitals, direction_, preconditioned_, turn_);
    electrons_.orthonormalize();
  }
  double potential_energy =
      hamiltonian_.update(hamiltonian_.potential(), orbitals, electrons_.filling.occupations,
                          error_ > kRoughFactor * tolerance_ ? 1 : 2);

  std::swap(gradient_, last_gradient_);
  hamiltonian_.apply(gradient_, orbitals);
  SubspaceMatrices matrices = electrons_.algebra.measure(orbitals, gradient_);
  eigenvectors_ = electrons_.find_lowest_states(matrices);
  electrons_.algebra.combine(gradient_, {orbitals}, -1 * matrices.elements, gradient_);

  error_ = plan_turn();
  ++steps_;
  return {electrons_.band_energy() - potential_energy, error_};
}

double Minimizer::plan_turn() {
  const Grid& grid = electrons_.grid;
  double share = 1, above_line_minimum = 0;
  bool conjugate = false;
  if (steps_ > 0) {
    auto [slope, first_slope] = dot_products(grid, sums_, direction_, gradient_, last_gradient_);
    double ideal = slope > first_slope ? first_slope / (first_slope - slope) : INFINITY;
    share = first_slope < 0 ? std::clamp(ideal, kShortestShare, kLongestShare) : 1;
    conjugate = share == ideal;
    above_line_minimum = std::abs(kGradientScale / 2 * slope * (1 - share) * turn_.step);
    interpolate_along_line(grid, gradient_, last_gradient_, share);
  }
  preconditioner_.apply(preconditioned_, gradient_, electrons_.spare);
  auto [norm, overlap] = dot_products(grid, sums_, preconditioned_, gradient_, last_gradient_);

  // Polak and Ribiere's choice.
  double memory =
      conjugate && gradient_norm_ > 0 ? std::max(0.0, (norm - overlap) / gradient_norm_) : 0;
  double unit = preconditioner_.unit_step();
  double step = std::clamp(share * turn_.step, kShortestStep * unit, kLongestStep * unit);
  turn_ = {
      .adjustment = float((share - 1) * turn_.step), .memory = float(memory), .step = float(step)};
  gradient_norm_ = norm;
  // The lines after the next gain about as much again as it does.
  return above_line_minimum + kGradientScale * step * std::abs(norm);
}

}  // namespace dft
