#include "problem.h"

namespace {

// A strip of voxels stays in the first-level cache while the samples go by. The sines and cosines
// have a loop each: together they would become sincos, which has no vector form.
void fhd(const Problem& p, float* image) {
#pragma omp parallel for
  for (int first = 0; first < kVoxels; first += kBlock) {
    const float *x = &p.x[first], *y = &p.y[first], *z = &p.z[first];
    float real[kBlock] = {}, imag[kBlock] = {}, phase[kBlock], sine[kBlock];
    for (const Sample s : p.samples) {
#pragma omp simd
      for (int v = 0; v < kBlock; ++v) {
        phase[v] = kTwoPi * (s.kx * x[v] + s.ky * y[v] + s.kz * z[v]);
        sine[v] = std::sin(phase[v]);
      }
#pragma omp simd
      for (int v = 0; v < kBlock; ++v) {
        const float cosine = std::cos(phase[v]);
        real[v] += s.real * cosine - s.imag * sine[v];
        imag[v] += s.imag * cosine + s.real * sine[v];
      }
    }
    std::copy_n(real, kBlock, image + first);
    std::copy_n(imag, kBlock, image + kVoxels + first);
  }
}

}  // namespace

int main() {
  const Problem problem;
  std::vector<float> image(2 * kVoxels);
  bench::measure([&] { fhd(problem, image.data()); });
  return bench::check(problem, image);
}
