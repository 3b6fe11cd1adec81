// A warp finds the neighbours of 32 consecutive atoms of one row. They all test the same candidate
// at the same time, which is one broadcast load and no divergence, and note the outcomes as bits.
// Only then does each lane turn its bits into a list, so that the stores are coalesced too.

#include <algorithm>

#include "md/kernels/cells.h"
#include "md/kernels/launch.cuh"
#include "md/kernels/potential.cuh"

namespace md {
namespace {

constexpr int kLanes = 32, kWarps = 4;

struct Search {
  Search(const CellGrid& grid, const int* starts, const int* halo_starts)
      : cells(grid.counts),
        reach(std::min(grid.radius / grid.box.lengths().x, 0.5) * kTurn + 2),
        starts(starts),
        halo_starts(halo_starts) {}

  /// The `k`th row around `row`. In a box of one or two rows, none may come up twice.
  __device__ static int nearby_row(int row, int k, int rows) {
    if (rows < 3) return k;
    const int nearby = row + k - 1;
    return nearby < 0 ? rows - 1 : nearby == rows ? 0 : nearby;
  }

  Int3 cells;
  unsigned reach;  ///< The radius along x, in turns.
  const int* starts;
  const int* halo_starts;
};

/// Consecutive slices of a row, which may wrap around the box.
struct Slices {
  /// Those within reach of the slices from `first` to `last`.
  __device__ Slices(const Search& search, int first, int last) {
    const int all = search.cells.x, margin = __umulhi(search.reach, all) + 1;
    const bool covers_row = last - first + 2 * margin + 1 >= all;
    begin = covers_row ? 0 : (first - margin + all) % all;
    end = covers_row ? all : begin + (last - first) + 2 * margin + 1;
  }

  int begin, end;  ///< `end` is past the row if they wrap.
};

/// Appends a bit that says whether `value` is negative, in one funnel shift.
__device__ unsigned shift_in_sign(unsigned bits, float value) {
  return __funnelshift_l(__float_as_uint(value), bits, 1);
}
__device__ unsigned shift_in_sign(unsigned bits, double value) {
  return __funnelshift_l(__double2hiint(value), bits, 1);
}

/// The outcomes of a warp's tests, as words of 32 candidates.
struct Outcomes {
  static constexpr int kWords = 32;

  unsigned near[kWords][kLanes];
  int first_candidate[kWords];
};

/// Builds the list of one lane's atom. All lanes of the warp make the same calls.
class ListWriter {
 public:
  __device__ ListWriter(const ListView& list, int atom, Outcomes& outcomes)
      : outcomes_(outcomes),
        fours_(list.first_of(atom)),
        capacity_(list.capacity),
        pending_{atom, atom, atom, atom} {}

  __device__ bool is_full() const { return words_ == Outcomes::kWords; }

  __device__ void note(int first_candidate, unsigned near) {
    outcomes_.near[words_][threadIdx.x] = near;
    if (threadIdx.x == 0) outcomes_.first_candidate[words_] = first_candidate;
    words_with_neighbors_ |= near ? 1u << words_ : 0;
    ++words_;
  }

  __device__ void flush() {
    __syncwarp();
    unsigned near = 0;
    int first_candidate = 0;
    while (near | words_with_neighbors_) {
      if (near == 0) {
        const int word = take_lowest(words_with_neighbors_);
        near = outcomes_.near[word][threadIdx.x];
        first_candidate = outcomes_.first_candidate[word];
      }
      add(first_candidate + take_lowest(near));
    }
    words_ = 0;
    __syncwarp();
  }

  /// Returns the number of fours, those that did not fit included.
  __device__ int finish(int padding) {
    flush();
    while (count_ % 4 != 0) add(padding);
    return count_ / 4;
  }

 private:
  __device__ static int take_lowest(unsigned& bits) {
    const unsigned lowest = bits & -bits;
    bits ^= lowest;
    // The exponent of a power of two: one conversion, where a CPU has no vector bit scan.
    return (__float_as_uint(float(int(lowest))) >> 23 & 0xff) - 127;
  }

