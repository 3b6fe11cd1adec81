#include "dft/solver/occupations.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/error.h"

namespace dft {

Filling fill_levels(std::span<const double> eigenvalues, double electrons, double width) {
  constexpr int kBisections = 60;
  constexpr double kNegligible = 1e-10;
  double low = eigenvalues.front() - 10 * width, high = eigenvalues.back() + 10 * width;
  for (int round = 0; round < kBisections; ++round) {
    double middle = (low + high) / 2, held = 0;
    for (double eigenvalue : eigenvalues) held += std::erfc((eigenvalue - middle) / width);
    (held < electrons ? low : high) = middle;
  }
  Filling filling;
  for (double eigenvalue : eigenvalues) {
    double height = (eigenvalue - high) / width, occupation = std::erfc(height);
    double whole = std::round(occupation);
    filling.occupations.push_back(std::abs(occupation - whole) < kNegligible ? whole : occupation);
    filling.entropy_term -= width * std::numbers::inv_sqrtpi * std::exp(-height * height);
  }
  if (count_occupied(filling.occupations) == 0) {
    throw app::Error("the levels have diverged; check the pseudopotentials' coefficients");
  }
  return filling;
}

int count_occupied(std::span<const double> occupations) {
  constexpr double kTrace = 1e-3;
  return std::ranges::count_if(occupations, [](double occupation) { return occupation > kTrace; });
}

}  // namespace dft
