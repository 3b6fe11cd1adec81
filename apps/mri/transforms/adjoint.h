// F^H, the transform from samples to images:
//
//   image[r] = 1/sqrt(Nx Ny Nz) sum_m sample[m] exp(2 pi i sum_a k[m][a] (r_a - N_a/2) / N_a)
//
// Here N_a/2 rounds down. Every pointer is to device memory.
#pragma once

#include <memory>

#include "mri/transforms/padded_fft.h"

namespace mri {

struct Trajectory {
  const Frequency* points = nullptr;
  int count = 0;
};

class Adjoint {
 public:
  virtual ~Adjoint() = default;

  /// The points must last until the next call, and lie within a cycle of k-space.
  virtual void set_trajectory(Trajectory trajectory) = 0;

  /// `samples` is [count][trajectory.count]. `count` is at most the FFT's batch.
  virtual void apply(const Complex* samples, Complex* images, int count) = 0;
};

constexpr double kFinestTolerance = 1e-6, kDefaultTolerance = 1e-5, kCoarsestTolerance = 1e-1;

/// A non-uniform FFT whose relative error is about `tolerance` or less. `fft` must outlive it.
std::unique_ptr<Adjoint> make_nufft(PaddedFft& fft, int most_samples, double tolerance);
size_t nufft_bytes_needed(Extent size, int most_samples);

/// The sums themselves, as matrix products.
std::unique_ptr<Adjoint> make_exact_sums(Extent size);
size_t exact_sums_bytes_needed(Extent size);

}  // namespace mri