  __device__ void add(int neighbor) {
    pending_ = {pending_.b, pending_.c, pending_.d, neighbor};
    const unsigned four = count_++ / 4;
    if (count_ % 4 == 0 && four < capacity_) fours_[four * ListView::kTile] = pending_;
  }

  Outcomes& outcomes_;
  int words_ = 0;
  unsigned words_with_neighbors_ = 0;
  ListView::Four* fours_;
  unsigned capacity_, count_ = 0;
  ListView::Four pending_;
};

/// Calls `scan(begin, end)` for each run of sites that may be near the slices of a row.
template <class Scan>
__device__ void for_each_run(const Search& search, int row, Slices slices, int owned, Scan scan) {
  const Int3 cells = search.cells;
  for (int z = 0; z < min(3, cells.z); ++z) {
    for (int y = 0; y < min(3, cells.y); ++y) {
      const int other_row = Search::nearby_row(row / cells.y, z, cells.z) * cells.y +
                            Search::nearby_row(row % cells.y, y, cells.y);
      // Before and after the wrap, first among the rank's own atoms and then in its halo.
#pragma unroll 1
      for (int run = 0; run < (search.halo_starts ? 4 : 2); ++run) {
        const bool is_wrapped = run % 2, in_halo = run / 2;
        if (is_wrapped && slices.end <= cells.x) continue;
        const int* starts = (in_halo ? search.halo_starts : search.starts) + other_row * cells.x;
        const int base = in_halo ? owned : 0;
        scan(base + starts[is_wrapped ? 0 : slices.begin],
             base + starts[is_wrapped ? slices.end - cells.x : min(slices.end, cells.x)]);
      }
    }
  }
}

/// blockIdx.x is the row, and the warps of its gridDim.y blocks take turns along it.
template <class Site, class Potential>
__global__ void __launch_bounds__(kLanes* kWarps)
    find_neighbors(Sites<Site> sites, Potential potential, Search search, ListView list,
                   Signals* signals) {
  __shared__ Outcomes outcomes[kWarps];
  const int row = blockIdx.x;
  const int row_begin = search.starts[row * search.cells.x];
  const int row_end = search.starts[(row + 1) * search.cells.x];
  auto slice_of = [&](int atom) { return __umulhi(sites.data[atom].turns().x, search.cells.x); };

  for (int first = row_begin + (blockIdx.y * kWarps + threadIdx.y) * kLanes; first < row_end;
       first += gridDim.y * kWarps * kLanes) {
    const int atom = first + threadIdx.x, last = min(first + kLanes, row_end) - 1;
    const Site self = sites.data[min(atom, last)];
    ListWriter writer(list, atom, outcomes[threadIdx.y]);

    const Slices slices(search, slice_of(first), slice_of(last));
    for_each_run(search, row, slices, sites.owned, [&](int begin, int end) {
      for (; begin < end; begin += 32) {
        const int count = min(32, end - begin);
        unsigned near = 0;
#pragma unroll 8
        for (int k = count - 1; k >= 0; --k) {
          const Site other = sites.data[begin + k];
          near = shift_in_sign(near, sites.separation(self, other).squared -
                                         potential.law(self.type, other.type).listed_squared);
        }
        if (unsigned(atom - begin) < 32) near &= ~(1u << (atom - begin));
        if (writer.is_full()) writer.flush();
        writer.note(begin, atom <= last ? near : 0);
      }
    });

    const int length = writer.finish(atom);
    if (atom <= last) list.lengths[atom] = length;
    if (length > list.capacity) atomicMax(&signals->longest_list, (unsigned long long)length);
  }
}

}  // namespace

void list_neighbors(const PairsView& pairs, const CellGrid& grid, const int* starts,
                    const int* halo_starts, Signals* signals) {
  const int rows = grid.counts.y * grid.counts.z;
  const dim3 blocks(rows, std::min(pairs.sites.owned / rows / (kLanes * kWarps) + 1, 65535));
  with_potential(pairs, [&](auto sites, auto potential) {
    find_neighbors<<<blocks, dim3(kLanes, kWarps)>>>(
        sites, potential, Search(grid, starts, halo_starts), pairs.list, signals);
  });
  app::check_launch();
}

}  // namespace md
