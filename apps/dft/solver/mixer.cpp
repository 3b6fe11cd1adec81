#include "dft/solver/mixer.h"

#include <algorithm>
#include <numeric>

namespace dft {
namespace {

/// Until the tolerance is this tight, an iteration takes two Davidson steps instead of three.
constexpr double kTightTolerance = 1e-4;
/// Empty orbitals do not enter the energy, and their eigenvalues need fewer digits.
constexpr double kEmptyOrbitalWeight = 0.02;
/// The share of the residual that is added.
constexpr double kMixing = 0.7;
/// A constant in the potential does not move the electrons, so it hardly counts in the residual.
constexpr double kIgnoredMean = 0.99;
/// The orbitals lag behind the potential, so a residual is uncertain by this share of its square,
/// and by more as it ages.
constexpr double kUncertainty = 0.005;
constexpr double kUncertaintyPerStep = 0.01;

}  // namespace

Mixer::Mixer(Hamiltonian& hamiltonian, Electrons& electrons, double electron_count,
             const SolverSettings& settings)
    : hamiltonian_(hamiltonian),
      electrons_(electrons),
      electron_count_(electron_count),
      settings_(settings),
      preconditioner_(hamiltonian.hierarchy(), electrons.count()),
      images_(electrons.make_fields()),
      corrections_(electrons.make_fields()),
      correction_images_(electrons.make_fields()),
      outputs_(electrons.grid, kMixingHistory),
      residuals_(electrons.grid, kMixingHistory) {}

Step Mixer::step() {
  std::vector<double> gains = improve_orbitals();
  electrons_.filling = fill_levels(electrons_.eigenvalues, electron_count_, settings_.smearing);
  const std::vector<double>& occupations = electrons_.filling.occupations;

  int latest = steps_ % kMixingHistory, known = std::min(steps_ + 1, kMixingHistory);
  FieldSpan input = hamiltonian_.potential(), output = outputs_.span().only(latest);
  FieldSpan outputs = outputs_.span().first(known), residuals = residuals_.span().first(known);
  double output_energy = hamiltonian_.update(output, electrons_.orbitals, occupations, 2);
  electrons_.algebra.combine(residuals.only(latest), {input}, -1 * Matrix::identity(1), output);
  WeightedIntegrals integrals = hamiltonian_.density().integrate(residuals);

  std::vector<double> weights = weigh_history(integrals);
  for (int i = 0; i < known; ++i) weights.push_back((kMixing - 1) * weights[i]);
  electrons_.algebra.combine(input, {outputs, residuals}, Matrix::column(weights));
  ++steps_;

  int occupied = count_occupied(occupations);
  int wanted = std::min(electrons_.count(), occupied + settings_.empty_orbitals);
  double orbital_error = 0;
  for (int i = 0; i < wanted; ++i) {
    orbital_error += (i < occupied ? 2 : kEmptyOrbitalWeight) * std::abs(gains[i]);
  }
  return {
      .orbital_energy = electrons_.band_energy() - (output_energy - integrals.of_fields[latest]),
      .error = orbital_error + integrals.of_pairs(latest, latest)};
}

std::vector<double> Mixer::improve_orbitals() {
  Fields& orbitals = electrons_.orbitals;
  SubspaceAlgebra& algebra = electrons_.algebra;
  hamiltonian_.apply(images_, orbitals);
  SubspaceMatrices known = algebra.measure(orbitals, images_);
  electrons_.find_lowest_states(known);
  preconditioner_.set_shifts(electrons_.eigenvalues);
  std::vector<double> gains;
  int steps = (settings_.tolerance <= kTightTolerance ? 3 : 2) + (steps_ == 0 ? 1 : 0);
  for (int left = steps; left > 0; --left) {
    FieldSpan residuals = electrons_.spare;
    algebra.combine(residuals, {orbitals}, -1 * known.elements, images_);
    preconditioner_.apply(corrections_, residuals, correction_images_);
    hamiltonian_.apply(correction_images_, corrections_);

    gains = electrons_.eigenvalues;
    Matrix states = electrons_.find_lowest_states(
        algebra.extend(known, {orbitals, corrections_}, correction_images_));
    for (int i = 0; i < electrons_.count(); ++i) gains[i] -= electrons_.eigenvalues[i];
    electrons_.rotate(orbitals, corrections_, states);
    if (left > 1) electrons_.rotate(images_, correction_images_, states);
    known = {Matrix::identity(electrons_.count()), Matrix::diagonal(electrons_.eigenvalues)};
  }
  return gains;
}

std::vector<double> Mixer::weigh_history(const WeightedIntegrals& residuals) const {
  auto [sums, products] = residuals;
  int known = products.rows();
  std::vector<double> scales(known);
  for (int i = 0; i < known; ++i) {
    for (int j = 0; j < known; ++j)
      products(i, j) -= kIgnoredMean * sums[i] * sums[j] / electron_count_;
    int age = (steps_ - i) % kMixingHistory;
    products(i, i) =
        std::max(products(i, i), 1e-30) * (1 + kUncertainty + age * kUncertaintyPerStep);
    scales[i] = 1 / std::sqrt(products(i, i));
  }
  std::vector<double> weights =
      solve_symmetric(Matrix::diagonal(scales) * products * Matrix::diagonal(scales), scales);
  for (int i = 0; i < known; ++i) weights[i] *= scales[i];
  double total = std::reduce(weights.begin(), weights.end());
  for (double& weight : weights) weight /= total;
  return weights;
}

}  // namespace dft
