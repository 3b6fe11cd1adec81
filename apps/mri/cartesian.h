// Cartesian data, by a plain inverse FFT.
#pragma once

#include <span>

#include "mri/complex.h"
#include "mri/geometry.h"

namespace mri {

/// The image of each coil, [coil][voxel], with the sign, center and scale of F^H. The points are
/// whole numbers within k-space. Repeated ones are averaged, and missing ones count as zero.
/// Only `images` is in device memory.
void invert_cartesian(Extent size, std::span<const Frequency> points,
                      std::span<const Complex> samples, Complex* images);

}  // namespace mri
