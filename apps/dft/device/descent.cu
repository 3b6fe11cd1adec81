#include "dft/device/descent.h"
#include "dft/device/launch.cuh"

namespace dft {
namespace {

__global__ void multiply_twice(float* partials, FieldSpan shared, FieldSpan first,
                               FieldSpan second) {
  int field = blockIdx.y;
  float sums[2] = {};
#pragma unroll 4
  for (int offset = 0; offset < kChunkSize; offset += kWarpSize) {
    int i = blockIdx.x * kChunkSize + offset + threadIdx.x;
    sums[0] += shared[field][i] * first[field][i];
    sums[1] += shared[field][i] * second[field][i];
  }
  store_partial_sums(sums, partials, field * gridDim.x + blockIdx.x, gridDim.x * gridDim.y);
}

__global__ void blend(FieldSpan end, FieldSpan start, float share, int size) {
  int i = thread_index(), field = blockIdx.y;
  if (i < size) end[field][i] = start[field][i] + share * (end[field][i] - start[field][i]);
}

__global__ void advance(FieldSpan position, FieldSpan direction, FieldSpan gradient, Turn turn,
                        int size) {
  int i = thread_index(), field = blockIdx.y;
  if (i >= size) return;
  float old = direction[field][i], turned = turn.memory * old - gradient[field][i];
  direction[field][i] = turned;
  position[field][i] += turn.adjustment * old + turn.step * turned;
}

dim3 flat_blocks(const Grid& grid, FieldSpan fields) {
  return dim3(divide_up(grid.size(), kFlatBlock), fields.count);
}

}  // namespace

std::array<double, 2> dot_products(const Grid& grid, Sums& sums, FieldSpan shared, FieldSpan first,
                                   FieldSpan second) {
  int chunks = divide_up(grid.size(), kChunkSize);
  launch(multiply_twice, dim3(chunks, shared.count), kWarpSize,
         sums.begin(2, chunks * shared.count), shared, first, second);
  std::vector<double> products = sums.collect();
  return {products[0], products[1]};
}

void interpolate_along_line(const Grid& grid, FieldSpan end, FieldSpan start, float share) {
  launch(blend, flat_blocks(grid, end), kFlatBlock, end, start, share, grid.size());
}

void turn_and_advance(const Grid& grid, FieldSpan position, FieldSpan direction, FieldSpan gradient,
                      Turn turn) {
  launch(advance, flat_blocks(grid, position), kFlatBlock, position, direction, gradient, turn,
         grid.size());
}

}  // namespace dft
