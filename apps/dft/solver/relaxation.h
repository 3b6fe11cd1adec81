// Moving the atoms toward a minimum of the energy.
#pragma once

#include <vector>

#include "dft/geometry.h"
#include "dft/matrix.h"

namespace dft {

/// The largest force on an atom, once the grid's small net pull on the molecule is taken away.
double largest_force(const std::vector<Vector>& forces);

/// The quasi-Newton method of Broyden, Fletcher, Goldfarb and Shanno, from a Hessian of springs
/// between near atoms.
class Relaxation {
 public:
  explicit Relaxation(const std::vector<Vector>& positions);

  /// The positions to try next, given the energy and forces at the present ones.
  std::vector<Vector> step(const std::vector<Vector>& positions, double energy,
                           const std::vector<Vector>& forces);

 private:
  void learn(const Matrix& gradient);

  Matrix hessian_, last_move_, last_gradient_;
  double last_energy_ = INFINITY;
  double longest_move_;
};

}  // namespace dft
