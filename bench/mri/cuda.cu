#include "../harness/on_cuda.h"
#include "problem.h"

__constant__ Sample samples[kSamples];

__global__ void fhd(const float* x, const float* y, const float* z, float* image, int voxels,
                    int sample_count) {
  const int v = blockIdx.x * blockDim.x + threadIdx.x;
  if (v >= voxels) return;
  const float vx = x[v], vy = y[v], vz = z[v];
  float real = 0, imag = 0;
  for (int i = 0; i < sample_count; ++i) {
    const Sample s = samples[i];
    const float phase = kTwoPi * (s.kx * vx + s.ky * vy + s.kz * vz);
    const float cosine = cosf(phase), sine = sinf(phase);
    real += s.real * cosine - s.imag * sine;
    imag += s.imag * cosine + s.real * sine;
  }
  image[v] = real;
  image[voxels + v] = imag;
}

int main() {
  const Problem problem;
  const bench::Buffer<float> x(problem.x), y(problem.y), z(problem.z), image(2 * kVoxels);
  bench::copy_to_symbol(samples, problem.samples);
  bench::measure_kernels([&] {
    fhd<<<bench::blocks_for(kVoxels, kBlock), kBlock>>>(x, y, z, image, kVoxels, kSamples);
  });
  return bench::check(problem, image.read());
}
