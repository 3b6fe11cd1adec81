#include "mri/commands/frame_worker.h"

#include "mri/cartesian.h"
#include "mri/coils.h"
#include "mri/io/q_file.h"
#include "mri/transforms/density.h"

namespace mri {
namespace {

EncodingPlan plan_for(const Request& request, const Inputs& inputs) {
  return {.size = inputs.size(),
          .coils = inputs.coils(),
          .most_samples = int(inputs.most_samples()),
          .exact = request.exact,
          .tolerance = request.tolerance,
          .needs_q = request.method == Method::kIterative,
          .centers_on_voxel = inputs.scan().is_cartesian};
}

bool estimates_maps(const Request& request, int coils) {
  return request.method == Method::kIterative && request.maps.empty() && coils > 1;
}

size_t map_values(const Request& request, const Inputs& inputs) {
  bool has_maps = !request.maps.empty() || estimates_maps(request, inputs.coils());
  return has_maps ? inputs.coils() * inputs.size().count() : 0;
}

}  // namespace

FrameWorker::FrameWorker(const Request& request, const Inputs& inputs)
    : request_(request),
      size_(inputs.size()),
      coils_(inputs.coils()),
      maps_(map_values(request, inputs)),
      image_(size_.count()),
      reference_(request.reference.empty() ? 0 : size_.count()) {
  if (request.method == Method::kFft) return;
  device_points_ = app::DeviceArray<Frequency>(inputs.most_samples());
  samples_ = app::DeviceArray<Complex>(inputs.most_samples() * coils_);
  encoding_.emplace(plan_for(request, inputs));
  if (request.method == Method::kIterative) solver_.emplace(size_, request.solver);
}

MemoryNeed FrameWorker::memory_needed(const Request& request, const Inputs& inputs) {
  Extent size = inputs.size();
  size_t points = inputs.most_samples(), image = size.count() * sizeof(Complex);
  size_t data = points * (inputs.coils() * sizeof(Complex) + sizeof(Frequency) + sizeof(float)) +
                map_values(request, inputs) * sizeof(Complex) + image +
                (request.reference.empty() ? 0 : image);
  // A frame passes through the host, and a Cartesian one is copied there once more.
  size_t device = data, host = inputs.scan().is_cartesian ? 2 * data : data;
  if (request.method == Method::kFft) {
    return {double(device + (inputs.coils() + 1) * image), double(host + 2 * image)};
  }
  device += Encoding::bytes_needed(plan_for(request, inputs));
  if (request.method == Method::kIterative) device += Solver::bytes_needed(size, request.solver);
  if (request.method == Method::kGridding || estimates_maps(request, inputs.coils())) {
    device += density_bytes_needed(size, int(points));
  }
  if (!request.load_q.empty() || !request.save_q.empty()) host += q_file_bytes(size);
  return {double(device), double(host)};
}

std::vector<Complex> FrameWorker::run(size_t frame, FrameInputs inputs,
                                      const Solver::Report& report) {
  maps_.upload(inputs.maps);
  if (encoding_) {
    Encoding& encoding = *encoding_;
    upload(std::move(inputs));
    run_encoding(encoding, frame, report);
  } else {
    run_fft(inputs);
  }
  return image_.download();
}

/// It takes the host's copies, so that they are gone before the work begins.
void FrameWorker::upload(FrameInputs inputs) {
  samples_.upload(inputs.samples);
  reference_.upload(inputs.reference);
  has_new_points_ = inputs.points != points_;
  if (has_new_points_) {
    points_ = std::move(inputs.points);
    device_points_.upload(points_);
    density_weights_ = {};
  }
  if (!inputs.density_weights.empty()) {
    density_weights_ = app::DeviceArray<float>(inputs.density_weights);
  }
}

const float* FrameWorker::density_weights() {
  if (density_weights_.size() == 0) {
    density_weights_ = compute_density_weights(size_, {device_points_.data(), int(points_.size())},
                                               request_.density_gap);
  }
  return density_weights_.data();
}

void FrameWorker::prepare_q(Encoding& encoding, size_t frame) {
  if (!request_.load_q.empty()) return load_q(encoding, points_, CflReader(request_.load_q));
  if (!request_.save_q.empty() && frame == 0) {
    return compute_and_save_q(encoding, points_, request_.save_q);
  }
  encoding.compute_q();
}

void FrameWorker::run_encoding(Encoding& encoding, size_t frame, const Solver::Report& report) {
  if (has_new_points_) encoding.set_trajectory({device_points_.data(), int(points_.size())});
  encoding.set_maps(maps_.data());
  if (!solver_) {
    const float* weights = request_.method == Method::kGridding ? density_weights() : nullptr;
    return encoding.apply_adjoint(samples_.data(), weights, image_.data());
  }
  Solver& solver = *solver_;
  if (has_new_points_) prepare_q(encoding, frame);
  if (estimates_maps(request_, coils_)) {
    encoding.estimate_maps(samples_.data(), density_weights(), maps_.data());
  }
  solver.solve(encoding, samples_.data(), {reference_.data(), request_.edge}, image_.data(),
               report);
}

void FrameWorker::run_fft(const FrameInputs& inputs) {
  if (coils_ == 1 && !maps_.data()) {
    return invert_cartesian(size_, inputs.points, inputs.samples, image_.data());
  }
  app::DeviceArray<Complex> coil_images(coils_ * size_.count());
  invert_cartesian(size_, inputs.points, inputs.samples, coil_images.data());
  combine_coils(coil_images.data(), maps_.data(), image_.data(), int(size_.count()), coils_, true);
}

}  // namespace mri
