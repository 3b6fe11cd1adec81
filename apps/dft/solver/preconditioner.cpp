#include "dft/solver/preconditioner.h"

#include <algorithm>

namespace dft {
namespace {

constexpr CompactStencil kLaplacian = {.center = 6, .face = -1};
/// What a shift adds to the binding energy.
constexpr double kExtraShift = 0.25;
constexpr float kFineJacobiWeight = 0.95f, kCoarseJacobiWeight = 0.85f;
/// The potential cancels much of the kinetic energy of smooth errors, so they need a longer step.
constexpr float kSmoothGain = 1.4f;

double in_grid_units(double shift, const Level& level) {
  return 2 * shift * level.grid().spacing * level.grid().spacing;
}

}  // namespace

Preconditioner::Preconditioner(const Hierarchy& hierarchy, int orbitals)
    : hierarchy_(hierarchy), direct_solver_(hierarchy.back().grid(), kLaplacian) {
  for (size_t depth = 1; depth < hierarchy.size(); ++depth) {
    const Grid& grid = hierarchy[depth].grid();
    coarse_stages_.push_back(
        {Fields(grid, orbitals), Fields(grid, orbitals), Fields(grid, orbitals)});
  }
}

void Preconditioner::set_shifts(std::span<const double> eigenvalues) {
  auto shift = [](double eigenvalue) { return kExtraShift + std::max(0.0, -eigenvalue); };
  largest_shift_ = shift(eigenvalues.front());
  std::vector<double> shifts;
  for (const Level& level : hierarchy_) {
    for (double eigenvalue : eigenvalues) shifts.push_back(in_grid_units(shift(eigenvalue), level));
  }
  shifts_ = shift_storage_.send(shifts);
}

double Preconditioner::unit_step() const { return in_grid_units(1, hierarchy_.front()); }

void Preconditioner::cycle(size_t depth, FieldSpan solution, FieldSpan source,
                           FieldSpan scratch) const {
  CompactStencil stencil = kLaplacian;
  stencil.shifts = shifts_ + depth * source.count;
  if (depth == coarse_stages_.size())
    return direct_solver_.solve(solution, source, scratch, stencil.shifts);
  const Stage& below = coarse_stages_[depth];
  const Level &level = hierarchy_[depth], &coarser = hierarchy_[depth + 1];
  float weight = (depth == 0 ? kFineJacobiWeight : kCoarseJacobiWeight) /
                 (stencil.center + in_grid_units(largest_shift_, level));
  // A Jacobi sweep from zero only scales the source, so its result need not be stored.
  level.residual(scratch, stencil, source, source, weight);
  coarser.restrict_source(below.source, scratch, depth == 0 ? kSmoothGain : 1);
  cycle(depth + 1, below.solution, below.source, below.scratch);
  coarser.correct(scratch, weight, source, below.solution);
  level.relax(solution, stencil, scratch, source, weight);
}

}  // namespace dft
