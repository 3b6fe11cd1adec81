// Sampling patterns, as [shot][readout].
#pragma once

#include <vector>

#include "mri/geometry.h"

namespace mri {

/// Spokes through the center: at even angles in 2-D, and evenly over the sphere in 3-D.
std::vector<Frequency> radial_trajectory(Extent size, int readout, int shots);

/// Interleaved spirals that are denser near the center. In 3-D they form a stack: the shots are
/// shared out over the planes of kz, and each plane is turned by the golden angle.
std::vector<Frequency> spiral_trajectory(Extent size, int readout, int shots);

}  // namespace mri
