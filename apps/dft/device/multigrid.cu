#include "dft/device/launch.cuh"
#include "dft/device/multigrid.h"

namespace dft {
namespace {

constexpr int kMostDirectPoints = 1500;

// Transfers take a thread for each coarse point, in tiles of a plane.
constexpr int kTileWidth = 16, kTileHeight = 8;

/// A thread's place in a transfer.
struct Transfer {
  __device__ explicit Transfer(int3 coarse_points)
      : x(blockIdx.x * kTileWidth + threadIdx.x),
        y(blockIdx.y * kTileHeight + threadIdx.y),
        z(blockIdx.z % coarse_points.z),
        field(blockIdx.z / coarse_points.z),
        row(coarse_points.x),
        plane(coarse_points.x * coarse_points.y),
        inside(x < coarse_points.x && y < coarse_points.y) {}

  __device__ int coarse() const { return z * plane + y * row + x; }
  /// The fine point on top of the coarse one, moved by `dy` and `dz`. Its x is even.
  __device__ int fine(int dy, int dz) const {
    return (2 * z + dz) * 4 * plane + (2 * y + dy) * 2 * row + 2 * x;
  }

  int x, y, z, field, row, plane;
  bool inside;
};

template <class... Parameters, class... Arguments>
void launch_transfer(void (*kernel)(int3, Parameters...), const Grid& coarse, int fields,
                     const Arguments&... values) {
  int3 points = points_of(coarse);
  dim3 blocks(divide_up(points.x, kTileWidth), divide_up(points.y, kTileHeight), points.z * fields);
  launch(kernel, blocks, dim3(kTileWidth, kTileHeight), points, values...);
}

__device__ float2& pair_at(float* even) { return *reinterpret_cast<float2*>(even); }

__global__ void mark_interior(int3 points, uint8_t* interior) {
  Transfer at(points);
  if (at.inside) interior[at.coarse()] = at.x > 0 && at.y > 0 && at.z > 0;
}

/// out = of_u u + of_f f + of_product A u.
struct SweepWeights {
  float of_u, of_f, of_product;
};

template <bool kHasDiagonals>
__global__ void sweep(FieldSpan out, CompactStencil stencil, FieldSpan u, FieldSpan f,
                      SweepWeights weights, const uint8_t* interior, int3 points) {
  int i = thread_index(), row = points.x, plane = points.x * points.y;
  if (i >= plane * points.z) return;
  const float* here = u[blockIdx.y] + i;
  auto sides = [&](const float* p) { return (p[-1] + p[1]) + (p[-row] + p[row]); };
  auto diagonals = [&](const float* p) {
    return (p[-row - 1] + p[-row + 1]) + (p[row - 1] + p[row + 1]);
  };
  float product = (stencil.center + stencil.shift(blockIdx.y)) * here[0] +
                  stencil.face * (sides(here) + (here[-plane] + here[plane]));
  if constexpr (kHasDiagonals) {
    product += stencil.edge * (diagonals(here) + sides(here - plane) + sides(here + plane)) +
               stencil.corner * (diagonals(here - plane) + diagonals(here + plane));
  }
  float change = weights.of_f * f[blockIdx.y][i] + weights.of_product * product;
  out[blockIdx.y][i] = (weights.of_u * here[0] + change) * interior[i];
}

void launch_sweep(const Level& level, FieldSpan out, const CompactStencil& stencil, FieldSpan u,
                  FieldSpan f, SweepWeights weights) {
  dim3 blocks(divide_up(level.grid().size(), kFlatBlock), f.count);
  launch(stencil.edge != 0 ? sweep<true> : sweep<false>, blocks, kFlatBlock, out, stencil, u, f,
         weights, level.interior(), points_of(level.grid()));
}

__global__ void restrict_by_weighting(int3 points, FieldSpan out, FieldSpan fine, float gain) {
  Transfer at(points);
  if (!at.inside) return;
  float sum = 0;
#pragma unroll
  for (int dz = -1; dz <= 1; ++dz) {
#pragma unroll
    for (int dy = -1; dy <= 1; ++dy) {
      float* center = fine[at.field] + at.fine(dy, dz);
      float2 pair = pair_at(center);
      sum += (dy ? 0.5f : 1) * (dz ? 0.5f : 1) * (pair.x + 0.5f * (center[-1] + pair.y));
    }
  }
  out[at.field][at.coarse()] = at.x > 0 && at.y > 0 && at.z > 0 ? 0.5f * gain * sum : 0;
}

__global__ void restrict_by_injection(int3 points, FieldSpan out, FieldSpan fine) {
  Transfer at(points);
  if (at.inside) out[at.field][at.coarse()] = fine[at.field][at.fine(0, 0)];
}

__global__ void add_correction(int3 points, FieldSpan fine, float scale, FieldSpan base,
                               FieldSpan coarse, FieldSpan start) {
  Transfer at(points);
  if (!at.inside) return;
  float2 rows[2][2];  // [z][y], interpolated along x.
#pragma unroll
  for (int corner = 0; corner < 4; ++corner) {
    int i = at.coarse() + corner / 2 * at.plane + corner % 2 * at.row;
    float left = coarse[at.field][i], right = coarse[at.field][i + 1];
    if (start.count > 0) {
      left -= start[at.field][i];
      right -= start[at.field][i + 1];
    }
    rows[corner / 2][corner % 2] = {left, 0.5f * (left + right)};
  }
#pragma unroll
  for (int corner = 0; corner < 4; ++corner) {
    int dz = corner / 2, dy = corner % 2;
    float2 a = rows[0][0], b = rows[0][dy], c = rows[dz][0], d = rows[dz][dy];
    float2 old = pair_at(base[at.field] + at.fine(dy, dz));
    pair_at(fine[at.field] + at.fine(dy, dz)) = {
        scale * old.x + 0.25f * ((a.x + b.x) + (c.x + d.x)),
        scale * old.y + 0.25f * ((a.y + b.y) + (c.y + d.y))};
  }
}

/// The weight of the point at `offset`, from -2 to 3, in the value halfway between 0 and 1.
__device__ float midpoint_weight(int offset) {
  int rank = offset > 0 ? offset - 1 : -offset;
  return (rank == 0 ? 150 : rank == 1 ? -25 : 3) / 256.0f;
}

__global__ void interpolate_quintic(int3 points, FieldSpan fine, FieldSpan coarse) {
  Transfer at(points);
  if (!at.inside) return;
  float2 sums[4] = {};
#pragma unroll 1
  for (int tap = 0; tap < 36; ++tap) {
    int dz = tap / 6 - 2, dy = tap % 6 - 2;
    const float* line = coarse[at.field] + at.coarse() + dz * at.plane + dy * at.row;
    float halfway = 0;
#pragma unroll
    for (int dx = -2; dx <= 3; ++dx) halfway += midpoint_weight(dx) * line[dx];
#pragma unroll
    for (int corner = 0; corner < 4; ++corner) {
      float weight = (corner / 2 ? midpoint_weight(dz) : dz == 0) *
                     (corner % 2 ? midpoint_weight(dy) : dy == 0);
      sums[corner].x += weight * line[0];
      sums[corner].y += weight * halfway;
    }
  }
#pragma unroll
  for (int corner = 0; corner < 4; ++corner) {
    pair_at(fine[at.field] + at.fine(corner % 2, corner / 2)) = sums[corner];
  }
}

}  // namespace

Level::Level(const Grid& grid) : grid_(grid), interior_(grid.size()) {
  launch_transfer(mark_interior, grid, 1, interior_.data());
}

void Level::relax(FieldSpan out, const CompactStencil& stencil, FieldSpan u, FieldSpan f,
                  float weight) const {
  launch_sweep(*this, out, stencil, u, f, {1, weight, -weight});
}

void Level::residual(FieldSpan out, const CompactStencil& stencil, FieldSpan u, FieldSpan f,
                     float scale) const {
  launch_sweep(*this, out, stencil, u, f, {0, 1, -scale});
}

void Level::restrict_source(FieldSpan out, FieldSpan fine, float gain) const {
  launch_transfer(restrict_by_weighting, grid_, out.count, out, fine, gain);
}

void Level::inject(FieldSpan out, FieldSpan fine) const {
  launch_transfer(restrict_by_injection, grid_, out.count, out, fine);
}

void Level::correct(FieldSpan fine, float scale, FieldSpan base, FieldSpan coarse,
                    FieldSpan start) const {
  launch_transfer(add_correction, grid_, coarse.count, fine, scale, base, coarse, start);
}

void Level::interpolate(FieldSpan fine, FieldSpan coarse) const {
  launch_transfer(interpolate_quintic, grid_, fine.count, fine, coarse);
}

Hierarchy make_hierarchy(const Grid& finest) {
  Hierarchy levels;
  levels.emplace_back(finest);
  for (Grid grid = finest; grid.can_coarsen() && grid.size() > kMostDirectPoints;) {
    grid = grid.coarsened();
    levels.emplace_back(grid);
  }
  return levels;
}

}  // namespace dft
