// A ground state from nothing, and again after the atoms have moved.
#pragma once

#include <memory>

#include "dft/solver/box.h"
#include "dft/solver/kohn_sham.h"

namespace dft {

class Calculation {
 public:
  /// Checks the problem, and does not touch the device yet.
  Calculation(Molecule molecule, const GridRequest& request, const SolverSettings& settings);

  /// Solves on coarse grids first, each the start for the next. A box that the user has not fixed
  /// grows if the density reaches its walls, and orbitals are added if the electrons reach the
  /// last.
  GroundState solve(const IterationObserver& observer);
  /// Continues from the last solution, unless the atoms have moved far enough to need a new box.
  GroundState solve_at(const std::vector<Vector>& positions, const IterationObserver& observer);

  const Molecule& molecule() const { return molecule_; }
  /// Only after `solve`.
  const KohnSham& solution() const { return *solver_; }

 private:
  std::unique_ptr<KohnSham> start_on(const Grid& grid, const IterationObserver& observer) const;
  GroundState converge(const IterationObserver& observer);
  /// Returns whether the last solution lacked some, so that it must be found again.
  bool add_missing_orbitals();

  Molecule molecule_;
  GridRequest request_;
  SolverSettings settings_;
  double vacuum_;
  Grid grid_;
  std::vector<Vector> boxed_positions_;  ///< Where the atoms were when the grid was chosen.
  std::unique_ptr<KohnSham> solver_;
};

}  // namespace dft
