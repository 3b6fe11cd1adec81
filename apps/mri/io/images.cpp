#include "mri/io/images.h"

#include <fmt/core.h>

#include "common/error.h"

namespace mri {

namespace fs = std::filesystem;

Images read_images(const fs::path& name) {
  CflReader file(name);
  Images images{file.shape(), {}, std::nullopt};
  for (size_t frame = 0; frame < file.shape().frames(); ++frame) {
    std::vector<Complex> voxels = file.read(frame);
    images.voxels.insert(images.voxels.end(), voxels.begin(), voxels.end());
  }
  return images;
}

void write_images(const fs::path& name, const Images& images) {
  if (name.extension() == ".nii") return write_nifti(name, images);
  if (name.extension() == ".png") return write_picture(name, {&images, 1});
  write_cfl(name, images.shape, images.voxels);
}

void require_room(const fs::path& name, size_t frames) {
  if (name.extension() != ".nii" || frames <= INT16_MAX) return;
  throw app::Error(fmt::format("{}: NIfTI-1 cannot hold {} frames", name.string(), frames));
}

std::vector<fs::path> files_of(const fs::path& name) {
  if (name.extension() == ".gz") {
    throw app::Error(fmt::format("{}: compressed files are not written: use .nii", name.string()));
  }
  if (name.extension() == ".nii" || name.extension() == ".png") return {name};
  return {cfl_file(name), cfl_file(name, ".hdr")};
}

}  // namespace mri
