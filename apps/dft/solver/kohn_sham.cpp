#include "dft/solver/kohn_sham.h"

#include <algorithm>

#include "dft/solver/minimizer.h"
#include "dft/solver/mixer.h"
#include "dft/solver/starting_guess.h"

namespace dft {
namespace {

/// Across a wider gap than this, no electron will move to another level on a finer grid.
constexpr double kSafeGap = 0.06;
/// Empty levels this close to the occupied ones are carried along, as they slow those down.
constexpr double kBufferWindow = 0.15;
/// Single precision leaves noise of this relative size in the energy.
constexpr double kEnergyNoise = 4e-7;

int count_starting_orbitals(const Molecule& molecule, const SolverSettings& settings) {
  int filled = std::ceil(molecule.electrons() / 2);
  return filled + settings.empty_orbitals + settings.spare_orbitals + std::max(3, filled / 4);
}

}  // namespace

KohnSham::KohnSham(const Molecule& molecule, const Grid& grid, const SolverSettings& settings)
    : molecule_(molecule),
      settings_(settings),
      hamiltonian_(molecule, grid),
      electrons_(grid, count_starting_orbitals(molecule, settings)) {
  auto [basis, occupations] = make_atomic_orbitals(molecule, grid, electrons_.count());
  hamiltonian_.start(basis, occupations);
  Fields images(grid, basis.count());
  hamiltonian_.apply(images, basis);
  Matrix states = electrons_.find_lowest_states(electrons_.algebra.measure(basis, images));
  electrons_.algebra.combine(electrons_.orbitals, {basis}, states);
}

KohnSham::KohnSham(const KohnSham& coarse, const Grid& grid)
    : molecule_(coarse.molecule_),
      settings_(coarse.settings_),
      hamiltonian_(molecule_, grid),
      electrons_(grid, coarse.count_needed_orbitals()) {
  electrons_.eigenvalues = coarse.electrons_.eigenvalues;
  electrons_.eigenvalues.resize(electrons_.count());
  electrons_.filling =
      fill_levels(electrons_.eigenvalues, molecule_.electrons(), settings_.smearing);
  coarse.hamiltonian_.hierarchy().front().interpolate(electrons_.orbitals,
                                                      coarse.electrons_.orbitals);
  electrons_.orthonormalize();
  hamiltonian_.start(electrons_.orbitals, electrons_.filling.occupations);
}

void KohnSham::move_atoms(const std::vector<Vector>& positions) {
  for (int atom = 0; atom < molecule_.size(); ++atom)
    molecule_.atoms[atom].position = positions[atom];
  hamiltonian_.move_ions(molecule_);
  hamiltonian_.start(electrons_.orbitals, electrons_.filling.occupations);
}

void KohnSham::iterate(double tolerance, int max_iterations, const IterationObserver& observer) {
  if (has_full_shells()) {
    Minimizer minimizer(hamiltonian_, electrons_, tolerance);
    repeat([&] { return minimizer.step(); }, tolerance, max_iterations, observer);
    minimizer.finish();
  } else {
    SolverSettings settings = settings_;
    settings.tolerance = tolerance;
    Mixer mixer(hamiltonian_, electrons_, molecule_.electrons(), settings);
    repeat([&] { return mixer.step(); }, tolerance, max_iterations, observer);
  }
}

void KohnSham::repeat(const std::function<Step()>& step, double tolerance, int max_iterations,
                      const IterationObserver& observer) {
  double last_energy = NAN;
  converged_ = false;
  for (iterations_ = 0; !converged_ && iterations_ < max_iterations;) {
    auto [orbital_energy, error] = step();
    orbital_energy_ = orbital_energy;
    double change = energy() - std::exchange(last_energy, energy());
    observer({grid(), ++iterations_, energy(), change, error});
    if (!std::isfinite(energy())) return;
    converged_ = error < tolerance &&
                 std::abs(change) < std::max(tolerance, kEnergyNoise * std::abs(energy()));
  }
}

bool KohnSham::lacks_orbitals() const {
  int empty = electrons_.count() - count_occupied(electrons_.filling.occupations);
  return !has_full_shells() && empty < std::max(settings_.empty_orbitals, 1);
}

GroundState KohnSham::ground_state() {
  const std::vector<double>& levels = electrons_.eigenvalues;
  const std::vector<double>& occupations = electrons_.filling.occupations;
  int occupied = count_occupied(occupations);
  int shown = std::min(electrons_.count(), occupied + settings_.empty_orbitals);
  DensityMoments moments = hamiltonian_.density().moments();
  // An orbital presses on a wall with half its squared slope, and the pressure would fall off as
  // exp(-2 decay distance) if the wall were moved away.
  double decay = std::sqrt(2 * std::max(-levels[occupied - 1], 0.02));
  return {.grid = grid(),
          .converged = converged_,
          .iterations = iterations_,
          .energy = energy(),
          .free_energy = energy() + electrons_.filling.entropy_term,
          .terms = hamiltonian_.terms(electrons_.orbitals, occupations, orbital_energy_),
          .eigenvalues = {levels.begin(), levels.begin() + occupied},
          .occupations = {occupations.begin(), occupations.begin() + occupied},
          .empty_eigenvalues = {levels.begin() + occupied, levels.begin() + shown},
          .forces = hamiltonian_.forces(electrons_.orbitals, occupations),
          .dipole = moments.dipole,
          .confinement = moments.beside_walls / (4 * decay)};
}

std::vector<float> KohnSham::download_orbital(int index) const {
  std::vector<float> values = electrons_.orbitals.download(index);
  float scale = 1 / std::sqrt(grid().cell_volume());
  for (float& value : values) value *= scale;
  return values;
}

int KohnSham::count_needed_orbitals() const {
  const std::vector<double>& levels = electrons_.eigenvalues;
  int occupied = count_occupied(electrons_.filling.occupations);
  auto count_within = [&](double window) -> int {
    return std::ranges::upper_bound(levels, levels[occupied - 1] + window) - levels.begin();
  };
  bool is_closed = 2 * occupied == molecule_.electrons() &&
                   count_within(std::max(kSafeGap, 10 * settings_.smearing)) == occupied;
  if (is_closed && settings_.empty_orbitals == 0) return occupied;
  int least = occupied + settings_.empty_orbitals + settings_.spare_orbitals + 1;
  return std::min(std::max(count_within(kBufferWindow), least), electrons_.count());
}

}  // namespace dft
