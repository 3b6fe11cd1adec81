#include "mri/transforms/spreader.h"

#include <numbers>

#include "mri/kernels.cuh"

namespace mri {
namespace {

constexpr int kTile = 8;
static_assert(kTile == kSlabStep && kTile >= Window::kWidest && kRowGroup % kTile == 0);

/// A block stages this many samples at a time: one for each thread.
constexpr int kStaged = kTile * kTile;

/// With longer pieces, a GPU would wait for the few blocks at the center of k-space.
constexpr int kLongestPiece = 8 * kStaged;

__host__ __device__ Extent tiles_of(Extent grid) {
  return {grid.x / kTile, grid.y / kTile, (grid.z + kTile - 1) / kTile};
}

/// A window is no wider than a tile, so it reaches at most two along each axis.
size_t most_members(Extent grid, size_t samples) { return samples * (grid.is_3d() ? 8 : 4); }

size_t most_further_pieces(Extent grid, size_t samples) {
  return most_members(grid, samples) / kLongestPiece;
}

/// The one or two tiles that a window reaches along a periodic axis.
struct Reach {
  __device__ Reach(double center, int width, int cells) {
    if (cells == 1) return;
    int first = int(ceil(center - 0.5 * width)) + 2 * cells;
    tiles[0] = first % cells / kTile;
    tiles[1] = (first + width - 1) % cells / kTile;
  }
  __device__ bool has(int which) const { return which == 0 || tiles[0] != tiles[1]; }

