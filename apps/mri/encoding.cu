#include "mri/encoding.h"

#include <algorithm>

#include "mri/coils.h"
#include "mri/kernels.cuh"

namespace mri {
namespace {

/// Coil maps are smooth: they are estimated from this many cycles around the center.
constexpr float kCalibrationRadius = 16;

__global__ void weigh_samples(Trajectory trajectory, const Complex* __restrict__ samples,
                              const float* __restrict__ weights, float radius,
                              double3 turns_per_cycle, Complex* __restrict__ result) {
  int m = thread_index();
  if (m >= trajectory.count) return;
  Frequency k = trajectory.points[m];
  float weight = weights ? weights[m] : 1;
  if (radius > 0) {
    weight *= 0.5f + 0.5f * cospif(fminf(sqrtf(k.x * k.x + k.y * k.y + k.z * k.z) / radius, 1));
  }
  size_t coil = size_t(blockIdx.y) * trajectory.count;
  result[coil + m] = weight * phasor(k, turns_per_cycle) * samples[coil + m];
}

}  // namespace

Encoding::Encoding(const EncodingPlan& plan)
    : plan_(plan),
      fft_(plan.size, plan.coils, plan.tuning),
      adjoint_(plan.exact ? make_exact_sums(plan.size)
                          : make_nufft(fft_, plan.most_samples, plan.tolerance)),
      coil_images_(fft_.batch() * plan.size.count()),
      coil_samples_(size_t(fft_.batch()) * plan.most_samples) {
  if (plan.needs_q) toeplitz_.emplace(fft_);
}

size_t Encoding::bytes_needed(const EncodingPlan& plan) {
  size_t batch = PaddedFft::batch_for(plan.size, plan.coils, plan.tuning);
  return PaddedFft::bytes_needed(plan.size, plan.coils, plan.tuning) +
         (plan.exact ? exact_sums_bytes_needed(plan.size)
                     : nufft_bytes_needed(plan.size, plan.most_samples)) +
         (plan.needs_q ? Toeplitz::bytes_needed(plan.size) : 0) +
         batch * (plan.size.count() + plan.most_samples) * sizeof(Complex);
}

void Encoding::set_trajectory(Trajectory trajectory) {
  if (trajectory.count < 1 || trajectory.count > plan_.most_samples) {
    throw app::Error("a trajectory is empty, or longer than its encoding was planned for");
  }
  trajectory_ = trajectory;
  adjoint_->set_trajectory(trajectory);
}

template <class Visit>
void Encoding::for_each_batch(Visit visit) {
  for (int first = 0; first < plan_.coils; first += fft_.batch()) {
    visit(first, std::min(fft_.batch(), plan_.coils - first));
  }
}

const Complex* Encoding::maps_from(int coil) const {
  return maps_ ? maps_ + coil * size().count() : nullptr;
}

const Complex* Encoding::weigh(const Complex* samples, const float* weights, float radius,
                               int first, int count) {
  samples += size_t(first) * trajectory_.count;
  auto turns = [&](int points) {
    return plan_.centers_on_voxel || points % 2 == 0 ? 0 : -0.5 / points;
  };
  weigh_samples<<<dim3(blocks_for(trajectory_.count), count), kBlock>>>(
      trajectory_, samples, weights, radius, {turns(size().x), turns(size().y), turns(size().z)},
      coil_samples_.data());
  check_launch();
  return coil_samples_.data();
}

void Encoding::estimate_maps(const Complex* samples, const float* density_weights, Complex* maps) {
  for_each_batch([&](int first, int count) {
    adjoint_->apply(weigh(samples, density_weights, kCalibrationRadius, first, count),
                    maps + first * size().count(), count);
  });
  normalize_maps(maps, size().count(), plan_.coils);
}

void Encoding::apply_adjoint(const Complex* samples, Complex* image) {
  apply_adjoint(samples, nullptr, image);
}

void Encoding::apply_adjoint(const Complex* samples, const float* weights, Complex* image) {
  if (sees_image_itself()) return adjoint_->apply(weigh(samples, weights, 0, 0, 1), image, 1);
  for_each_batch([&](int first, int count) {
    adjoint_->apply(weigh(samples, weights, 0, first, count), coil_images_.data(), count);
    combine_coils(coil_images_.data(), maps_from(first), image, size().count(), count, first == 0);
  });
}

void Encoding::compute_q(const QuadrantVisitor& read) {
  load_q([&](int quadrant, Complex* lags) {
    compute_quadrant(quadrant, size(), *adjoint_, trajectory_, coil_samples_.data(), lags);
    if (read) read(quadrant, lags);
  });
}

void Encoding::load_q(const QuadrantVisitor& write) {
  if (!toeplitz_) throw app::Error("this encoding was planned without Q");
  for (int quadrant = 0; quadrant < kQuadrants; ++quadrant) {
    write(quadrant, coil_images_.data());
    toeplitz_->add_quadrant(quadrant, coil_images_.data());
  }
}

void Encoding::apply_normal(const Complex* image, Complex* result) {
  if (!toeplitz_) throw app::Error("this encoding was planned without Q");
  Toeplitz& toeplitz = *toeplitz_;
  if (sees_image_itself()) return toeplitz.apply(image, result, 1);
  if (!maps_) throw app::Error("several coils need their maps");
  Complex* seen = coil_images_.data();
  for_each_batch([&](int first, int count) {
    multiply_by_maps(image, maps_from(first), seen, size().count(), count);
    toeplitz.apply(seen, seen, count);
    combine_coils(seen, maps_from(first), result, size().count(), count, first == 0);
  });
}

}  // namespace mri
