// Density weights for gridding.
#pragma once

#include "mri/transforms/adjoint.h"

namespace mri {

/// The volume of k-space that each sample stands for, in cells of the image's Cartesian grid, by
/// the iteration of Pipe and Menon (1999). Samples that are more than about `gap` cycles apart get
/// no more weight for it.
app::DeviceArray<float> compute_density_weights(Extent size, Trajectory trajectory, float gap = 1);

size_t density_bytes_needed(Extent size, int samples);

}  // namespace mri
