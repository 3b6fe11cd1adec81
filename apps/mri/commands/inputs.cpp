#include "mri/commands/inputs.h"

#include <fmt/core.h>

#include <algorithm>

#include "mri/commands/limits.h"

namespace mri {
namespace {

std::optional<CflReader> open_if_given(const std::filesystem::path& name) {
  return name.empty() ? std::nullopt : std::optional(CflReader(name));
}

std::vector<float> as_weights(const std::vector<Complex>& values, size_t samples,
                              const CflReader& file) {
  if (values.size() != samples) {
    file.fail(fmt::format("it has {} weights, for {} samples", values.size(), samples));
  }
  std::vector<float> weights;
  for (Complex value : values) {
    if (value.re < 0 || value.im != 0) {
      file.fail(fmt::format("weight {} is negative or complex", weights.size()));
    }
    weights.push_back(value.re);
  }
  return weights;
}

std::vector<float> as_reference(const std::vector<Complex>& values) {
  std::vector<float> levels(values.size());
  std::ranges::transform(values, levels.begin(), magnitude);
  if (float brightest = std::ranges::max(levels); brightest > 0) {
    for (float& level : levels) level /= brightest;
  }
  return levels;
}

}  // namespace

Inputs::Inputs(const Request& request)
    : scan_(open_scan(request.kspace, request.trajectory, request.trajectory_scale)),
      maps_(open_if_given(request.maps)),
      density_weights_(open_if_given(request.density_weights)),
      reference_(open_if_given(request.reference)) {
  if (request.method == Method::kFft && !scan().is_cartesian) {
    throw app::Error(fmt::format("{}: it is not Cartesian: use `grid` or `recon`", scan().name));
  }
  choose_size(request);
  check_shape(maps_, Shape(size_, coils()), "coil maps");
  check_shape(reference_, Shape(size_), "a reference");
  check_shape(density_weights_, Shape(scan().shape.extent()), "density weights");
}

void Inputs::choose_size(const Request& request) {
  std::string origin;
  if (request.size || scan().size) {
    size_ = request.size.value_or(scan().size.value_or(Extent{}));
    origin = request.size ? "--size" : scan().name;
  } else if (const auto& image = maps_ ? maps_ : reference_) {
    size_ = image->shape().extent();
    origin = image->name();
  } else {
    size_ = size_from_trajectory(scan());
    origin = scan().trajectory_name;
  }
  require_indexable(origin, size_, 0, 0);
  require_indexable(scan().name, {}, most_samples(), coils());
  check_trajectory(scan(), size_, origin);
}

void Inputs::check_shape(const std::optional<CflReader>& file, const Shape& expected,
                         std::string_view what) const {
  if (!file) return;
  const Shape& shape = file->shape();
  if (shape.extent() != expected.extent() || shape.coils() != expected.coils()) {
    file->fail(fmt::format("it is {}, but {} for {} must be {}", shape.text(), what, scan().name,
                           expected.text()));
  }
  file->require_series(scan().shape, scan().name);
}

std::vector<Complex> Inputs::read_part(const CflReader& file, size_t frame) const {
  return file.read(file.shape().frame_for(frame, scan().shape));
}

FrameInputs Inputs::read(size_t frame) const {
  FrameInputs inputs{scan_->read(frame), {}, {}, {}};
  if (maps_) inputs.maps = read_part(*maps_, frame);
  if (reference_) inputs.reference = as_reference(read_part(*reference_, frame));
  if (density_weights_) {
    inputs.density_weights =
        as_weights(read_part(*density_weights_, frame), inputs.points.size(), *density_weights_);
  }
  return inputs;
}

}  // namespace mri
