// The model of a scan, A = F S: coil maps, then the Fourier transform at a trajectory's points.
//
//   (A x)[c][m] = 1/sqrt(Nx Ny Nz) sum_r S[c][r] x[r] exp(-2 pi i sum_a k[m][a] (r_a - N_a/2) /
//   N_a)
//
// Every pointer is to device memory. Samples are [coil][point], and maps are [coil][voxel].
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "mri/transforms/adjoint.h"
#include "mri/transforms/toeplitz.h"

namespace mri {

struct EncodingPlan {
  Extent size;
  int coils = 1;
  int most_samples = 0;  ///< Of one coil.
  bool exact = false;    ///< The exact sums, in place of a NUFFT.
  double tolerance = kDefaultTolerance;
  bool needs_q = true;  ///< Only `apply_normal` does.
  /// N/2 rounds down, as it does for an FFT.
  bool centers_on_voxel = false;
  Tuning tuning = Tuning::for_current_device();
};

/// All its memory is allocated at once, and serves any number of trajectories and frames.
class Encoding {
 public:
  /// Is given a quadrant of Q (see toeplitz.h), with the image's size.
  using QuadrantVisitor = std::function<void(int quadrant, Complex* lags)>;

  explicit Encoding(const EncodingPlan& plan);
  Encoding(const Encoding&) = delete;
  Encoding& operator=(const Encoding&) = delete;

  static size_t bytes_needed(const EncodingPlan& plan);

  Extent size() const { return plan_.size; }

  /// The trajectory and the maps are not copied. A single coil needs no map.
  void set_trajectory(Trajectory trajectory);
  void set_maps(const Complex* maps) { maps_ = maps; }

  /// Each coil's image from the center of k-space, over their root sum of squares.
  void estimate_maps(const Complex* samples, const float* density_weights, Complex* maps);

  /// A^H samples. Several coils without maps give the root sum of squares of their images.
  void apply_adjoint(const Complex* samples, Complex* image);
  /// Gridding: likewise, with the samples times their weights.
  void apply_adjoint(const Complex* samples, const float* weights, Complex* image);

  /// One of these must follow a new trajectory, before `apply_normal`.
  void compute_q(const QuadrantVisitor& read = {});
  void load_q(const QuadrantVisitor& write);

  /// A^H A image.
  void apply_normal(const Complex* image, Complex* result);

 private:
  /// Calls `visit(first, count)` for as many coils at a time as the FFT takes.
  template <class Visit>
  void for_each_batch(Visit visit);
  /// The samples of some coils, ready for `adjoint_`: times `weights` if there are any, a Hann
  /// window if `radius` > 0, and the phase that moves the center of an odd axis by half a voxel.
  const Complex* weigh(const Complex* samples, const float* weights, float radius, int first,
                       int count);
  const Complex* maps_from(int coil) const;
  bool sees_image_itself() const { return plan_.coils == 1 && !maps_; }

  EncodingPlan plan_;
  PaddedFft fft_;
  std::unique_ptr<Adjoint> adjoint_;
  std::optional<Toeplitz> toeplitz_;
  app::DeviceArray<Complex> coil_images_, coil_samples_;  ///< Scratch space for a batch.
  Trajectory trajectory_;
  const Complex* maps_ = nullptr;
};

}  // namespace mri
