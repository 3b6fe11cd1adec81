#include <algorithm>
#include <cmath>

#include "md/kernels/cells.h"
#include "md/kernels/launch.cuh"
#include "md/kernels/sites.cuh"

namespace md {
namespace {

constexpr int kScanItems = 8;  // For each thread.
constexpr int kScanChunk = kScanItems * kBlockThreads;

__global__ void wrap_atoms(AtomsView atoms, Box box) {
  int atom = thread_index();
  if (atom >= atoms.count) return;
  if (box.contains(atoms.positions[atom])) return;
  box.wrap(atoms.positions[atom], atoms.identities[atom].image);
}

__global__ void count_cells(const Vec3* positions, int count, BoxFrame frame, Int3 grid, int* cells,
                            int* tickets, int* counts) {
  int atom = thread_index();
  if (atom >= count) return;
  Vec3 fraction = frame.fraction(positions[atom]);
  int row =
      __umulhi(to_turns(fraction.z), grid.z) * grid.y + __umulhi(to_turns(fraction.y), grid.y);
  int cell = row * grid.x + __umulhi(to_turns(fraction.x), grid.x);
  cells[atom] = cell;
  tickets[atom] = atomicAdd(&counts[cell], 1);
}

/// The sum of `value` over this thread and those before it in the block.
__device__ int block_prefix(int value) {
  __shared__ int sums[kBlockThreads];
  const int thread = threadIdx.x;
  for (int distance = 1; distance < kBlockThreads; distance *= 2) {
    sums[thread] = value;
    __syncthreads();
    if (thread >= distance) value += sums[thread - distance];
    __syncthreads();
  }
  return value;
}

// `counts` is padded with zeros to whole chunks.
__global__ void total_chunks(const int* counts, int* totals) {
  int sum = 0;
  for (int k = 0; k < kScanItems; ++k) {
    sum += counts[blockIdx.x * kScanChunk + k * kBlockThreads + threadIdx.x];
  }
  sum = block_prefix(sum);
  if (threadIdx.x == kBlockThreads - 1) totals[blockIdx.x] = sum;
}

__global__ void scan_chunks(const int* counts, const int* totals, int* starts) {
  __shared__ int before_chunk;
  int earlier = 0;
  for (int chunk = threadIdx.x; chunk < blockIdx.x; chunk += kBlockThreads)
    earlier += totals[chunk];
  earlier = block_prefix(earlier);
  if (threadIdx.x == kBlockThreads - 1) before_chunk = earlier;

  const int first = thread_index() * kScanItems;
  int own = 0;
  for (int k = 0; k < kScanItems; ++k) own += counts[first + k];
  int start = block_prefix(own) - own;
  start += before_chunk;
  for (int k = 0; k < kScanItems; ++k) {
    starts[first + k] = start;
    start += counts[first + k];
  }
}

__device__ int sort_key(const Identity* identities, int atom) {
  return identities ? identities[atom].id : atom;
}

__global__ void fill_cells(int count, const Identity* identities, const int* cells,
                           const int* tickets, const int* starts, int* keys) {
  int atom = thread_index();
  if (atom < count) keys[starts[cells[atom]] + tickets[atom]] = sort_key(identities, atom);
}

/// Cells hold a few atoms, so each atom just counts those that go before it.
__global__ void order_cells(int count, const Identity* identities, const int* cells,
                            const int* starts, const int* keys, int* order) {
  int atom = thread_index();
  if (atom >= count) return;
  const int key = sort_key(identities, atom);
  const int begin = starts[cells[atom]], end = starts[cells[atom] + 1];
  int place = begin;
  for (int k = begin; k < end; ++k) place += keys[k] < key;
  order[place] = atom;
}

__global__ void move_atoms(AtomsView from, const int* order, AtomsView to, Vec3* anchors) {
  int place = thread_index();
  if (place >= from.count) return;
  const int atom = order[place];
  const Vec3 position = from.positions[atom], velocity = from.velocities[atom];
  const Kind kind = from.kinds[atom];
  const Identity identity = from.identities[atom];
  to.positions[place] = anchors[place] = position;
  to.velocities[place] = velocity;
  to.kinds[place] = kind;
  to.identities[place] = identity;
}

template <class Site>
__global__ void make_sites(AtomsView atoms, BoxFrame frame, Site* sites) {
  int atom = thread_index();
  if (atom >= atoms.count) return;
  sites[atom] = Site::at(frame.fraction(atoms.positions[atom]), atoms.kinds[atom].type);
}

template <class Site>
__global__ void pick_sites(const Site* from, const int* order, int count, Site* to) {
  int place = thread_index();
  if (place < count) to[place] = from[order[place]];
}

template <class Site>
void gather(const void* from, const int* order, int count, void* to) {
  launch_over(count, pick_sites<Site>, static_cast<const Site*>(from), order, count,
              static_cast<Site*>(to));
}

}  // namespace

CellGrid::CellGrid(const Box& box, double radius, size_t atoms)
    : box(box), radius(radius * (1 + 1e-4)) {  // The margin is for rounding.
  constexpr int kSlicesPerRadius = 8;
  // A thin gas gets larger cells, so that time and memory follow the atoms and not the volume.
  const double most_cells = std::clamp(4.0 * atoms, 65536.0, 1e9);
  Vec3 widths{this->radius / kSlicesPerRadius, this->radius, this->radius};
  Vec3 fitting;
  while (true) {
    for (int axis = 0; axis < 3; ++axis) {
      fitting[axis] = std::max(1.0, std::floor(box.lengths()[axis] / widths[axis]));
    }
    if (fitting.x * fitting.y * fitting.z <= most_cells) break;
    widths.x *= 1.25;
    widths.y = widths.z = std::max(widths.x, widths.y);
  }
  counts = {int(fitting.x), int(fitting.y), int(fitting.z)};
}

void CellBins::sort(const CellGrid& grid, const Vec3* positions, const Identity* identities,
                    int count) {
  const int chunks = divide_up(grid.cells() + 1, kScanChunk);
  for (auto* array : {&cells_, &tickets_, &unordered_, &order_}) make_room(*array, count);
  for (auto* array : {&counts_, &starts_}) make_room(*array, size_t(chunks) * kScanChunk);
  make_room(chunk_totals_, chunks);

  counts_.zero();
  launch_over(count, count_cells, positions, count, BoxFrame(grid.box), grid.counts, cells_.data(),
              tickets_.data(), counts_.data());
  launch_over(chunks * kBlockThreads, total_chunks, counts_.data(), chunk_totals_.data());
  launch_over(chunks * kBlockThreads, scan_chunks, counts_.data(), chunk_totals_.data(),
              starts_.data());
  launch_over(count, fill_cells, count, identities, cells_.data(), tickets_.data(), starts_.data(),
              unordered_.data());
  launch_over(count, order_cells, count, identities, cells_.data(), starts_.data(),
              unordered_.data(), order_.data());
}

void wrap_into_box(const AtomsView& atoms, const Box& box) {
  launch_over(atoms.count, wrap_atoms, atoms, box);
}

void reorder_atoms(const AtomsView& from, const int* order, const AtomsView& to, Vec3* anchors) {
  launch_over(from.count, move_atoms, from, order, to, anchors);
}

void place_sites(const AtomsView& atoms, const SitesView& view) {
  with_sites(view, [&](auto sites) {
    launch_over(atoms.count, make_sites<typename decltype(sites)::Site>, atoms, BoxFrame(view.box),
                sites.data);
  });
}

void gather_sites(Precision precision, const void* from, const int* order, int count, void* to) {
  (precision == Precision::Mixed ? gather<MixedSite> : gather<DoubleSite>)(from, order, count, to);
}

}  // namespace md
