#include <algorithm>
#include <cstring>

#include "common/files.h"
#include "mri/io/images.h"

namespace mri {
namespace {

/// The offsets of the fields of NIfTI-1's header that are not left zero.
enum Field : size_t {
  kHeaderSize = 0,
  kDimensions = 40,
  kDataType = 70,
  kBitsPerVoxel = 72,
  kVoxelSize = 76,
  kDataOffset = 108,
  kUnits = 123,
  kMagic = 344,
};
constexpr int32_t kHeaderBytes = 348, kExtensionFlagBytes = 4;
constexpr int16_t kFloat32 = 16;
constexpr char kMillimeters = 2;

}  // namespace

void write_nifti(const std::filesystem::path& path, const Images& images) {
  Extent size = images.shape.extent();
  size_t volumes = images.voxels.size() / size.count();
  require_room(path, volumes);
  std::string header(kHeaderBytes + kExtensionFlagBytes, '\0');
  auto set = [&](Field field, auto value) { std::memcpy(&header[field], &value, sizeof value); };
  auto [dx, dy, dz] = images.voxel_size.value_or(std::array<float, 3>{1, 1, 1});
  set(kHeaderSize, kHeaderBytes);
  set(kDimensions,
      std::array<int16_t, 8>{int16_t(volumes > 1 ? 4 : 3), int16_t(size.x), int16_t(size.y),
                             int16_t(size.z), int16_t(volumes), 1, 1, 1});
  set(kDataType, kFloat32);
  set(kBitsPerVoxel, int16_t{32});
  set(kVoxelSize, std::array<float, 8>{1, dx, dy, dz, 1, 1, 1, 1});
  set(kDataOffset, float(header.size()));
  if (images.voxel_size) set(kUnits, kMillimeters);
  set(kMagic, std::array{'n', '+', '1', '\0'});

  std::vector<float> magnitudes(images.voxels.size());
  std::ranges::transform(images.voxels, magnitudes.begin(), magnitude);
  app::OutputFile file(path);
  file.write(header);
  file.write_array(std::span(magnitudes));
  file.commit();
}

}  // namespace mri
