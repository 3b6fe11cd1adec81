#include <numbers>

#include "dft/device/kinetic.h"
#include "dft/device/launch.cuh"
#include "dft/matrix.h"

namespace dft {
namespace {

/// A thread takes a column of points along z, which share most of their neighbors on that axis.
constexpr int kColumnHeight = 4;

/// Of -d^2/dx^2, at distances of 0, 1, 2... steps of one.
struct Weights {
  float at[kKineticReach + 1];
};

__global__ void apply_stencil(FieldSpan out, FieldSpan orbitals, const float* potential,
                              Weights weights, float scale, const uint8_t* interior, int3 points) {
  int row = points.x, plane = points.x * points.y, bottom = blockIdx.y * kColumnHeight;
  if (thread_index() >= plane) return;
  int first = bottom * plane + thread_index();
  const float* orbital = orbitals[blockIdx.z] + first;
  float column[kColumnHeight + 2 * kKineticReach];
#pragma unroll
  for (int k = 0; k < kColumnHeight + 2 * kKineticReach; ++k) {
    column[k] = orbital[(k - kKineticReach) * plane];
  }
#pragma unroll
  for (int k = 0; k < kColumnHeight; ++k) {
    if (bottom + k >= points.z) break;
    const float* here = orbital + k * plane;
    int middle = k + kKineticReach, i = first + k * plane;
    float sum = 0;
#pragma unroll
    for (int d = kKineticReach; d > 0; --d) {
      sum += weights.at[d] * ((here[-d] + here[d]) + (here[-d * row] + here[d * row]) +
                              (column[middle - d] + column[middle + d]));
    }
    sum += 3 * weights.at[0] * column[middle];
    out[blockIdx.z][i] = (scale * sum + potential[i] * column[middle]) * interior[i];
  }
}

double binomial(int n, int k) { return k == 0 ? 1 : binomial(n - 1, k - 1) * n / k; }

/// k^2 as a polynomial in s = 2 - 2 cos(k), which is what a second difference makes of a wave.
/// The low terms are Taylor's. The others minimize the error, weighted by exp(-decay k).
std::vector<double> fit_series() {
  constexpr int kSamples = 64;
  constexpr int kExactTerms = 2, kFitted = kKineticReach - kExactTerms;
  constexpr double kDecay = 12;
  std::vector<double> series(1);
  for (int n = 1; n <= kExactTerms; ++n) series.push_back(2 / (n * n * binomial(2 * n, n)));
  Matrix normal(kFitted, kFitted);
  std::vector<double> right_side(kFitted);
  for (int sample = 0; sample < kSamples; ++sample) {
    double k = (sample + 0.5) * std::numbers::pi / kSamples, s = 2 - 2 * std::cos(k);
    double importance = std::exp(-kDecay * k), missing = k * k;
    for (int n = 1; n <= kExactTerms; ++n) missing -= series[n] * std::pow(s, n);
    for (int a = 0; a < kFitted; ++a) {
      double term = importance * std::pow(s, kExactTerms + 1 + a);
      right_side[a] += term * missing;
      for (int b = 0; b < kFitted; ++b) normal(a, b) += term * std::pow(s, kExactTerms + 1 + b);
    }
  }
  for (double coefficient : solve_symmetric(normal, right_side)) series.push_back(coefficient);
  return series;
}

Weights fit_weights() {
  std::vector<double> series = fit_series();
  // On a common binary scale the weights sum to zero exactly, so rounding adds no potential.
  constexpr double kUnit = 0x1p-20;
  Weights weights{{0, -1}};
  for (int d = 2; d <= kKineticReach; ++d) {
    double weight = 0;
    for (int n = d; n < int(series.size()); ++n) weight += series[n] * binomial(2 * n, n - d);
    weights.at[d] = (d % 2 ? -kUnit : kUnit) * std::round(weight / kUnit);
    weights.at[1] -= d * d * double(weights.at[d]);  // Keeps the longest waves exact.
  }
  for (int d = 1; d <= kKineticReach; ++d) weights.at[0] -= 2 * weights.at[d];
  return weights;
}

}  // namespace

void apply_local_hamiltonian(const Level& level, FieldSpan out, FieldSpan orbitals,
                             const float* potential) {
  const Grid& grid = level.grid();
  static const Weights weights = fit_weights();
  dim3 blocks(divide_up(grid.plane_size(), kFlatBlock), divide_up(grid.points[2], kColumnHeight),
              orbitals.count);
  launch(apply_stencil, blocks, kFlatBlock, out, orbitals, potential, weights,
         0.5 / (grid.spacing * grid.spacing), level.interior(), points_of(grid));
}

}  // namespace dft
