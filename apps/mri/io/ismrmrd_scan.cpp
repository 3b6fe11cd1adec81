// Raw data in ISMRMRD's HDF5 files: the first encoding space of the group "dataset".
#include <fmt/core.h>

#include "common/error.h"
#include "mri/io/scan.h"

#ifdef MRI_HAS_ISMRMRD
#include <ismrmrd/dataset.h>
#include <ismrmrd/xml.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <set>

namespace mri {
namespace {

namespace mrd = ISMRMRD;
using AcquisitionHeader = mrd::ISMRMRD_AcquisitionHeader;

struct Acquisition : mrd::ISMRMRD_Acquisition {
  Acquisition() : mrd::ISMRMRD_Acquisition() { mrd::ismrmrd_init_acquisition(this); }
  Acquisition(const Acquisition&) = delete;
  Acquisition& operator=(const Acquisition&) = delete;
  ~Acquisition() { mrd::ismrmrd_cleanup_acquisition(this); }
};

/// The library's own class opens a file for writing, which would lock out the other ranks.
class ReadOnlyDataset {
 public:
  explicit ReadOnlyDataset(const std::string& path) : path_(path) {
    if (!std::ifstream(path)) {
      throw app::Error(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
    }
    mrd::ismrmrd_set_error_handler([](const char*, int, const char*, int, const char*) {});
    mrd::ismrmrd_init_dataset(&dataset_, path.c_str(), "dataset");
    dataset_.fileid = H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
    if (dataset_.fileid >= 0) return;
    mrd::ismrmrd_close_dataset(&dataset_);
    fail("it is truncated, is being written, or is not an HDF5 file");
  }
  ReadOnlyDataset(const ReadOnlyDataset&) = delete;
  ReadOnlyDataset& operator=(const ReadOnlyDataset&) = delete;
  ~ReadOnlyDataset() { mrd::ismrmrd_close_dataset(&dataset_); }

  mrd::Encoding first_encoding() const {
    std::unique_ptr<char, void (*)(void*)> xml(mrd::ismrmrd_read_header(&dataset_), std::free);
    if (!xml) fail("it has no ISMRMRD header at /dataset/xml");
    try {
      mrd::IsmrmrdHeader header;
      mrd::deserialize(xml.get(), header);
      return header.encoding.at(0);
    } catch (const std::exception& error) {
      fail(fmt::format("its XML header is not valid: {}", error.what()));
    }
  }

  uint32_t acquisitions() const { return mrd::ismrmrd_get_number_of_acquisitions(&dataset_); }

  void read(uint32_t index, Acquisition& acquisition) const {
    if (mrd::ismrmrd_read_acquisition(&dataset_, index, &acquisition) != mrd::ISMRMRD_NOERROR) {
      fail(fmt::format("acquisition {} cannot be read", index));
    }
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw app::Error(fmt::format("{}: {}", path_, cause));
  }

 private:
  std::string path_;
  mrd::ISMRMRD_Dataset dataset_{};
};

int kept_samples(const AcquisitionHeader& head) {
  return head.number_of_samples - head.discard_pre - head.discard_post;
}

bool is_for_the_image(const AcquisitionHeader& head) {
  constexpr std::array kOtherPurposes{mrd::ISMRMRD_ACQ_IS_NOISE_MEASUREMENT,
                                      mrd::ISMRMRD_ACQ_IS_NAVIGATION_DATA,
                                      mrd::ISMRMRD_ACQ_IS_PHASECORR_DATA,
                                      mrd::ISMRMRD_ACQ_IS_HPFEEDBACK_DATA,
                                      mrd::ISMRMRD_ACQ_IS_DUMMYSCAN_DATA,
                                      mrd::ISMRMRD_ACQ_IS_RTFEEDBACK_DATA,
                                      mrd::ISMRMRD_ACQ_IS_SURFACECOILCORRECTIONSCAN_DATA,
                                      mrd::ISMRMRD_ACQ_IS_PHASE_STABILIZATION_REFERENCE,
                                      mrd::ISMRMRD_ACQ_IS_PHASE_STABILIZATION};
  return head.encoding_space_ref == 0 && kept_samples(head) > 0 &&
         std::ranges::none_of(
             kOtherPurposes, [&](auto flag) { return mrd::ismrmrd_is_flag_set(head.flags, flag); });
}

/// The counters that tell frames apart, the slowest first, and the dimensions that they become.
using FrameKey = std::array<uint16_t, 5>;
constexpr std::array kDimensionOfCounter{13, 11, 10, 6, 5};

FrameKey key_of(const mrd::ISMRMRD_EncodingCounters& counters) {
  return {counters.slice, counters.phase, counters.repetition, counters.set, counters.contrast};
}

class IsmrmrdScan : public Scan {
 public:
  IsmrmrdScan(const std::string& path, float trajectory_scale)
      : dataset_(path), encoding_(dataset_.first_encoding()) {
    facts_.name = facts_.trajectory_name = path;
    read_geometry();
    list_frames(trajectory_scale);
  }

