// Polynomials times a Gaussian, taken apart into the terms that a `GaussianSet` holds.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "dft/device/gaussians.h"

namespace dft {

/// The coefficient of each product of powers of x, y and z, in units of the Gaussian's width.
using Polynomial = std::map<std::array<int, 3>, double>;

inline const Polynomial kOne = {{{0, 0, 0}, 1}};

Polynomial times_radius_squared(Polynomial polynomial, int times);

/// r^l times the real spherical harmonics of angular momentum l, not normalized.
const std::vector<Polynomial>& solid_harmonics(int l);

/// The factor that makes the square of polynomial times Gaussian integrate to one.
double normalization(const Polynomial& polynomial, double width);

class AtomicFunctions {
 public:
  /// Returns the function's index. Those of one atom must be added together, and atoms in order.
  int add(int atom, double width, const Polynomial& polynomial, double factor);

  int size() const { return functions_.size(); }
  const std::vector<Gaussian>& gaussians() const { return gaussians_; }
  /// A row for each Gaussian, and a column for each function.
  Matrix weights() const;
  /// One column, for the sum of all functions.
  Matrix total() const { return weights() * Matrix::column(std::vector<double>(size(), 1)); }

 private:
  std::vector<Gaussian> gaussians_;
  std::vector<std::map<int, double>> functions_;
};

}  // namespace dft
