#include <numbers>

#include "dft/device/launch.cuh"
#include "dft/device/poisson.h"

namespace dft {
namespace {

// Thirty times the operator, so that the weights are exact and sum to zero.
constexpr float kScale = 30;
constexpr CompactStencil kMehrstellen = {.center = 128, .face = -14, .edge = -3, .corner = -1};

// The modes that a coarser level cannot see have eigenvalues from 60 to 184. These Jacobi weights
// are the inverse roots of the Chebyshev polynomial of degree four on that range.
constexpr float kWeights[] = {1 / 179.3f, 1 / 98.3f, 1 / 64.7f, 1 / 145.7f};

/// With d the second difference along an axis, the mean is 1 + sum(d) / 12 - sum(d d) / 240, plus
/// 1/90 of the products of d along two different axes.
__global__ void weigh_charge(float* source, const float* charge, float scale,
                             const uint8_t* interior, int3 points) {
  int i = thread_index(), row = points.x, plane = points.x * points.y;
  if (i >= plane * points.z) return;
  const float* here = charge + i;
  auto around = [&](int offset, int step) { return here[offset - step] + here[offset + step]; };
  float faces = around(0, 1) + around(0, row) + around(0, plane);
  float seconds = around(0, 2) + around(0, 2 * row) + around(0, 2 * plane);
  float edges = around(-row, 1) + around(row, 1) + around(-plane, 1) + around(plane, 1) +
                around(-plane, row) + around(plane, row);
  float mean = (402 * here[0] + 40 * faces - 3 * seconds + 8 * edges) * (1.0f / 720);
  source[i] = scale * mean * interior[i];
}

}  // namespace

PoissonSolver::PoissonSolver(const Hierarchy& hierarchy)
    : hierarchy_(hierarchy),
      direct_solver_(hierarchy.back().grid(), kMehrstellen),
      boundary_(hierarchy.front().grid()) {
  for (const Level& level : hierarchy) {
    const Grid& grid = level.grid();
    stages_.push_back({Fields(grid, 1), Fields(grid, 1), Fields(grid, 1),
                       stages_.empty() ? Fields() : Fields(grid, 1)});
  }
}

void PoissonSolver::set_charge(const float* charge) {
  const Level& level = hierarchy_.front();
  const Grid& grid = level.grid();
  float* source = stages_[0].source[0];
  launch(weigh_charge, divide_up(grid.size(), kFlatBlock), kFlatBlock, source, charge,
         kScale * 4 * std::numbers::pi * grid.spacing * grid.spacing, level.interior(),
         points_of(grid));
  boundary_.add_wall_terms(source, kMehrstellen, charge);
}

void PoissonSolver::solve_from_scratch() {
  size_t coarsest = stages_.size() - 1;
  for (size_t depth = 1; depth <= coarsest; ++depth) {
    hierarchy_[depth].restrict_source(stages_[depth].source, stages_[depth - 1].source);
  }
  cycle(coarsest, {});
  for (size_t depth = coarsest; depth > 0; --depth) {
    const Fields& finer = stages_[depth - 1].solution;
    hierarchy_[depth].correct(finer, 0, finer, stages_[depth].solution);
    cycle(depth - 1, finer);
  }
}

void PoissonSolver::cycle(size_t depth, FieldSpan start) {
  const Stage& here = stages_[depth];
  if (depth + 1 == stages_.size()) {
    return direct_solver_.solve(here.solution, here.source, here.scratch);
  }
  const Stage& below = stages_[depth + 1];
  const Level &level = hierarchy_[depth], &coarser = hierarchy_[depth + 1];
  level.relax(here.scratch, kMehrstellen, start, here.source, kWeights[0]);
  level.relax(here.solution, kMehrstellen, here.scratch, here.source, kWeights[1]);

  // The coarse equation is A u = A start + the fine level's residual.
  level.residual(here.scratch, kMehrstellen, here.solution, here.source);
  coarser.restrict_source(below.source, here.scratch);
  coarser.inject(below.start, here.solution);
  coarser.residual(below.source, kMehrstellen, below.start, below.source, -1);
  cycle(depth + 1, below.start);
  coarser.correct(here.solution, 1, here.solution, below.solution, below.start);

  level.relax(here.scratch, kMehrstellen, here.solution, here.source, kWeights[2]);
  level.relax(here.solution, kMehrstellen, here.scratch, here.source, kWeights[3]);
}

}  // namespace dft