  Frame read(size_t frame) const override {
    const Listing& listing = frames_[frame];
    Frame result;
    result.samples.resize(listing.samples * facts_.shape.coils());
    Acquisition acquisition;
    for (uint32_t index : listing.acquisitions) {
      dataset_.read(index, acquisition);
      const AcquisitionHeader& head = acquisition.head;
      for (int n = head.discard_pre; n < head.discard_pre + kept_samples(head); ++n) {
        for (size_t coil = 0; coil < head.active_channels; ++coil) {
          auto value = acquisition.data[coil * head.number_of_samples + n];
          Complex sample{value.real(), value.imag()};
          if (!is_finite(sample)) {
            dataset_.fail(fmt::format("sample {} of acquisition {} is NaN or infinite", n, index));
          }
          result.samples[coil * listing.samples + result.points.size()] = sample;
        }
        result.points.push_back(point_of(acquisition, n));
      }
    }
    return result;
  }

 private:
  struct Listing {
    std::vector<uint32_t> acquisitions;
    size_t samples = 0;
  };

  void read_geometry() {
    const auto &encoded = encoding_.encodedSpace, &wanted = encoding_.reconSpace;
    auto millimeters = [](const mrd::FieldOfView_mm& view) {
      return std::array{view.x, view.y, view.z};
    };
    size_ = {encoded.matrixSize.x, encoded.matrixSize.y, std::max<int>(encoded.matrixSize.z, 1)};
    if (size_.count() == 0) dataset_.fail("its encoded matrix is empty");
    std::array whole = millimeters(encoded.fieldOfView_mm);
    std::array part = millimeters(wanted.fieldOfView_mm);
    Extent kept = size_;
    for (int axis = 0; axis < 3; ++axis) {
      bool is_cropped = part[axis] > 0 && part[axis] < whole[axis];
      if (!is_cropped) continue;
      kept[axis] = std::max(int(std::lround(float(size_[axis]) * part[axis] / whole[axis])), 1);
    }
    facts_.size = size_;
    facts_.kept_size = kept;
    if (std::ranges::min(whole) > 0) facts_.field_of_view = whole;
  }

  /// The axes that an acquisition's trajectory gives. In 2-D, a third column is a density weight.
  int stored_axes(const AcquisitionHeader& head) const {
    if (encoding_.trajectory == mrd::TrajectoryType::CARTESIAN) return 0;
    return std::min<int>(head.trajectory_dimensions, size_.is_3d() ? 3 : 2);
  }

  /// The counters give the axes that the trajectory does not, as in a stack of spirals.
  Frequency point_of(const Acquisition& acquisition, int n) const {
    const AcquisitionHeader& head = acquisition.head;
    const mrd::EncodingLimits& limits = encoding_.encodingLimits;
    auto from_center = [](int step, const mrd::Optional<mrd::Limit>& limit, int points) {
      int cycles = step - (limit ? limit->center : points / 2);
      return points == 1 ? 0 : float(cycles);
    };
    bool is_reversed = mrd::ismrmrd_is_flag_set(head.flags, mrd::ISMRMRD_ACQ_IS_REVERSE);
    Frequency point{
        float((is_reversed ? head.number_of_samples - 1 - n : n) - head.center_sample),
        from_center(head.idx.kspace_encode_step_1, limits.kspace_encoding_step_1, size_.y),
        from_center(head.idx.kspace_encode_step_2, limits.kspace_encoding_step_2, size_.z)};
    for (int axis = 0; axis < stored_axes(head); ++axis) {
      point[axis] = scale_[axis] * acquisition.traj[n * head.trajectory_dimensions + axis];
    }
    return point;
  }

