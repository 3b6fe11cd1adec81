// Measured data, whatever file they come from: a series of frames, each with its own trajectory.
#pragma once

#include <memory>
#include <optional>

#include "mri/io/cfl.h"

namespace mri {

struct Frame {
  std::vector<Frequency> points;
  std::vector<Complex> samples;  ///< [coil][point]
};

struct ScanFacts {
  std::string name;
  std::string trajectory_name;
  /// Its extent is that of one coil's samples, or holds their greatest number in a frame.
  Shape shape;
  /// The greatest distance from the center of k-space, along each axis.
  Frequency reach{};
  bool is_cartesian = false;
  /// The size of the image, and of the part of it to keep, if the file gives them.
  std::optional<Extent> size, kept_size;
  std::optional<std::array<float, 3>> field_of_view;  ///< Of `size`, in millimeters.

  void include(Frequency point);
};

class Scan {
 public:
  virtual ~Scan() = default;

  const ScanFacts& facts() const { return facts_; }
  virtual Frame read(size_t frame) const = 0;

 protected:
  ScanFacts facts_;
};

/// An ISMRMRD file if the name ends in .h5 or .mrd, and otherwise BART's. Those are Cartesian if
/// `trajectory` is empty. A trajectory's values are multiplied by `trajectory_scale`.
std::unique_ptr<Scan> open_scan(const std::filesystem::path& kspace,
                                const std::filesystem::path& trajectory, float trajectory_scale);

std::unique_ptr<Scan> open_ismrmrd(const std::filesystem::path& path, float trajectory_scale);

/// The smallest even size whose k-space holds the trajectory; square, if it nearly is.
Extent size_from_trajectory(const ScanFacts& scan);

/// Throws if the trajectory leaves the k-space of that size, or fills so little of it that it must
/// be in other units. `origin` says where the size came from.
void check_trajectory(const ScanFacts& scan, Extent size, const std::string& origin);

}  // namespace mri
