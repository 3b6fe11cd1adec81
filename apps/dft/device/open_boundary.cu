#include <algorithm>

#include "dft/device/launch.cuh"
#include "dft/device/open_boundary.h"

namespace dft {
namespace {

constexpr int kCellSide = 8;
constexpr int kTileWidth = 16, kTileHeight = 8;

/// What is known of each cell, in units of the spacing. The quadrupole has no trace.
enum Moment { kX, kY, kZ, kCharge, kPx, kPy, kPz, kQxx, kQyy, kQzz, kQxy, kQyz, kQzx, kMoments };

/// Wall 2 * axis is at index 0 of that axis, and wall 2 * axis + 1 is opposite. Within a wall, `u`
/// runs along the faster of the other two axes and `v` along the slower.
struct Wall {
  __host__ __device__ Wall(int3 points, int index)
      : axis(index / 2),
        u_points(axis == 0 ? points.y : points.x),
        v_points(axis == 2 ? points.y : points.z),
        depth(index % 2 *
              (axis == 0   ? points.x
               : axis == 1 ? points.y
                           : points.z)) {}

  __device__ int3 point(int u, int v, int along_axis) const {
    return {axis == 0 ? along_axis : u,
            axis == 0   ? u
            : axis == 1 ? along_axis
                        : v,
            axis == 2 ? along_axis : v};
  }

