#include "mri/io/scan.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/error.h"

namespace mri {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kAboutUnits =
    "A trajectory is in cycles per field of view, from -N/2 to N/2: --traj-scale converts one";

/// A trajectory that stays within this may be normalized to 0.5, to 1, or to radians per voxel.
constexpr float kNormalizedReach = 1.001f * std::numbers::pi_v<float>;

class TrajectoryScan : public Scan {
 public:
  TrajectoryScan(const fs::path& kspace, const fs::path& trajectory, float scale)
      : kspace_(kspace), trajectory_(trajectory), scale_(scale) {
    facts_.name = kspace_.name();
    facts_.trajectory_name = trajectory_.name();
    facts_.shape = kspace_.shape();
    check_shapes();
    for (size_t frame = 0; frame < trajectory_.shape().frames(); ++frame) {
      for (Frequency point : read_points(frame)) facts_.include(point);
    }
  }

  Frame read(size_t frame) const override {
    return {read_points(trajectory_.shape().frame_for(frame, facts_.shape)), kspace_.read(frame)};
  }

 private:
  void check_shapes() const {
    const Shape &points = trajectory_.shape(), &samples = kspace_.shape();
    if (points.sizes[0] != 3 || points.coils() != 1) {
      trajectory_.fail(fmt::format("it is {}, and a trajectory is 3 x readout x shots",  //
                                   points.text()));
    }
    Extent expected{1, points.sizes[1], points.sizes[2]};
    if (samples.extent() != expected) {
      kspace_.fail(fmt::format("it is {}, but {} is {}, which needs 1 x {} x {} x coils",
                               samples.text(), trajectory_.name(), points.text(), expected.y,
                               expected.z));
    }
    trajectory_.require_series(samples, kspace_.name());
  }

  std::vector<Frequency> read_points(size_t frame) const {
    std::vector<Complex> values = trajectory_.read(frame);
    if (std::ranges::any_of(values, [](Complex value) { return value.im != 0; })) {
      trajectory_.fail("it has imaginary parts, but kx, ky and kz are three real numbers");
    }
    std::vector<Frequency> points(values.size() / 3);
    for (size_t i = 0; i < values.size(); ++i) points[i / 3][int(i % 3)] = scale_ * values[i].re;
    return points;
  }

  CflReader kspace_, trajectory_;
  float scale_;
};

/// As in BART, a point at which every coil has zero was not measured.
class CartesianScan : public Scan {
 public:
  explicit CartesianScan(const fs::path& kspace) : kspace_(kspace) {
    facts_.name = facts_.trajectory_name = kspace_.name();
    facts_.shape = kspace_.shape();
    facts_.is_cartesian = true;
    Extent size = facts_.shape.extent();
    if (size.x == 1) {
      kspace_.fail(
          fmt::format("it is {}, which looks non-Cartesian: give its --traj", facts_.shape.text()));
    }
    facts_.size = size;
    facts_.include(point_at(0));
  }

  Frame read(size_t frame) const override {
    std::vector<Complex> cells = kspace_.read(frame);
    size_t count = facts_.shape.extent().count();
    std::vector<bool> is_measured(count);
    for (size_t i = 0; i < cells.size(); ++i) {
      if (cells[i].re != 0 || cells[i].im != 0) is_measured[i % count] = true;
    }
    // An empty frame still needs a trajectory.
    if (std::ranges::count(is_measured, true) == 0) is_measured[0] = true;

    Frame result;
    for (size_t i = 0; i < cells.size(); ++i) {
      if (!is_measured[i % count]) continue;
      if (i < count) result.points.push_back(point_at(i));
      result.samples.push_back(cells[i]);
    }
    return result;
  }

 private:
  Frequency point_at(size_t cell) const {
    Extent size = facts_.shape.extent();
    Frequency point{};
    for (int axis = 0; axis < 3; cell /= size[axis++]) {
      int cycles = int(cell % size[axis]) - size[axis] / 2;
      point[axis] = float(cycles);
    }
    return point;
  }

  CflReader kspace_;
};

float greatest(Frequency reach) { return std::max({reach.x, reach.y, reach.z}); }

}  // namespace

void ScanFacts::include(Frequency point) {
  for (int axis = 0; axis < 3; ++axis) reach[axis] = std::max(reach[axis], std::abs(point[axis]));
}

std::unique_ptr<Scan> open_scan(const fs::path& kspace, const fs::path& trajectory,
                                float trajectory_scale) {
  if (kspace.extension() == ".h5" || kspace.extension() == ".mrd") {
    if (trajectory.empty()) return open_ismrmrd(kspace, trajectory_scale);
    throw app::Error(
        fmt::format("{}: an ISMRMRD file has its own trajectory: drop --traj", kspace.string()));
  }
  if (trajectory.empty()) return std::make_unique<CartesianScan>(kspace);
  return std::make_unique<TrajectoryScan>(kspace, trajectory, trajectory_scale);
}

Extent size_from_trajectory(const ScanFacts& scan) {
  float reach = greatest(scan.reach);
  if (reach <= kNormalizedReach || reach > 0.5f * kLongestAxis) {
    throw app::Error(fmt::format("{}: it reaches {:.4g}, so it seems to be in other units. {}",
                                 scan.trajectory_name, reach, kAboutUnits));
  }
  constexpr float kRounding = 1e-3f;
  Extent size;
  for (int axis = 0; axis < 3; ++axis) {
    size[axis] = std::max(2 * int(std::ceil(scan.reach[axis] - kRounding)), 1);
  }
  // A few spirals or spokes do not end on both axes of their circle.
  constexpr float kNearlyRound = 0.9f;
  int wider = std::max(size.x, size.y);
  if (float(std::min(size.x, size.y)) >= kNearlyRound * float(wider)) size.x = size.y = wider;
  return size;
}

void check_trajectory(const ScanFacts& scan, Extent size, const std::string& origin) {
  std::string image = fmt::format("an image of {} ({})", Shape(size).text(), origin);
  float filled = 0;
  for (int axis = 0; axis < 3; ++axis) {
    // Measured trajectories overshoot a little.
    float edge = 0.5f * float(size[axis]), slack = size[axis] == 1 || scan.is_cartesian ? 0 : 1;
    if (scan.reach[axis] > edge + slack) {
      throw app::Error(fmt::format("{}: k{} reaches {:.4g}, outside the k-space of {}. {}",
                                   scan.trajectory_name, "xyz"[axis], scan.reach[axis], image,
                                   kAboutUnits));
    }
    filled = std::max(filled, scan.reach[axis] / edge);
  }
  float reach = greatest(scan.reach);
  if (!scan.is_cartesian && filled < (reach <= kNormalizedReach ? 0.5f : 0.125f)) {
    throw app::Error(fmt::format("{}: it reaches only {:.4g}, so for {} it is in other units. {}",
                                 scan.trajectory_name, reach, image, kAboutUnits));
  }
}

}  // namespace mri
