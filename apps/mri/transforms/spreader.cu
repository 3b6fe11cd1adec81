#include "mri/transforms/spreader.h"

#include <numbers>

#include "mri/kernels.cuh"

namespace mri {
namespace {

constexpr int kTile = 8;
static_assert(kTile == kSlabStep && kTile >= Window::kWidest && kRowGroup % kTile == 0);

/// A block stages this many samples at a time: one for each thread.
constexpr int kStaged = kTile * kTile;

__host__ __device__ Extent tiles_of(Extent grid) {
  return {grid.x / kTile, grid.y / kTile, (grid.z + kTile - 1) / kTile};
}

/// A window is no wider than a tile, so it reaches at most two along each axis.
int most_tiles_reached(Extent grid) { return grid.is_3d() ? 8 : 4; }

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

/// Counts each tile's samples. Once `starts` is known, it also lists them.
__global__ void list_samples(GridMap map, Trajectory trajectory, const int* starts, int* lengths,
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
    if (starts) members[starts[tile] + place] = sample;
  }
}

/// The lists may lie in any order, so this needs no scan.
__global__ void reserve_lists(int tiles, int* lengths, int* total, int* starts) {
  int tile = thread_index();
  if (tile >= tiles) return;
  starts[tile] = atomicAdd(total, lengths[tile]);
  lengths[tile] = 0;
}

/// From a sample to the first cell of a tile, the shorter way round.
__device__ float distance_to_tile(double center, int tile, int cells) {
  double distance = tile * kTile - center;
  return float(distance - cells * rint(distance * (1.0f / cells)));
}

/// A block of 8 (ky) x 8 (kx) threads sums one tile; each thread has a cell in each of 8 planes.
__global__ void __launch_bounds__(kStaged)
    spread_tiles(GridMap map, int3 origin, Trajectory trajectory, const int* __restrict__ starts,
                 const int* __restrict__ lengths, const int* __restrict__ members,
                 const Complex* __restrict__ samples, Slab slab) {
  // The odd pitches keep the staging threads, and then the summing ones, in different banks.
  __shared__ float x_weights[kStaged][kTile + 1], y_weights[kStaged][kTile + 1];
  __shared__ float4 value_pairs[kTile / 2][kStaged];

  Extent grid = map.grid, tiles = tiles_of(grid);
  int first_plane = blockIdx.z * kTile;
  int tile_z = grid.is_3d() ? (slab.first_plane + first_plane) / kTile : 0;
  int tile = (tile_z * tiles.y + blockIdx.y) * tiles.x + blockIdx.x;
  int start = starts[tile], length = lengths[tile];
  int thread = threadIdx.y * kTile + threadIdx.x;

  Complex sums[kTile] = {};
  for (int done = 0; done < length; done += kStaged) {
    int staged = min(kStaged, length - done);
    if (thread < staged) {
      int sample = members[start + done + thread];
      Frequency k = trajectory.points[sample];
      float x = distance_to_tile(k.x * map.cells_per_cycle.x, blockIdx.x, grid.x);
      float y = distance_to_tile(k.y * map.cells_per_cycle.y, blockIdx.y, grid.y);
      float z = distance_to_tile(k.z * map.cells_per_cycle.z, tile_z, grid.z);
      auto value_in = [&](int plane) {
        if (grid.is_3d()) return map.window(z + plane) * samples[sample];
        size_t image = first_plane + plane;
        return image < slab.planes ? samples[image * trajectory.count + sample] : Complex{};
      };
#pragma unroll 1
      for (int i = 0; i < kTile; ++i) {
        x_weights[thread][i] = map.window(x + i);
        y_weights[thread][i] = map.window(y + i);
      }
#pragma unroll
      for (int pair = 0; pair < kTile / 2; ++pair) {
        Complex even = value_in(2 * pair), odd = value_in(2 * pair + 1);
        value_pairs[pair][thread] = {even.re, even.im, odd.re, odd.im};
      }
    }
    __syncthreads();
    for (int s = 0; s < staged; ++s) {
      float weight = x_weights[s][threadIdx.y] * y_weights[s][threadIdx.x];
#pragma unroll
      for (int pair = 0; pair < kTile / 2; ++pair) {
        float4 values = value_pairs[pair][s];
        sums[2 * pair] = sums[2 * pair] + weight * Complex{values.x, values.y};
        sums[2 * pair + 1] = sums[2 * pair + 1] + weight * Complex{values.z, values.w};
      }
    }
    __syncthreads();
  }

  int first_ky = blockIdx.y * kTile, ky = first_ky + threadIdx.x;
  int kx = blockIdx.x * kTile + threadIdx.y;
  double3 turns{-double(origin.x) / grid.x, -double(origin.y) / grid.y, -double(origin.z) / grid.z};
  Complex shift = phasor(kx * turns.x + ky * turns.y + tile_z * kTile * turns.z);
  Complex next_plane = phasor(turns.z);
  size_t plane_cells = size_t(grid.x) * grid.y;
  Complex* cell = slab.cells + first_plane * plane_cells +
                  (spectrum_index(first_ky, kx, grid.x) + int(threadIdx.x));
#pragma unroll
  for (int plane = 0; plane < kTile; ++plane) {
    if (first_plane + plane < slab.planes) cell[plane * plane_cells] = sums[plane] * shift;
    shift = shift * next_plane;
  }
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

GridMap::GridMap(Extent size, Window window)
    : grid(PaddedFft::grid_for(size)),
      window(window),
      cells_per_cycle{double(grid.x) / size.x, double(grid.y) / size.y, double(grid.z) / size.z} {}

Spreader::Spreader(const GridMap& map, int3 origin, int most_samples)
    : map_(map),
      origin_(origin),
      starts_(tiles_of(map.grid).count()),
      lengths_(starts_.size()),
      members_(size_t(most_samples) * most_tiles_reached(map.grid)),
      total_(1) {}

size_t Spreader::bytes_needed(Extent size, int most_samples) {
  Extent grid = PaddedFft::grid_for(size);
  return (2 * tiles_of(grid).count() + size_t(most_samples) * most_tiles_reached(grid)) *
         sizeof(int);
}

void Spreader::set_trajectory(Trajectory trajectory) {
  trajectory_ = trajectory;
  lengths_.zero();
  total_.zero();
  unsigned blocks = blocks_for(trajectory.count);
  list_samples<<<blocks, kBlock>>>(map_, trajectory, nullptr, lengths_.data(), nullptr);
  reserve_lists<<<blocks_for(starts_.size()), kBlock>>>(starts_.size(), lengths_.data(),
                                                        total_.data(), starts_.data());
  list_samples<<<blocks, kBlock>>>(map_, trajectory, starts_.data(), lengths_.data(),
                                   members_.data());
  check_launch();
}

void Spreader::spread(const Complex* samples, const Slab& slab) const {
  Extent tiles = tiles_of(map_.grid);
  spread_tiles<<<dim3(tiles.x, tiles.y, blocks_for(slab.planes, kTile)), dim3(kTile, kTile)>>>(
      map_, origin_, trajectory_, starts_.data(), lengths_.data(), members_.data(), samples, slab);
  check_launch();
}

}  // namespace mri
