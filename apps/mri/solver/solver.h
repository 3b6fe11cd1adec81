// Minimizes |A x - y|^2 / 2 + lambda P(x) by conjugate gradients, from x = 0.
// With D x the differences between neighbors along each axis, the prior P is one of:
//
//   Tikhonov         |x|^2 / 2
//   anatomical       sum w (D x)^2 / 2, where w = 1 / (1 + (D reference / edge)^2)
//   total variation  sum over voxels of sqrt(|D x|^2 + smoothing^2)
//
// The second is after Haldar et al. (2008). The third is not quadratic: it takes Polak-Ribiere
// directions, and the step that minimizes a quadratic bound (Labat and Idier 2008).
#pragma once

#include <functional>

#include "mri/encoding.h"

namespace mri {

enum class Prior { kTikhonov, kAnatomical, kTotalVariation };

struct SolverPlan {
  Prior prior = Prior::kTikhonov;
  float lambda = 0;
  int iterations = 30;
  /// Stops early, at a report, once the relative residual is this small.
  double stop_at = 1e-7;
  /// Of total variation, relative to the root mean square of a first estimate of the image.
  float smoothing = 0.01f;
};

struct Anatomy {
  const float* reference = nullptr;  ///< In device memory.
  float edge = 0;
};

struct Progress {
  int iteration = 0;
  /// The norm of the objective's gradient, relative to that at x = 0.
  double residual = 0;
  float smoothing = 0;  ///< In the image's units.
};

/// The sums of one iteration. They stay on the device, so the host need not wait for them.
struct IterationSums {
  double residual;   ///< r . r
  double overlap;    ///< r . the previous r, which is zero for a quadratic prior
  double slope;      ///< r . p
  double curvature;  ///< p . (A^H A + the prior's part) p
};

class Solver {
 public:
  using Report = std::function<void(const Progress&)>;

  Solver(Extent size, const SolverPlan& plan);

  static size_t bytes_needed(Extent size, const SolverPlan& plan);

  /// `encoding` must have its Q. `report` is called every ten iterations, and after the last.
  Progress solve(Encoding& encoding, const Complex* samples, Anatomy anatomy, Complex* image,
                 const Report& report = {});

 private:
  bool is_quadratic() const { return plan_.prior != Prior::kTotalVariation; }
  IterationSums read_sums(int iteration) const;
  float choose_smoothing(Encoding& encoding);
  void find_gradient(const Complex* image, float smoothing, IterationSums* sums);
  void find_curvature(Encoding& encoding, Anatomy anatomy, IterationSums* sums);

  Extent size_;
  SolverPlan plan_;
  app::DeviceArray<Complex> residual_, direction_, product_;
  /// For total variation: the residual without the prior, and each voxel's weight in the bound.
  app::DeviceArray<Complex> data_residual_;
  app::DeviceArray<float> weights_;
  app::DeviceArray<IterationSums> sums_;
};

}  // namespace mri
