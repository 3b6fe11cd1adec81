// The potential that a charge makes on the walls of its box, with nothing else in space.
#pragma once

#include "dft/device/multigrid.h"

namespace dft {

/// Cells of 8^3 points act through their charge, dipole and quadrupole, so the molecule may have
/// any shape. Their potential is summed at every eighth point of the walls, and interpolated.
class OpenBoundary {
 public:
  explicit OpenBoundary(const Grid& grid);

  /// Moves the terms of A u that lie on the walls to the right-hand side `source`, so that a
  /// solver can take the walls to be zero.
  void add_wall_terms(float* source, const CompactStencil& stencil, const float* charge);

 private:
  Grid grid_;
  app::DeviceArray<float> multipoles_, nodes_, walls_;
};

}  // namespace dft
