#include "dft/solver/relaxation.h"

#include <algorithm>

namespace dft {
namespace {

constexpr double kLongestMove = 0.3, kShortestLimit = 0.02;
/// For bends and twists, in hartree per square bohr.
constexpr double kSoftStiffness = 0.05;
/// A smaller rise in the energy may be noise.
constexpr double kSignificantRise = 1e-5;

double spring_stiffness(double length) {
  return std::min(1.0, 0.55 * std::exp(1.3 * (2 - length)));
}

/// As one column.
Matrix gradient_of(const std::vector<Vector>& forces) {
  Matrix gradient(3 * forces.size(), 1);
  for (int axis = 0; axis < 3; ++axis) {
    double mean = 0;
    for (const Vector& force : forces) mean += force[axis] / forces.size();
    for (size_t atom = 0; atom < forces.size(); ++atom)
      gradient(3 * atom + axis, 0) = mean - forces[atom][axis];
  }
  return gradient;
}

double longest_triple(std::span<const double> values) {
  double longest = 0;
  for (size_t i = 0; i < values.size(); i += 3) {
    longest = std::max(longest, std::hypot(values[i], values[i + 1], values[i + 2]));
  }
  return longest;
}

double dot(const Matrix& a, const Matrix& b) { return (a.transposed() * b)(0, 0); }

void add_outer_square(Matrix& matrix, const Matrix& column, double factor) {
  for (int i = 0; i < matrix.rows(); ++i) {
    if (column(i, 0) == 0) continue;
    for (int j = 0; j < matrix.rows(); ++j) matrix(i, j) += factor * column(i, 0) * column(j, 0);
  }
}

}  // namespace

double largest_force(const std::vector<Vector>& forces) {
  return longest_triple(gradient_of(forces).values());
}

Relaxation::Relaxation(const std::vector<Vector>& positions)
    : hessian_(kSoftStiffness * Matrix::identity(3 * positions.size())),
      longest_move_(kLongestMove) {
  for (size_t a = 0; a < positions.size(); ++a) {
    for (size_t b = 0; b < a; ++b) {
      double length = distance(positions[a], positions[b]);
      Matrix stretch(hessian_.rows(), 1);
      for (int axis = 0; axis < 3; ++axis) {
        stretch(3 * a + axis, 0) = (positions[a][axis] - positions[b][axis]) / length;
        stretch(3 * b + axis, 0) = -stretch(3 * a + axis, 0);
      }
      add_outer_square(hessian_, stretch, spring_stiffness(length));
    }
  }
}

std::vector<Vector> Relaxation::step(const std::vector<Vector>& positions, double energy,
                                     const std::vector<Vector>& forces) {
  Matrix gradient = gradient_of(forces);
  if (last_move_.rows() > 0) learn(gradient);
  longest_move_ *= energy > last_energy_ + kSignificantRise ? 0.5 : 1.5;
  longest_move_ = std::clamp(longest_move_, kShortestLimit, kLongestMove);

  std::vector<double> newton = solve_symmetric(hessian_, gradient.values());
  last_move_ = -std::min(1.0, longest_move_ / longest_triple(newton)) * Matrix::column(newton);
  last_gradient_ = gradient;
  last_energy_ = energy;
  std::vector<Vector> moved = positions;
  for (int i = 0; i < last_move_.rows(); ++i) moved[i / 3][i % 3] += last_move_(i, 0);
  return moved;
}

/// With Powell's damping, which keeps the Hessian positive where the energy curves downward.
void Relaxation::learn(const Matrix& gradient) {
  Matrix expected = hessian_ * last_move_, change = gradient;
  for (int i = 0; i < change.rows(); ++i) change(i, 0) -= last_gradient_(i, 0);
  double expected_curvature = dot(last_move_, expected), curvature = dot(last_move_, change);
  if (curvature < 0.2 * expected_curvature) {
    double trust = 0.8 * expected_curvature / (expected_curvature - curvature);
    for (int i = 0; i < change.rows(); ++i)
      change(i, 0) = std::lerp(expected(i, 0), change(i, 0), trust);
  }
  add_outer_square(hessian_, change, 1 / dot(last_move_, change));
  add_outer_square(hessian_, expected, -1 / expected_curvature);
}

}  // namespace dft
