#include "dft/device/density.h"
#include "dft/device/launch.cuh"

namespace dft {
namespace {

constexpr int kPairs = kMixingHistory * (kMixingHistory + 1) / 2;
/// The functional's long chain of arithmetic wants more warps than other sums do.
constexpr int kShortChunk = kChunkSize / 4;

__global__ void add_squares(float* electrons, float* net_charge, FieldSpan orbitals,
                            const float* weights, const float* ion_charge, int size) {
  int i = thread_index();
  if (i >= size) return;
  float sum = 0;
  for (int k = 0; k < orbitals.count; ++k) sum += weights[k] * orbitals[k][i] * orbitals[k][i];
  electrons[i] = sum;
  net_charge[i] = sum - ion_charge[i];
}

struct Functional {
  float energy_per_electron, potential;
};

__device__ Functional local_density_approximation(float density) {
  constexpr float kLeastDensity = 1e-12f;
  constexpr float kUnitRadius = 0.62035049f;  // The Wigner-Seitz radius at a density of one.
  constexpr float kExchange = -0.45816529f;   // Times 1 / radius.
  constexpr float kA = 0.031091f, kAlpha = 0.21370f;
  constexpr float kBeta1 = 7.5957f, kBeta2 = 3.5876f, kBeta3 = 1.6382f, kBeta4 = 0.49294f;

  float radius = kUnitRadius * rcbrtf(fmaxf(density, kLeastDensity)), root = sqrtf(radius);
  float exchange = kExchange / radius;
  float series = 2 * kA * root * (kBeta1 + root * (kBeta2 + root * (kBeta3 + root * kBeta4)));
  // The slopes are with respect to the logarithm of the radius.
  float series_slope =
      kA * root * (kBeta1 + root * (2 * kBeta2 + root * (3 * kBeta3 + root * 4 * kBeta4)));
  float factor = -2 * kA * (1 + kAlpha * radius), logarithm = logf(1 + 1 / series);
  float correlation = factor * logarithm;
  float slope =
      -2 * kA * kAlpha * radius * logarithm - factor * series_slope / (series * (series + 1));
  return {exchange + correlation, (4 * exchange - slope) * (1.0f / 3) + correlation};
}

struct PotentialTerms {
  const float *electrons, *net_charge, *electrostatic, *short_range;
};

__global__ void evaluate_potential(float* out, float* partials, PotentialTerms terms) {
  float sums[4] = {};
#pragma unroll 1
  for (int offset = 0; offset < kShortChunk; offset += kWarpSize) {
    int i = blockIdx.x * kShortChunk + offset + threadIdx.x;
    float density = terms.electrons[i];
    float electrostatic = terms.electrostatic[i], short_range = terms.short_range[i];
    Functional functional = local_density_approximation(density);
    float potential = short_range + (electrostatic + functional.potential);
    out[i] = potential;
    sums[0] += density * functional.energy_per_electron;
    sums[1] += terms.net_charge[i] * electrostatic;
    sums[2] += density * short_range;
    sums[3] += density * potential;
  }
  store_partial_sums(sums, partials, blockIdx.x, gridDim.x);
}

__global__ void multiply_pairs(float* partials, const float* electrons, FieldSpan fields) {
  float sums[kPairs + kMixingHistory] = {};
#pragma unroll 2
  for (int offset = 0; offset < kChunkSize; offset += kWarpSize) {
    int i = blockIdx.x * kChunkSize + offset + threadIdx.x;
    float values[kMixingHistory];
#pragma unroll
    for (int a = 0; a < kMixingHistory; ++a) {
      values[a] = fields[min(a, fields.count - 1)][i];
      float weighted = electrons[i] * values[a];
      sums[kPairs + a] += weighted;
#pragma unroll
      for (int b = 0; b <= a; ++b) sums[a * (a + 1) / 2 + b] += weighted * values[b];
    }
  }
  store_partial_sums(sums, partials, blockIdx.x, gridDim.x);
}

/// A warp for each plane. Positions are in steps from the middle of the box.
__global__ void sum_moments(float* partials, const float* electrons, const float* net_charge,
                            int3 points) {
  auto is_outermost = [](int index, int count) { return index == 1 || index == count - 1; };
  int z = blockIdx.x;
  float sums[5] = {};
  for (int x = threadIdx.x; x < points.x; x += kWarpSize) {
#pragma unroll 4
    for (int y = 0; y < points.y; ++y) {
      int i = (z * points.y + y) * points.x + x;
      sums[0] += net_charge[i] * (x - 0.5f * points.x);
      sums[1] += net_charge[i] * (y - 0.5f * points.y);
      sums[2] += net_charge[i] * (z - 0.5f * points.z);
      sums[3] += net_charge[i];
      sums[4] += electrons[i] * (is_outermost(x, points.x) + is_outermost(y, points.y) +
                                 is_outermost(z, points.z));
    }
  }
  store_partial_sums(sums, partials, z, points.z);
}

}  // namespace

Density::Density(const Grid& grid) : grid_(grid), electrons_(grid, 1), net_charge_(grid, 1) {}

void Density::build(FieldSpan orbitals, std::span<const double> occupations,
                    const float* ion_charge) {
  Matrix weights = 1 / grid_.cell_volume() * Matrix::column(occupations);
  launch(add_squares, divide_up(grid_.size(), kFlatBlock), kFlatBlock, electrons_[0],
         net_charge_[0], orbitals.first(occupations.size()), occupations_.send(weights.values()),
         ion_charge, grid_.size());
}

DensityEnergies Density::make_potential(float* out, const float* electrostatic,
                                        const float* short_range) {
  int chunks = divide_up(grid_.size(), kShortChunk);
  launch(evaluate_potential, chunks, kWarpSize, out, sums_.begin(4, chunks),
         PotentialTerms{electrons_[0], net_charge_[0], electrostatic, short_range});
  std::vector<double> sums = sums_.collect();
  double volume = grid_.cell_volume();
  return {volume * sums[0], volume * sums[1] / 2, volume * sums[2], volume * sums[3]};
}

WeightedIntegrals Density::integrate(FieldSpan fields) {
  int chunks = divide_up(grid_.size(), kChunkSize);
  launch(multiply_pairs, chunks, kWarpSize, sums_.begin(kPairs + kMixingHistory, chunks),
         electrons_[0], fields);
  std::vector<double> sums = sums_.collect();
  WeightedIntegrals integrals{{}, Matrix(fields.count, fields.count)};
  for (int a = 0; a < fields.count; ++a) {
    integrals.of_fields.push_back(grid_.cell_volume() * sums[kPairs + a]);
    for (int b = 0; b <= a; ++b) {
      integrals.of_pairs(a, b) = integrals.of_pairs(b, a) =
          grid_.cell_volume() * sums[a * (a + 1) / 2 + b];
    }
  }
  return integrals;
}

DensityMoments Density::moments() {
  int planes = grid_.points[2];
  launch(sum_moments, planes, kWarpSize, sums_.begin(5, planes), electrons_[0], net_charge_[0],
         points_of(grid_));
  std::vector<double> sums = sums_.collect();
  DensityMoments moments{.beside_walls = sums[4]};
  for (int axis = 0; axis < 3; ++axis) {
    double middle = grid_.origin[axis] + grid_.length(axis) / 2;
    moments.dipole[axis] = -grid_.cell_volume() * (grid_.spacing * sums[axis] + middle * sums[3]);
  }
  return moments;
}

}  // namespace dft
