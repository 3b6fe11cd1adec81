// F^H F as a convolution (Wajer and Pruessmann 2001), with the kernel
//
//   Q[d] = 1/(Nx Ny Nz) sum_m exp(2 pi i sum_a k[m][a] d_a / N_a)
//
// for the lags d between voxels. Q[-d] is conj(Q[d]), so the lags with d_z >= 0 suffice. They make
// four quadrants of the image's size, each of which is F^H of some phases.
#pragma once

#include "mri/transforms/adjoint.h"

namespace mri {

constexpr int kQuadrants = 4;

/// The lag at a quadrant's first voxel.
inline int2 first_lag(int quadrant, Extent size) {
  return {quadrant & 1 ? 0 : -size.x, quadrant & 2 ? 0 : -size.y};
}

/// Writes a quadrant of Q to `lags`. `phases` is scratch space, for a number per sample.
void compute_quadrant(int quadrant, Extent size, Adjoint& adjoint, Trajectory trajectory,
                      Complex* phases, Complex* lags);

class Toeplitz {
 public:
  /// `fft` must outlive it.
  explicit Toeplitz(PaddedFft& fft);

  static size_t bytes_needed(Extent size);

  /// Takes the quadrants of Q in order, and overwrites `lags`. Quadrant 0 begins a new Q.
  void add_quadrant(int quadrant, Complex* lags);

  /// It works in place too. `count` is at most the FFT's batch.
  void apply(const Complex* input, Complex* output, int count) {
    fft_.filter(input, spectrum_.data(), output, count);
  }

 private:
  PaddedFft& fft_;
  app::DeviceArray<float> spectrum_;
};

}  // namespace mri