  int tiles[2] = {0, 0};
};

/// Counts each tile's samples. Once `pieces` are known, it also lists them.
__global__ void list_samples(GridMap map, Trajectory trajectory, const Piece* pieces, int* lengths,
                             int* members) {
  int sample = thread_index();
  if (sample >= trajectory.count) return;
  Frequency k = trajectory.points[sample];
  Reach x(k.x * map.cells_per_cycle.x, map.window.width, map.grid.x);
  Reach y(k.y * map.cells_per_cycle.y, map.window.width, map.grid.y);
  Reach z(k.z * map.cells_per_cycle.z, map.window.width, map.grid.z);
  Extent tiles = tiles_of(map.grid);
#pragma unroll
  for (int corner = 0; corner < 8; ++corner) {
    int i = corner & 1, j = corner >> 1 & 1, l = corner >> 2;
    if (!x.has(i) || !y.has(j) || !z.has(l)) continue;
    int tile = (z.tiles[l] * tiles.y + y.tiles[j]) * tiles.x + x.tiles[i];
    int place = atomicAdd(&lengths[tile], 1);
    if (pieces) members[pieces[tile].start + place] = sample;
  }
}

/// The lists may lie in any order, so this needs no scan.
__global__ void reserve_lists(int tiles, int* lengths, int2* totals, Piece* pieces) {
  int tile = thread_index();
  if (tile >= tiles) return;
  int length = lengths[tile], start = atomicAdd(&totals->x, length);
  lengths[tile] = 0;
  pieces[tile] = {tile, start, min(length, kLongestPiece)};
  if (length <= kLongestPiece) return;
  Piece* further = pieces + tiles + atomicAdd(&totals->y, (length - 1) / kLongestPiece);
  for (int done = kLongestPiece; done < length; done += kLongestPiece) {
    *further++ = {tile, start + done, min(length - done, kLongestPiece)};
  }
}

/// From a sample to the first cell of a tile, the shorter way round.
__device__ float distance_to_tile(double center, int tile, int cells) {
  double distance = tile * kTile - center;
  return float(distance - cells * rint(distance * (1.0f / cells)));
}

/// What a block needs to know to spread.
struct Spreading {
  GridMap map;
  double3 turns;  ///< Of the phase, from one cell to the next.
  Trajectory trajectory;
  const int* members;
  const Complex* samples;
  Slab slab;
};

/// The samples that a block is summing, as their windows along each axis of its tile.
struct Stage {
  // The odd pitch keeps the staging threads in different banks.
  float x_weights[kStaged][kTile + 1], y_weights[kStaged][kTile + 1];
  /// The sample's values in two planes.
  float4 value_pairs[kTile / 2][kStaged];
};

__device__ void stage_sample(const Spreading& job, int3 tile, int first_plane, int sample,
                             Stage& stage, int slot) {
  const GridMap& map = job.map;
  Frequency k = job.trajectory.points[sample];
  float x = distance_to_tile(k.x * map.cells_per_cycle.x, tile.x, map.grid.x);
  float y = distance_to_tile(k.y * map.cells_per_cycle.y, tile.y, map.grid.y);
  float z = distance_to_tile(k.z * map.cells_per_cycle.z, tile.z, map.grid.z);
#pragma unroll 1
  for (int i = 0; i < kTile; ++i) {
    stage.x_weights[slot][i] = map.window(x + i);
    stage.y_weights[slot][i] = map.window(y + i);
  }
  Complex own = job.samples[sample];
  auto value_in = [&](int plane) {
    if (map.grid.is_3d()) return map.window(z + plane) * own;
    int image = first_plane + plane;
    if (image >= job.slab.planes) return Complex{};
    return job.samples[size_t(image) * job.trajectory.count + sample];
  };
#pragma unroll
  for (int pair = 0; pair < kTile / 2; ++pair) {
    Complex even = value_in(2 * pair), odd = value_in(2 * pair + 1);
    stage.value_pairs[pair][slot] = {even.re, even.im, odd.re, odd.im};
  }
}

/// A block of 8 (ky) x 8 (kx) threads sums a piece; each thread has a cell in each of 8 planes,
/// from `first_plane` of the slab. It hands them to `write(cell, value)`.
template <class Write>
__device__ void spread_piece(const Spreading& job, Piece piece, int3 tile, int first_plane,
                             Write write) {
  __shared__ Stage stage;
  int thread = threadIdx.y * kTile + threadIdx.x;
  Complex sums[kTile] = {};
  for (int done = 0; done < piece.length; done += kStaged) {
    int staged = min(kStaged, piece.length - done);
    if (thread < staged) {
      stage_sample(job, tile, first_plane, job.members[piece.start + done + thread], stage, thread);
    }
    __syncthreads();
    for (int s = 0; s < staged; ++s) {
      float weight = stage.x_weights[s][threadIdx.y] * stage.y_weights[s][threadIdx.x];
#pragma unroll
      for (int pair = 0; pair < kTile / 2; ++pair) {
        float4 values = stage.value_pairs[pair][s];
        sums[2 * pair] = sums[2 * pair] + weight * Complex{values.x, values.y};
        sums[2 * pair + 1] = sums[2 * pair + 1] + weight * Complex{values.z, values.w};
      }
    }
    __syncthreads();
  }

  Extent grid = job.map.grid;
  int kx = tile.x * kTile + threadIdx.y, first_ky = tile.y * kTile, ky = first_ky + threadIdx.x;
  Complex shift = phasor(kx * job.turns.x + ky * job.turns.y + tile.z * kTile * job.turns.z);
  Complex next_plane = phasor(job.turns.z);
  size_t plane_cells = size_t(grid.x) * grid.y;
  Complex* cell = job.slab.cells + first_plane * plane_cells +
                  (spectrum_index(first_ky, kx, grid.x) + int(threadIdx.x));
#pragma unroll
  for (int plane = 0; plane < kTile; ++plane) {
    if (first_plane + plane < job.slab.planes)
      write(cell[plane * plane_cells], sums[plane] * shift);
    shift = shift * next_plane;
  }
}

__global__ void __launch_bounds__(kStaged) write_first_pieces(Spreading job, const Piece* pieces) {
  Extent tiles = tiles_of(job.map.grid);
  int first_plane = blockIdx.z * kTile;
  int3 tile{int(blockIdx.x), int(blockIdx.y),
            job.map.grid.is_3d() ? (job.slab.first_plane + first_plane) / kTile : 0};
  spread_piece(job, pieces[(tile.z * tiles.y + tile.y) * tiles.x + tile.x], tile, first_plane,
               [](Complex& cell, Complex value) { cell = value; });
}

/// In 2-D, blockIdx.y counts the groups of 8 images.
__global__ void __launch_bounds__(kStaged) add_further_pieces(Spreading job, const Piece* pieces) {
  Extent tiles = tiles_of(job.map.grid);
  Piece piece = pieces[blockIdx.x];
  int3 tile{piece.tile % tiles.x, piece.tile / tiles.x % tiles.y, piece.tile / tiles.x / tiles.y};
  int first_plane = (tile.z + blockIdx.y) * kTile - job.slab.first_plane;
  if (first_plane < 0 || first_plane >= job.slab.planes) return;
  spread_piece(job, piece, tile, first_plane, [](Complex& cell, Complex value) {
    atomicAdd(&cell.re, value.re);
    atomicAdd(&cell.im, value.im);
  });
}

}  // namespace

double Window::transform(double frequency) const {
  // The midpoint rule converges fast, as the window has all but vanished at its ends.
  constexpr int kSteps = 64;
  double step = 0.5 * width / kSteps, sum = 0;
  for (int i = 0; i < kSteps; ++i) {
    double distance = (i + 0.5) * step;
    sum += (*this)(distance)*cos(2 * std::numbers::pi * frequency * distance);
  }
  return 2 * sum * step;
}

Spreader::Spreader(const GridMap& map, int3 origin, int most_samples)
    : map_(map),
      turns_{-double(origin.x) / map.grid.x, -double(origin.y) / map.grid.y,
             -double(origin.z) / map.grid.z},
      lengths_(tiles_of(map.grid).count()),
      members_(most_members(map.grid, most_samples)),
      pieces_(lengths_.size() + most_further_pieces(map.grid, most_samples)),
      totals_(1) {}

size_t Spreader::bytes_needed(Extent size, int most_samples) {
  Extent grid = PaddedFft::grid_for(size);
  size_t tiles = tiles_of(grid).count();
  return (tiles + most_members(grid, most_samples)) * sizeof(int) +
         (tiles + most_further_pieces(grid, most_samples)) * sizeof(Piece);
}

void Spreader::set_trajectory(Trajectory trajectory) {
  trajectory_ = trajectory;
  lengths_.zero();
  totals_.zero();
  unsigned blocks = blocks_for(trajectory.count);
  list_samples<<<blocks, kBlock>>>(map_, trajectory, nullptr, lengths_.data(), nullptr);
  reserve_lists<<<blocks_for(lengths_.size()), kBlock>>>(lengths_.size(), lengths_.data(),
                                                         totals_.data(), pieces_.data());
  list_samples<<<blocks, kBlock>>>(map_, trajectory, pieces_.data(), lengths_.data(),
                                   members_.data());
  check_launch();
  further_pieces_ = totals_.download()[0].y;
}

void Spreader::spread(const Complex* samples, const Slab& slab) const {
  Spreading job{map_, turns_, trajectory_, members_.data(), samples, slab};
  Extent tiles = tiles_of(map_.grid);
  unsigned groups = divide_up(slab.planes, kTile);
  dim3 block(kTile, kTile);
  write_first_pieces<<<dim3(tiles.x, tiles.y, groups), block>>>(job, pieces_.data());
  if (further_pieces_ > 0) {
    add_further_pieces<<<dim3(further_pieces_, map_.grid.is_3d() ? 1 : groups), block>>>(
        job, pieces_.data() + tiles.count());
  }
  check_launch();
}

}  // namespace mri
