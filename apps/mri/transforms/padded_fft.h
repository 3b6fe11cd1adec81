// The FFT between images and their spectra on a grid of twice the size, which is never stored
// whole. After the pass along z, each plane is a 2-D problem of its own, so the other passes go
// through a slab of planes at a time, which stays in a cache. For 2-D images, each is one plane.
#pragma once

#include <functional>
#include <optional>

#include "mri/geometry.h"
#include "mri/transforms/line_fft.h"

namespace mri {

/// Some planes of a spectrum. Plane p holds (kx, ky) at `spectrum_index(ky, kx, grid.x)`.
struct Slab {
  Complex* cells;
  int first_plane;
  int planes;
};

/// A slab begins at a multiple of this many planes.
constexpr int kSlabStep = 8;

/// No transform is normalized. Each takes up to `batch()` images, one after another.
class PaddedFft {
 public:
  using SlabVisitor = std::function<void(const Slab&)>;

  /// `images` is the most that are worth transforming together.
  PaddedFft(Extent size, int images, const Tuning& tuning);

  static Extent grid_for(Extent size);
  static int batch_for(Extent size, int images, const Tuning& tuning);
  static size_t bytes_needed(Extent size, int images, const Tuning& tuning);

  Extent size() const { return size_; }
  Extent grid() const { return grid_; }
  int batch() const { return batch_; }

  void forward(const Complex* images, int count, const SlabVisitor& read);
  void inverse(const SlabVisitor& write, Complex* images, int count);

  /// Multiplies the spectra by `gains`, which are laid out as one spectrum. It works in place too.
  void filter(const Complex* input, const float* gains, Complex* output, int count);

 private:
  /// Calls `visit(slab, offset)` with the offset of each slab's planes, before their padding.
  template <class Visit>
  void for_each_slab(int images, Visit visit);
  /// The planes: for 2-D images, those themselves.
  const Complex* forward_along_z(const Complex* images);
  Complex* planes_for(Complex* images) { return along_z_ ? planes_.data() : images; }
  void inverse_along_z(Complex* images);

  Extent size_, grid_;
  int batch_, slab_planes_;
  LineFft along_x_, along_y_;
  std::optional<LineFft> along_z_;
  app::DeviceArray<Complex> planes_;  ///< [grid.z][size.y][size.x]
  app::DeviceArray<Complex> rows_;    ///< [slab_planes][grid.y][size.x]
  app::DeviceArray<Complex> cells_;   ///< A slab.
};

}  // namespace mri
