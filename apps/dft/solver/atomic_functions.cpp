#include "dft/solver/atomic_functions.h"

#include <algorithm>
#include <cmath>

namespace dft {

Polynomial times_radius_squared(Polynomial polynomial, int times) {
  for (; times > 0; --times) {
    Polynomial product;
    for (const auto& [powers, coefficient] : polynomial) {
      for (int axis = 0; axis < 3; ++axis) {
        std::array<int, 3> raised = powers;
        raised[axis] += 2;
        product[raised] += coefficient;
      }
    }
    polynomial = std::move(product);
  }
  return polynomial;
}

const std::vector<Polynomial>& solid_harmonics(int l) {
  static const std::array<std::vector<Polynomial>, 4> table = {{
      {{{{0, 0, 0}, 1}}},
      {{{{1, 0, 0}, 1}}, {{{0, 1, 0}, 1}}, {{{0, 0, 1}, 1}}},
      {{{{1, 1, 0}, 1}},
       {{{0, 1, 1}, 1}},
       {{{1, 0, 1}, 1}},
       {{{2, 0, 0}, 1}, {{0, 2, 0}, -1}},
       {{{0, 0, 2}, 2}, {{2, 0, 0}, -1}, {{0, 2, 0}, -1}}},
      {{{{1, 1, 1}, 1}},
       {{{2, 0, 1}, 1}, {{0, 2, 1}, -1}},
       {{{3, 0, 0}, 1}, {{1, 2, 0}, -3}},
       {{{0, 3, 0}, 1}, {{2, 1, 0}, -3}},
       {{{1, 0, 2}, 4}, {{3, 0, 0}, -1}, {{1, 2, 0}, -1}},
       {{{0, 1, 2}, 4}, {{0, 3, 0}, -1}, {{2, 1, 0}, -1}},
       {{{0, 0, 3}, 2}, {{2, 0, 1}, -3}, {{0, 2, 1}, -3}}},
  }};
  return table.at(l);
}

double normalization(const Polynomial& polynomial, double width) {
  // The integral of u^power exp(-u^2) along an axis.
  auto moment = [&](int power) { return power % 2 ? 0 : width * std::tgamma((power + 1) / 2.0); };
  double square = 0;
  for (const auto& [a, of_a] : polynomial) {
    for (const auto& [b, of_b] : polynomial) {
      square += of_a * of_b * moment(a[0] + b[0]) * moment(a[1] + b[1]) * moment(a[2] + b[2]);
    }
  }
  return 1 / std::sqrt(square);
}

int AtomicFunctions::add(int atom, double width, const Polynomial& polynomial, double factor) {
  std::map<int, double>& function = functions_.emplace_back();
  for (const auto& [powers, coefficient] : polynomial) {
    Gaussian gaussian{atom, width, powers};
    int index = std::ranges::find(gaussians_, gaussian) - gaussians_.begin();
    if (index == std::ssize(gaussians_)) gaussians_.push_back(gaussian);
    function[index] = factor * coefficient;
  }
  return size() - 1;
}

Matrix AtomicFunctions::weights() const {
  Matrix weights(gaussians_.size(), size());
  for (int column = 0; column < size(); ++column) {
    for (auto [row, weight] : functions_[column]) weights(row, column) = weight;
  }
  return weights;
}

}  // namespace dft
