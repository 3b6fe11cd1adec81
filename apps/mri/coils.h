// Between one image and those that the receive coils see. Arrays are [coil][voxel].
#pragma once

#include "mri/complex.h"

namespace mri {

void multiply_by_maps(const Complex* image, const Complex* maps, Complex* coil_images, int voxels,
                      int coils);

/// Adds conj(map) times each coil's image to `image`, or if `maps` is null, adds them in squares.
/// The first call for an image overwrites it.
void combine_coils(const Complex* coil_images, const Complex* maps, Complex* image, int voxels,
                   int coils, bool is_first);

/// Turns the coils' images into maps whose squares sum to one.
void normalize_maps(Complex* maps, int voxels, int coils);

}  // namespace mri
