// The pieces of a multigrid cycle, for any number of fields at once.
#pragma once

#include <cstdint>
#include <vector>

#include "dft/device/fields.h"

namespace dft {

/// The weights of an operator A on a point and its 26 neighbors, for a spacing of one.
struct CompactStencil {
  float center = 0, face = 0, edge = 0, corner = 0;
  /// If not null, a device array with what each field adds to the center.
  const float* shifts = nullptr;

  __device__ float shift(int field) const { return shifts ? shifts[field] : 0; }
};

/// One grid of a hierarchy.
class Level {
 public:
  explicit Level(const Grid& grid);

  const Grid& grid() const { return grid_; }
  /// A byte for each point: 0 on the walls and 1 inside.
  const uint8_t* interior() const { return interior_.data(); }

  /// out = u + weight (f - A u): a sweep of weighted Jacobi relaxation.
  void relax(FieldSpan out, const CompactStencil& stencil, FieldSpan u, FieldSpan f,
             float weight) const;
  /// out = f - scale A u, where `out` may be `f`.
  void residual(FieldSpan out, const CompactStencil& stencil, FieldSpan u, FieldSpan f,
                float scale = 1) const;

  // The transfers are between this level and the next finer one.

  /// Full weighting, times `gain`, and times four for the doubled spacing.
  void restrict_source(FieldSpan out, FieldSpan fine, float gain = 1) const;
  void inject(FieldSpan out, FieldSpan fine) const;
  /// fine = scale base + the trilinear interpolation of (coarse - start), where `start` may be
  /// empty and `base` may be `fine`.
  void correct(FieldSpan fine, float scale, FieldSpan base, FieldSpan coarse,
               FieldSpan start = {}) const;
  /// Interpolation through six points along each axis. `coarse` needs four guard planes.
  void interpolate(FieldSpan fine, FieldSpan coarse) const;

 private:
  Grid grid_;
  app::DeviceArray<uint8_t> interior_;
};

/// From the given grid down to one that is small enough to solve directly.
using Hierarchy = std::vector<Level>;
Hierarchy make_hierarchy(const Grid& finest);

/// Solves A u = f exactly on a small grid, by sine transforms.
class DirectSolver {
 public:
  DirectSolver() = default;
  DirectSolver(const Grid& grid, const CompactStencil& stencil);

  /// `shifts` are as in `CompactStencil`.
  void solve(FieldSpan u, FieldSpan f, FieldSpan scratch, const float* shifts = nullptr) const;

 private:
  Grid grid_;
  /// The transforms along z, y and x, and then the eigenvalues of A.
  app::DeviceArray<float> tables_;
};

}  // namespace dft
