// The Shepp-Logan head: ellipsoids, or in 2-D ellipses, whose Fourier transform is known. So its
// samples owe nothing to a voxel grid, and a reconstruction cannot profit from sharing one.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mri/complex.h"
#include "mri/geometry.h"

namespace mri {

enum class Contrast {
  kScanned,    ///< Its brightest tissue is 1.
  kReference,  ///< The same anatomy with other intensities, as another kind of scan would show it.
};

/// The mean over each voxel.
std::vector<Complex> phantom_image(Extent size, Contrast contrast);

/// Smooth maps of coils around the head, as [coil][voxel]. A single coil's is 1.
std::vector<Complex> phantom_coil_maps(Extent size, int coils);

/// What those coils receive, as [coil][point], with complex noise of standard deviation `noise`.
std::vector<Complex> phantom_samples(Extent size, int coils, std::span<const Frequency> points,
                                     float noise, uint32_t seed);

}  // namespace mri