  void list_frames(float trajectory_scale) {
    facts_.is_cartesian = encoding_.trajectory == mrd::TrajectoryType::CARTESIAN;
    std::map<FrameKey, Listing> listings;
    int coils = 0, axes = 0;
    Acquisition acquisition;
    for (uint32_t index = 0, count = dataset_.acquisitions(); index < count; ++index) {
      dataset_.read(index, acquisition);
      const AcquisitionHeader& head = acquisition.head;
      if (!is_for_the_image(head)) continue;
      if (listings.empty()) {
        coils = head.active_channels;
        axes = stored_axes(head);
      }
      check_acquisition(acquisition, index, coils, axes);
      Listing& listing = listings[key_of(head.idx)];
      listing.acquisitions.push_back(index);
      listing.samples += kept_samples(head);
    }
    if (listings.empty() || coils == 0) dataset_.fail("it has no imaging acquisitions");
    choose_units(axes, trajectory_scale);
    arrange(std::move(listings), coils);
  }

  /// Also notes how far it reaches.
  void check_acquisition(const Acquisition& acquisition, uint32_t index, int coils, int axes) {
    const AcquisitionHeader& head = acquisition.head;
    auto fail = [&](std::string_view cause) {
      dataset_.fail(fmt::format("acquisition {} {}", index, cause));
    };
    if (!facts_.is_cartesian && stored_axes(head) == 0) {
      fail("has no trajectory, although the scan is not Cartesian");
    }
    if (head.active_channels != coils || stored_axes(head) != axes) {
      fail("differs from the first in its coils, or in its trajectory's dimensions");
    }
    for (int n = head.discard_pre; n < head.discard_pre + kept_samples(head); ++n) {
      Frequency point = point_of(acquisition, n);
      if (!std::isfinite(point.x + point.y + point.z))
        fail("has NaN or infinity in its trajectory");
      facts_.include(point);
    }
  }

  /// The format leaves the units open. Most files have -0.5 to 0.5.
  void choose_units(int axes, float trajectory_scale) {
    constexpr float kNormalizedReach = 0.55f;
    bool is_normalized = trajectory_scale == 1;
    for (int axis = 0; axis < axes; ++axis) is_normalized &= facts_.reach[axis] <= kNormalizedReach;
    for (int axis = 0; axis < axes; ++axis) {
      scale_[axis] = is_normalized ? float(size_[axis]) : trajectory_scale;
      facts_.reach[axis] *= scale_[axis];
    }
  }

  void arrange(std::map<FrameKey, Listing> listings, int coils) {
    std::array<std::set<uint16_t>, kDimensionOfCounter.size()> values;
    size_t most_samples = 0;
    for (auto& [key, listing] : listings) {
      for (size_t counter = 0; counter < key.size(); ++counter)
        values[counter].insert(key[counter]);
      most_samples = std::max(most_samples, listing.samples);
      frames_.push_back(std::move(listing));
    }
    facts_.shape = Shape({1, int(std::min(most_samples, kMostSamples + 1)), 1}, coils);
    for (size_t counter = 0; counter < values.size(); ++counter) {
      facts_.shape.sizes[kDimensionOfCounter[counter]] = int(values[counter].size());
    }
    if (facts_.shape.frames() != frames_.size()) {
      dataset_.fail(fmt::format(
          "its slices, phases, repetitions, sets and contrasts make {} frames, but {} have data",
          facts_.shape.frames(), frames_.size()));
    }
  }

  ReadOnlyDataset dataset_;
  mrd::Encoding encoding_;
  Extent size_;
  std::array<float, 3> scale_{1, 1, 1};
  std::vector<Listing> frames_;
};

}  // namespace

std::unique_ptr<Scan> open_ismrmrd(const std::filesystem::path& path, float trajectory_scale) {
  return std::make_unique<IsmrmrdScan>(path.string(), trajectory_scale);
}

}  // namespace mri

#else

std::unique_ptr<mri::Scan> mri::open_ismrmrd(const std::filesystem::path& path, float) {
  throw app::Error(fmt::format(
      "{}: this build cannot read ISMRMRD. Install it (on Debian, libismrmrd-dev) and build again",
      path.string()));
}

#endif
