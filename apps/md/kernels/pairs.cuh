// The two ways for an atom to meet its neighbours. Forces, energies and g(r) are written once, as
// a visitor `visit(self, other, distinct)` that adds to an array of sums, and run on either.
// Every sum has a fixed order, so results repeat bit for bit.
#pragma once

#include "md/kernels/launch.cuh"
#include "md/kernels/potential.cuh"

namespace md {

/// One thread for each atom walks its list.
template <class Site>
struct ListedPairs {
  static constexpr int kThreads = kBlockThreads;
  static constexpr int kAtomsPerBlock = kThreads;

  __device__ static int atom() { return thread_index(); }

  /// Returns whether this thread now holds the sums of `atom()`.
  template <class Real, int kSums, class Visit>
  __device__ bool accumulate(Real (&)[kSums], Visit visit) const {
    const int index = atom();
    if (index >= sites.owned) return false;
    const Site self = sites.data[index];
    const ListView::Four* fours = list.first_of(index);
    const int length = list.lengths[index];
    ListView::Four next{};
    if (length > 0) next = fours[0];
#pragma unroll 1
    for (int k = 0; k < length; ++k) {
      // Lists come from far memory, so each four is asked for a round ahead.
      const ListView::Four four = next;
      if (k + 1 < length) next = fours[(k + 1) * ListView::kTile];
      auto meet = [&](int other, bool distinct) { visit(self, Site(sites.data[other]), distinct); };
      meet(four.a, true);  // Padding never fills a whole four.
      meet(four.b, four.b != index);
      meet(four.c, four.c != index);
      meet(four.d, four.d != index);
    }
    return true;
  }

  Sites<Site> sites;
  ListView list;
};

/// A block takes 32 atoms past all sites, a tile at a time through shared memory. Each of its
/// warps takes a slice of every tile, so that even a few hundred atoms occupy a GPU.
template <class Site>
struct AllPairs {
  static constexpr int kAtomsPerBlock = 32, kSlices = 8;
  static constexpr int kThreads = kAtomsPerBlock * kSlices;

  __device__ static int atom() { return blockIdx.x * kAtomsPerBlock + threadIdx.x; }

  template <class Real, int kSums, class Visit>
  __device__ bool accumulate(Real (&sums)[kSums], Visit visit) const {
    __shared__ Site tile[kSlices][kAtomsPerBlock];
    __shared__ Real partial[kSlices][kSums][kAtomsPerBlock];
    const int index = atom(), lane = threadIdx.x, slice = threadIdx.y;
    const bool is_real = index < sites.owned;
    const Site self = sites.data[min(index, sites.owned - 1)];

    for (int tile_start = 0; tile_start < sites.total; tile_start += kThreads) {
      const int first = tile_start + slice * kAtomsPerBlock;
      if (first + lane < sites.total) tile[slice][lane] = sites.data[first + lane];
      __syncthreads();
      const int count = min(kAtomsPerBlock, sites.total - first);
      for (int k = 0; k < count; ++k) visit(self, tile[slice][k], is_real & (first + k != index));
      __syncthreads();
    }

    for (int k = 0; k < kSums; ++k) partial[slice][k][lane] = sums[k];
    __syncthreads();
    if (slice != 0 || !is_real) return false;
    for (int other = 1; other < kSlices; ++other) {
      for (int k = 0; k < kSums; ++k) sums[k] += partial[other][k][lane];
    }
    return true;
  }

  Sites<Site> sites;
};

/// Calls `action(pairs, potential)` with the types that suit the run.
template <class Action>
void with_pairs(const PairsView& view, Action action) {
  with_potential(view, [&](auto sites, auto potential) {
    using Site = decltype(sites)::Site;
    if (view.list.fours) {
      action(ListedPairs<Site>{sites, view.list}, potential);
    } else {
      action(AllPairs<Site>{sites}, potential);
    }
  });
}

template <class Pairs, class... Parameters, class... Arguments>
void launch_pairs(void (*kernel)(Pairs, Parameters...), const Pairs& pairs,
                  const Arguments&... arguments) {
  if (pairs.sites.owned == 0) return;
  const dim3 block(Pairs::kAtomsPerBlock, Pairs::kThreads / Pairs::kAtomsPerBlock);
  app::launch(kernel, divide_up(pairs.sites.owned, Pairs::kAtomsPerBlock), block, pairs,
              arguments...);
}

}  // namespace md
