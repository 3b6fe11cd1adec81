// Convolves samples with a short window onto the FFT's grid.
//
// Adding each sample to its cells would take hundreds of atomic operations, with the worst
// contention at the center of k-space. So the grid is cut into tiles of 8 x 8 x 8 cells, each with
// a list of the samples that reach it, and one block sums a tile in registers. In 2-D, the tile's 8
// planes belong to 8 images. Only the few long lists are cut into pieces, which are added
// atomically.
#pragma once

#include <math.h>

#include "mri/transforms/adjoint.h"

namespace mri {

/// exp(beta (sqrt(1 - x^2) - 1)) for |x| < 1 (Barnett, Magland and af Klinteberg 2019).
struct Window {
  static constexpr int kWidest = 8;

  /// `distance` is in cells.
  template <class Real>
  __host__ __device__ Real operator()(Real distance) const {
    constexpr Real kBetaPerCell = 2.3;
    Real x = distance * (Real(2) / width);
    // The same exponent, without the cancellation near x = 0.
    Real exponent = -kBetaPerCell * width * x * x / (1 + sqrt(fmax(1 - x * x, Real(0))));
    return x * x < 1 ? exp(exponent) : 0;
  }

  /// Its Fourier transform, at a frequency in cycles per cell.
  double transform(double frequency) const;

  int width;
};

/// Where a trajectory's points lie on the grid.
struct GridMap {
  Extent grid;
  Window window;
  double3 cells_per_cycle;
};

/// Part of a tile's list of samples.
struct Piece {
  int tile, start, length;
};

class Spreader {
 public:
  /// A cell at frequency g is also multiplied by exp(-2 pi i g origin / grid), which moves the
  /// center of the image that the cells transform to, from voxel 0 to `origin`.
  Spreader(const GridMap& map, int3 origin, int most_samples);

  static size_t bytes_needed(Extent size, int most_samples);

  void set_trajectory(Trajectory trajectory);

  /// Writes every cell of the slab. `samples` has a row for each of its images.
  void spread(const Complex* samples, const Slab& slab) const;

 private:
  GridMap map_;
  double3 turns_;
  Trajectory trajectory_;
  app::DeviceArray<int> lengths_, members_;
  /// The first piece of each tile, and then the further ones.
  app::DeviceArray<Piece> pieces_;
  /// How many members and further pieces are in use.
  app::DeviceArray<int2> totals_;
  int further_pieces_ = 0;
};

}  // namespace mri