  int axis, u_points, v_points, depth;
};

/// Each wall is stored as a square that would hold the largest.
int wall_side(const Grid& grid) {
  return *std::max_element(&grid.points[0], &grid.points[2] + 1) + 1;
}
/// Cubic interpolation needs one node before a wall's first point, and two after its last.
__host__ __device__ int node_side(int wall_points) { return wall_points / kCellSide + 4; }

dim3 cells_of(const Grid& grid) {
  int3 points = points_of(grid);
  return dim3(divide_up(points.x, kCellSide), divide_up(points.y, kCellSide),
              divide_up(points.z, kCellSide));
}

int cell_count(const Grid& grid) {
  dim3 cells = cells_of(grid);
  return cells.x * cells.y * cells.z;
}

__global__ void measure_cells(float* multipoles, const float* charge, int3 points) {
  int3 first = make_int3(blockIdx.x * kCellSide, blockIdx.y * kCellSide, blockIdx.z * kCellSide);
  auto middle = [](int start, int limit) {
    return 0.5f * (start + min(start + kCellSide, limit) - 1);
  };
  float3 center = {middle(first.x, points.x), middle(first.y, points.y), middle(first.z, points.z)};
  float sums[kMoments] = {};
  if (threadIdx.x == 0) sums[kX] = center.x, sums[kY] = center.y, sums[kZ] = center.z;
  constexpr int kRowsPerWarp = kWarpSize / kCellSide;
#pragma unroll 4
  for (int row = 0; row < kCellSide * kCellSide; row += kRowsPerWarp) {
    int i = first.x + threadIdx.x % kCellSide;
    int j = first.y + row % kCellSide + threadIdx.x / kCellSide, k = first.z + row / kCellSide;
    bool inside = i < points.x && j < points.y && k < points.z;
    float q = inside ? charge[(k * points.y + j) * points.x + i] : 0;
    float x = i - center.x, y = j - center.y, z = k - center.z;
    float trace = 0.5f * (x * x + y * y + z * z);
    sums[kCharge] += q;
    sums[kPx] += q * x, sums[kPy] += q * y, sums[kPz] += q * z;
    sums[kQxx] += q * (1.5f * x * x - trace), sums[kQxy] += 3 * q * x * y;
    sums[kQyy] += q * (1.5f * y * y - trace), sums[kQyz] += 3 * q * y * z;
    sums[kQzz] += q * (1.5f * z * z - trace), sums[kQzx] += 3 * q * z * x;
  }
  int cell = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  store_partial_sums(sums, multipoles, cell, gridDim.x * gridDim.y * gridDim.z);
}

/// A warp for each node.
__global__ void sum_at_nodes(float* nodes, const float* multipoles, int cells, int3 points,
                             float scale) {
  Wall wall(points, blockIdx.z);
  int u = blockIdx.x, v = blockIdx.y;
  if (u >= node_side(wall.u_points) || v >= node_side(wall.v_points)) return;
  int3 node = wall.point((u - 1) * kCellSide, (v - 1) * kCellSide, wall.depth);
  float sum = 0;
  for (int cell = threadIdx.x; cell < cells; cell += kWarpSize) {
    auto of = [&](Moment moment) { return multipoles[moment * cells + cell]; };
    float x = node.x - of(kX), y = node.y - of(kY), z = node.z - of(kZ);
    float inverse = rsqrtf(x * x + y * y + z * z), square = inverse * inverse;
    float dipole = of(kPx) * x + of(kPy) * y + of(kPz) * z;
    float quadrupole = x * (of(kQxx) * x + of(kQxy) * y) + y * (of(kQyy) * y + of(kQyz) * z) +
                       z * (of(kQzz) * z + of(kQzx) * x);
    sum += inverse * (of(kCharge) + square * (dipole + square * quadrupole));
  }
  sum = warp_sum(sum);
  if (threadIdx.x == 0) nodes[(blockIdx.z * gridDim.y + v) * gridDim.x + u] = scale * sum;
}

/// The Lagrange weight of node `tap`, for a point that is `t` of the way from node 1 to node 2.
__device__ float cubic_weight(int tap, float t) {
  float weight = 1;
#pragma unroll
  for (int other = 0; other < 4; ++other) {
    if (other != tap) weight *= (t + 1 - other) * (1.0f / (tap - other));
  }
  return weight;
}

/// A point on two or three walls counts for the wall of the lowest axis, and is zero on the others.
__global__ void interpolate_walls(float* walls, const float* nodes, int3 points, int side) {
  Wall wall(points, blockIdx.z);
  int u = blockIdx.x * kTileWidth + threadIdx.x, v = blockIdx.y * kTileHeight + threadIdx.y;
  if (u > wall.u_points || v > wall.v_points) return;
  int pitch = node_side(side - 1);
  const float* near = nodes + (blockIdx.z * pitch + v / kCellSide) * pitch + u / kCellSide;
  float value = 0;
#pragma unroll
  for (int tap = 0; tap < 16; ++tap) {
    value += cubic_weight(tap % 4, float(u % kCellSide) / kCellSide) *
             cubic_weight(tap / 4, float(v % kCellSide) / kCellSide) *
             near[tap / 4 * pitch + tap % 4];
  }
  bool taken = (wall.axis >= 1 && (u == 0 || u == wall.u_points)) ||
               (wall.axis == 2 && (v == 0 || v == wall.v_points));
  walls[(blockIdx.z * side + v) * side + u] = taken ? 0 : value;
}

__global__ void move_to_source(float* source, CompactStencil stencil, const float* walls,
                               int3 points, int side, int axis) {
  int index = 2 * axis + blockIdx.z;
  Wall wall(points, index);
  int u = blockIdx.x * kTileWidth + threadIdx.x + 1, v = blockIdx.y * kTileHeight + threadIdx.y + 1;
  if (u >= wall.u_points || v >= wall.v_points) return;
  const float* p = walls + (index * side + v) * side + u;
  int3 inner = wall.point(u, v, wall.depth ? wall.depth - 1 : 1);
  source[(inner.z * points.y + inner.y) * points.x + inner.x] -=
      stencil.face * p[0] + stencil.edge * (p[-1] + p[1] + p[-side] + p[side]) +
      stencil.corner * (p[-side - 1] + p[-side + 1] + p[side - 1] + p[side + 1]);
}

}  // namespace

OpenBoundary::OpenBoundary(const Grid& grid)
    : grid_(grid), multipoles_(kMoments * cell_count(grid)) {
  int side = wall_side(grid), nodes = node_side(side - 1);
  nodes_ = app::DeviceArray<float>(6 * nodes * nodes);
  walls_ = app::DeviceArray<float>(6 * side * side);
}

void OpenBoundary::add_wall_terms(float* source, const CompactStencil& stencil,
                                  const float* charge) {
  int3 points = points_of(grid_);
  int side = wall_side(grid_), nodes = node_side(side - 1);
  launch(measure_cells, cells_of(grid_), kWarpSize, multipoles_.data(), charge, points);
  launch(sum_at_nodes, dim3(nodes, nodes, 6), kWarpSize, nodes_.data(), multipoles_.data(),
         cell_count(grid_), points, grid_.spacing * grid_.spacing);
  dim3 tile(kTileWidth, kTileHeight);
  auto tiles = [&](int walls) {
    return dim3(divide_up(side, kTileWidth), divide_up(side, kTileHeight), walls);
  };
  launch(interpolate_walls, tiles(6), tile, walls_.data(), nodes_.data(), points, side);
  // One axis at a time, since a point near an edge of the box has terms from two walls.
  for (int axis = 0; axis < 3; ++axis) {
    launch(move_to_source, tiles(2), tile, source, stencil, walls_.data(), points, side, axis);
  }
}

}  // namespace dft
