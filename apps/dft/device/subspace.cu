#include "dft/device/launch.cuh"
#include "dft/device/subspace.h"

namespace dft {
namespace {

constexpr int kTile = 4;
constexpr int kSumsPerTile = 2 * kTile * kTile;

/// A warp takes a tile of both matrices over a chunk of the grid. Neighboring blocks share the
/// chunk, so each field comes from memory once.
__global__ void multiply_fields(float* partials, Basis basis, FieldSpan images, int tiles) {
  int column_tiles = divide_up(images.count, kTile);
  int tile = blockIdx.x % tiles, chunk = blockIdx.x / tiles, chunks = gridDim.x / tiles;
  int first_row = tile / column_tiles * kTile, first_column = tile % column_tiles * kTile;
  float sums[kSumsPerTile] = {};
  bool below_diagonal = first_row >= basis.head.count + first_column + kTile;
  if (!below_diagonal) {
    const float *rows[kTile], *columns[kTile], *column_images[kTile];
#pragma unroll
    for (int k = 0; k < kTile; ++k) {
      int column = min(first_column + k, images.count - 1);
      rows[k] = basis[min(first_row + k, basis.count() - 1)];
      columns[k] = basis.tail[column];
      column_images[k] = images[column];
    }
#pragma unroll 2
    for (int offset = 0; offset < kChunkSize; offset += kWarpSize) {
      int i = chunk * kChunkSize + offset + threadIdx.x;
#pragma unroll
      for (int k = 0; k < kTile * kTile; ++k) {
        sums[2 * k] += rows[k / kTile][i] * columns[k % kTile][i];
        sums[2 * k + 1] += rows[k / kTile][i] * column_images[k % kTile][i];
      }
    }
  }
  store_partial_sums(sums, partials + size_t(tile) * kSumsPerTile * chunks, chunk, chunks);
}

/// The rows of `weights` are padded to whole tiles.
__global__ void combine_fields(FieldSpan out, Basis basis, const float* weights, FieldSpan base,
                               int size) {
  int i = thread_index(), pitch = divide_up(out.count, kTile) * kTile;
  if (i >= size) return;
  for (int first = 0; first < out.count; first += kTile) {
    float sums[kTile] = {};
    const float* row = weights + first;
    auto add = [&](FieldSpan fields) {
      const float* field = fields.data;
#pragma unroll 4
      for (int k = 0; k < fields.count; ++k, field += fields.stride, row += pitch) {
#pragma unroll
        for (int j = 0; j < kTile; ++j) sums[j] += row[j] * field[i];
      }
    };
    add(basis.head);
    add(basis.tail);
#pragma unroll
    for (int j = 0; j < kTile; ++j) {
      if (first + j >= out.count) break;
      out[first + j][i] = base.count > 0 ? base[first + j][i] + sums[j] : sums[j];
    }
  }
}

}  // namespace

SubspaceMatrices SubspaceAlgebra::extend(const SubspaceMatrices& of_head, Basis basis,
                                         FieldSpan images) {
  int size = basis.count(), chunks = divide_up(grid_size_, kChunkSize);
  int column_tiles = divide_up(images.count, kTile), tiles = divide_up(size, kTile) * column_tiles;
  launch(multiply_fields, tiles * chunks, kWarpSize, sums_.begin(tiles * kSumsPerTile, chunks),
         basis, images, tiles);
  std::vector<double> sums = sums_.collect();

  SubspaceMatrices result{of_head.overlaps.resized(size, size),
                          of_head.elements.resized(size, size)};
  for (int column = 0; column < images.count; ++column) {
    for (int i = 0, j = basis.head.count + column; i <= j; ++i) {
      int tile = i / kTile * column_tiles + column / kTile;
      const double* pair = &sums[tile * kSumsPerTile + 2 * (i % kTile * kTile + column % kTile)];
      result.overlaps(i, j) = result.overlaps(j, i) = pair[0];
      result.elements(i, j) = result.elements(j, i) = pair[1];
    }
  }
  return result;
}

void SubspaceAlgebra::combine(FieldSpan out, Basis basis, const Matrix& weights, FieldSpan base) {
  Matrix padded = weights.resized(basis.count(), divide_up(out.count, kTile) * kTile);
  launch(combine_fields, divide_up(grid_size_, kFlatBlock), kFlatBlock, out, basis,
         weights_.send(padded.values()), base, grid_size_);
}

}  // namespace dft
