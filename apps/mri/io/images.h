// Reconstructed images, and the files in which people look at them.
#pragma once

#include <optional>

#include "mri/io/cfl.h"

namespace mri {

/// One image or a series, in host memory.
struct Images {
  Shape shape;
  std::vector<Complex> voxels;
  std::optional<std::array<float, 3>> voxel_size;  ///< In millimeters.
};

Images read_images(const std::filesystem::path& name);

/// The magnitudes as NIfTI-1, with all of the series along the fourth dimension.
void write_nifti(const std::filesystem::path& path, const Images& images);

/// The magnitudes, with x to the right and y or z upwards: three slices through the center of a
/// volume, or some frames of a 2-D series. Each of `sets` has its own gray scale.
void write_picture(const std::filesystem::path& path, std::span<const Images> sets);

/// By the name's ending: .nii, .png, or else BART's pair of files.
void write_images(const std::filesystem::path& name, const Images& images);

/// Throws if the format of that name cannot hold so many frames.
void require_room(const std::filesystem::path& name, size_t frames);

/// The files that `write_images` would replace.
std::vector<std::filesystem::path> files_of(const std::filesystem::path& name);

}  // namespace mri
