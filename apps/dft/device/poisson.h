// The electrostatic potential of a charge in open space.
#pragma once

#include <vector>

#include "dft/device/multigrid.h"
#include "dft/device/open_boundary.h"

namespace dft {

/// Solves -laplacian(v) = 4 pi charge with Mehrstellen differences of sixth order: a compact
/// stencil for v, and a weighted mean of the charge (Spotz and Carey, 1996). The cycles are those
/// of the full approximation scheme (FAS), in which coarse levels hold the solution itself.
class PoissonSolver {
 public:
  /// The hierarchy must outlive the solver.
  explicit PoissonSolver(const Hierarchy& hierarchy);

  /// `charge` needs two guard planes.
  void set_charge(const float* charge);
  /// Full multigrid: solves the coarsest level, and starts each finer one from the last.
  void solve_from_scratch();
  /// One V-cycle from the present solution, which may be that of an earlier charge.
  void cycle() { cycle(0, stages_[0].solution); }

  /// Zero on the walls themselves.
  const Fields& potential() const { return stages_[0].solution; }

 private:
  struct Stage {
    Fields solution, source, scratch;
    Fields start;  ///< The finer level's solution, before this level corrects it.
  };

  void cycle(size_t depth, FieldSpan start);

  const Hierarchy& hierarchy_;
  std::vector<Stage> stages_;
  DirectSolver direct_solver_;
  OpenBoundary boundary_;
};

}  // namespace dft
