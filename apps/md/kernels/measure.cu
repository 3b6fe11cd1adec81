#include <algorithm>

#include "md/kernels/cells.h"
#include "md/kernels/measure.h"
#include "md/kernels/noise.cuh"
#include "md/kernels/pairs.cuh"

namespace md {
namespace {

template <class Pairs, class Potential>
__global__ void tally_atoms(Pairs pairs, Potential potential, PairTally* tallies) {
  using Site = decltype(pairs.sites)::Site;
  using Real = Site::Real;
  Real sums[1 + kTensorSize] = {};
  auto add_pair = [&](const Site& self, const Site& other, bool distinct) {
    const Separation<Real> apart = pairs.sites.separation(self, other);
    const PairLaw<Real> law = potential.law(self.type, other.type);
    const PairTerms<Real> terms(law, apart.squared, distinct);
    const Real energy =
        terms.inverse_sixth *
        (law.repulsion * Real(1.0 / 12) * terms.inverse_sixth - law.attraction * Real(1.0 / 6));
    const Real shift = potential.shift(self.type, other.type);
    const Real scale = terms.force_over_distance;
    sums[0] += terms.interacts ? energy - shift : 0;
    sums[1] += scale * apart.x * apart.x;
    sums[2] += scale * apart.y * apart.y;
    sums[3] += scale * apart.z * apart.z;
    sums[4] += scale * apart.x * apart.y;
    sums[5] += scale * apart.x * apart.z;
    sums[6] += scale * apart.y * apart.z;
  };
  if (!pairs.accumulate(sums, add_pair)) return;
  PairTally& tally = tallies[pairs.atom()];
  tally.energy = 0.5 * sums[0];
  for (int k = 0; k < kTensorSize; ++k) tally.virial[k] = 0.5 * sums[1 + k];
}

/// A block counts in shared memory, except in the slots of a histogram too large for that.
template <class Pairs>
__global__ void bin_distances(Pairs pairs, int types, double bins_per_length, int bins,
                              unsigned long long* counts) {
  using Site = decltype(pairs.sites)::Site;
  using Real = Site::Real;
  constexpr int kSharedSlots = 2048;
  __shared__ unsigned block_counts[kSharedSlots];
  const int thread = threadIdx.y * blockDim.x + threadIdx.x;
  const int shared_slots = min(types * types * bins, kSharedSlots);
  for (int slot = thread; slot < shared_slots; slot += Pairs::kThreads) block_counts[slot] = 0;
  __syncthreads();

  Real unused[1] = {};
  pairs.accumulate(unused, [&](const Site& self, const Site& other, bool distinct) {
    const Real place = sqrt(pairs.sites.separation(self, other).squared) * Real(bins_per_length);
    if (!distinct || !(place < bins)) return;
    const int slot = (self.type * types + other.type) * bins + int(place);
    if (slot < kSharedSlots) {
      atomicAdd(&block_counts[slot], 1u);
    } else {
      atomicAdd(&counts[slot], 1ull);
    }
  });

  __syncthreads();
  for (int slot = thread; slot < shared_slots; slot += Pairs::kThreads) {
    if (block_counts[slot]) atomicAdd(&counts[slot], (unsigned long long)block_counts[slot]);
  }
}

// Each of these adds the terms of one item to `kCount` sums.

template <int kColumns>
struct Rows {
  static constexpr int kCount = kColumns;
  __device__ void operator()(int row, double* sums) const {
    for (int k = 0; k < kCount; ++k) sums[k] += values[size_t(row) * kCount + k];
  }
  const double* values;
};

template <int kComponents>
struct KineticTerms {
  static constexpr int kCount = kComponents;
  __device__ void operator()(int atom, double* sums) const {
    const Kind kind = atoms.kinds[atom];
    const Vec3 velocity = atoms.velocities[atom];
    const Vec3 momentum = (kind.groups & group ? weights[kind.type] : 0) * velocity;
    if constexpr (kCount == 1) {
      sums[0] += dot(momentum, velocity);
    } else {
      sums[0] += momentum.x * velocity.x;
      sums[1] += momentum.y * velocity.y;
      sums[2] += momentum.z * velocity.z;
      sums[3] += momentum.x * velocity.y;
      sums[4] += momentum.x * velocity.z;
      sums[5] += momentum.y * velocity.z;
    }
  }
  AtomsView atoms;
  const double* weights;
  Groups group;
};

struct NoiseTerms {
  static constexpr int kCount = 3;
  __device__ void operator()(int atom, double* sums) const {
    const Kind kind = atoms.kinds[atom];
    if (!(kind.groups & bath->group)) return;
    const Vec3 force = random_force(*bath, step, progress, atoms.identities[atom].id, kind.type);
    for (int axis = 0; axis < 3; ++axis) sums[axis] += force[axis];
  }
  AtomsView atoms;
  const Bath* bath;
  int64_t step;
  double progress;
};

/// Each block sums `rounds` items for each of its threads.
template <class Terms>
__global__ void sum_blocks(Terms terms, int count, int rounds, double* totals) {
  __shared__ double partial[Terms::kCount][kBlockThreads];
  const int thread = threadIdx.x;
  double sums[Terms::kCount] = {};
  for (int round = 0; round < rounds; ++round) {
    const int item = (blockIdx.x * rounds + round) * kBlockThreads + thread;
    if (item < count) terms(item, sums);
  }
  for (int k = 0; k < Terms::kCount; ++k) partial[k][thread] = sums[k];
  for (int half = kBlockThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (thread >= half) continue;
    for (int k = 0; k < Terms::kCount; ++k) partial[k][thread] += partial[k][thread + half];
  }
  __syncthreads();
  if (thread < Terms::kCount) totals[blockIdx.x * Terms::kCount + thread] = partial[thread][0];
}

}  // namespace

void tally_pairs(const PairsView& view, PairTally* tallies) {
  with_pairs(view, [&](auto pairs, auto potential) {
    launch_pairs(tally_atoms<decltype(pairs), decltype(potential)>, pairs, potential, tallies);
  });
}

void count_distances(const PairsView& view, double range, int bins, unsigned long long* counts) {
  with_pairs(view, [&](auto pairs, auto) {
    launch_pairs(bin_distances<decltype(pairs)>, pairs, view.potential.types, bins / range, bins,
                 counts);
  });
}

template <class Terms>
void Summation::sum(Terms terms, int count, double* totals) {
  constexpr int kFewestRounds = 4, kMostBlocks = 1024;
  const int rounds = std::max(kFewestRounds, divide_up(count, kMostBlocks * kBlockThreads));
  const int blocks = divide_up(count, rounds * kBlockThreads);
  if (blocks <= 1)
    return launch_over(kBlockThreads, sum_blocks<Terms>, terms, count, rounds, totals);

  using Partial = Rows<Terms::kCount>;
  make_room(partial_, kMostBlocks * sizeof(PairTally) / sizeof(double));
  launch_over(blocks * kBlockThreads, sum_blocks<Terms>, terms, count, rounds, partial_.data());
  launch_over(kBlockThreads, sum_blocks<Partial>, Partial{partial_.data()}, blocks,
              divide_up(blocks, kBlockThreads), totals);
}

void Summation::pair_tallies(const PairTally* tallies, int count, double* totals) {
  sum(Rows<1 + kTensorSize>{reinterpret_cast<const double*>(tallies)}, count, totals);
}

void Summation::twice_kinetic(const AtomsView& atoms, const double* weights, Groups group,
                              double* total) {
  sum(KineticTerms<1>{atoms, weights, group}, atoms.count, total);
}

void Summation::twice_kinetic_tensor(const AtomsView& atoms, const double* weights, Groups group,
                                     double* tensor) {
  sum(KineticTerms<kTensorSize>{atoms, weights, group}, atoms.count, tensor);
}

void Summation::random_forces(const AtomsView& atoms, Bath* bath, int64_t step, double progress) {
  sum(NoiseTerms{atoms, bath, step, progress}, atoms.count, bath->total_noise);
}

}  // namespace md
