// An approximate inverse of the kinetic energy.
#pragma once

#include <span>
#include <vector>

#include "dft/device/multigrid.h"
#include "dft/device/sums.h"

namespace dft {

/// One V-cycle from zero for (-laplacian / 2 + shift) out = residual / unit_step(), with a shift
/// for each orbital. It makes the number of iterations independent of the spacing.
class Preconditioner {
 public:
  /// The hierarchy must outlive the preconditioner.
  Preconditioner(const Hierarchy& hierarchy, int orbitals);

  /// Far from the atoms, H - eigenvalue is the kinetic energy plus the binding energy.
  void set_shifts(std::span<const double> eigenvalues);

  double unit_step() const;

  void apply(FieldSpan out, FieldSpan residual, FieldSpan scratch) const {
    cycle(0, out, residual, scratch);
  }

 private:
  struct Stage {
    Fields solution, source, scratch;
  };

  void cycle(size_t depth, FieldSpan solution, FieldSpan source, FieldSpan scratch) const;

  const Hierarchy& hierarchy_;
  std::vector<Stage> coarse_stages_;
  DirectSolver direct_solver_;
  Coefficients shift_storage_;
  const float* shifts_ = nullptr;  ///< For each level and orbital.
  double largest_shift_ = 0;
};

}  // namespace dft
