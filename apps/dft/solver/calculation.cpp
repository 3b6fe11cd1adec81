#include "dft/solver/calculation.h"

#include <fmt/core.h>

#include <algorithm>

namespace dft {
namespace {

/// On a coarser grid than this, pseudopotentials lose the order of their levels.
constexpr double kCoarsestSpacing = 0.62;
constexpr int kLeastCoarsePoints = 12;
constexpr double kCoarseTolerance = 0.01;
constexpr int kMostCoarseIterations = 15;

/// The walls may raise the energy by this much before the box grows.
constexpr double kAcceptableConfinement = 3e-4;
constexpr double kLargestVacuum = 14;
constexpr double kLargestMoveInBox = 0.5;

bool has_coarser_start(const Grid& grid) {
  return grid.can_coarsen() && 2 * grid.spacing <= kCoarsestSpacing &&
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
    // No box is large enough for an electron that is not bound.
    double highest = state.eigenvalues.back();
    if (!state.converged || state.confinement <= kAcceptableConfinement || request_.fixes_box() ||
        highest >= 0 || vacuum_ >= kLargestVacuum) {
      return state;
    }
    double clearance = INFINITY;
    for (const Vector& position : boxed_positions_)
      clearance = std::min(clearance, grid_.clearance(position));
    double shortfall =
        std::log(4 * state.confinement / kAcceptableConfinement) / std::sqrt(-8 * highest);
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
  return converge(observer);
}

std::unique_ptr<KohnSham> Calculation::start_on(const Grid& grid,
                                                const IterationObserver& observer) const {
  if (!has_coarser_start(grid)) return std::make_unique<KohnSham>(molecule_, grid, settings_);
  std::unique_ptr<KohnSham> coarse = start_on(grid.coarsened(), observer);
  coarse->iterate(kCoarseTolerance, kMostCoarseIterations, observer);
  return std::make_unique<KohnSham>(*coarse, grid);
}

GroundState Calculation::converge(const IterationObserver& observer) {
  solver_->iterate(settings_.tolerance, settings_.max_iterations, observer);
  return solver_->ground_state();
}

}  // namespace dft
