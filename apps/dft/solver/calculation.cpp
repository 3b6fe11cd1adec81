#include "dft/solver/calculation.h"

#include <fmt/core.h>

#include <algorithm>

namespace dft {
namespace {

/// On a grid that is more than this many times as coarse as is advised, levels lose their order.
constexpr double kMostCoarsening = 2.3;
constexpr int kLeastCoarsePoints = 12;
constexpr double kCoarseTolerance = 0.01;
constexpr int kMostCoarseIterations = 15;

/// The box grows if its walls raise the energy by more than this for each electron in the highest
/// orbital, since that eigenvalue takes most of the error.
constexpr double kAcceptableConfinement = 1.25e-4;
constexpr double kLargestVacuum = 14;
constexpr double kLargestMoveInBox = 0.5;

bool has_coarser_start(const Molecule& molecule, const Grid& grid) {
  return grid.can_coarsen() && 2 * grid.spacing <= kMostCoarsening * advised_spacing(molecule) &&
         std::ranges::min(grid.points) >= 2 * kLeastCoarsePoints;
}

}  // namespace

Calculation::Calculation(Molecule molecule, const GridRequest& request,
                         const SolverSettings& settings)
    : molecule_(std::move(molecule)),
      request_(request),
      settings_(settings),
      vacuum_(advised_vacuum(molecule_)),
      grid_(choose_grid(molecule_, request_, vacuum_)) {
  constexpr double kLeastElectrons = 0.1;
  if (molecule_.electrons() < kLeastElectrons) {
    throw app::Error(fmt::format("a charge of {:g} leaves none of the {:g} valence electrons",
                                 molecule_.charge, molecule_.electrons() + molecule_.charge));
  }
}

GroundState Calculation::solve(const IterationObserver& observer) {
  while (true) {
    grid_ = choose_grid(molecule_, request_, vacuum_);
    boxed_positions_ = molecule_.positions();
    solver_.reset();
    solver_ = start_on(grid_, observer);
    GroundState state = converge(observer);
    if (add_missing_orbitals()) continue;
    double acceptable = kAcceptableConfinement * std::max(1.0, state.occupations.back());
    // No box is large enough for an electron that is not bound.
    double highest = state.eigenvalues.back();
    if (!state.converged || state.confinement <= acceptable || request_.fixes_box() ||
        highest >= 0 || vacuum_ >= kLargestVacuum) {
      return state;
    }
    double clearance = INFINITY;
    for (const Vector& position : boxed_positions_)
      clearance = std::min(clearance, grid_.clearance(position));
    double shortfall = std::log(4 * state.confinement / acceptable) / std::sqrt(-8 * highest);
    vacuum_ = std::min(clearance + shortfall, kLargestVacuum);
  }
}

GroundState Calculation::solve_at(const std::vector<Vector>& positions,
                                  const IterationObserver& observer) {
  bool keeps_box = true;
  for (int atom = 0; atom < molecule_.size(); ++atom) {
    molecule_.atoms[atom].position = positions[atom];
    keeps_box &= distance(positions[atom], boxed_positions_[atom]) <= kLargestMoveInBox;
  }
  if (!keeps_box) return solve(observer);
  solver_->move_atoms(positions);
  GroundState state = converge(observer);
  return add_missing_orbitals() ? solve(observer) : state;
}

bool Calculation::add_missing_orbitals() {
  constexpr int kFewestAdded = 4;
  if (!solver_->lacks_orbitals()) return false;
  settings_.spare_orbitals += std::max(kFewestAdded, settings_.spare_orbitals);
  return true;
}

std::unique_ptr<KohnSham> Calculation::start_on(const Grid& grid,
                                                const IterationObserver& observer) const {
  if (!has_coarser_start(molecule_, grid))
    return std::make_unique<KohnSham>(molecule_, grid, settings_);
  std::unique_ptr<KohnSham> coarse = start_on(grid.coarsened(), observer);
  coarse->iterate(kCoarseTolerance, kMostCoarseIterations, observer);
  return std::make_unique<KohnSham>(*coarse, grid);
}

GroundState Calculation::converge(const IterationObserver& observer) {
  solver_->iterate(settings_.tolerance, settings_.max_iterations, observer);
  return solver_->ground_state();
}

}  // namespace dft
