#include "../harness/on_opencl.h"
#include "problem.h"

constexpr const char* kSource = R"(
typedef struct { float kx, ky, kz, real, imag; } Sample;

kernel void fhd(global const float* x, global const float* y, global const float* z,
                global float* image, int voxels, int sample_count, constant Sample* samples) {
  const int v = get_global_id(0);
  if (v >= voxels) return;
  const float vx = x[v], vy = y[v], vz = z[v];
  float real = 0, imag = 0;
  for (int i = 0; i < sample_count; ++i) {
    const Sample s = samples[i];
    const float phase = 6.2831853f * (s.kx * vx + s.ky * vy + s.kz * vz);
    const float cosine = cos(phase), sine = sin(phase);
    real += s.real * cosine - s.imag * sine;
    imag += s.imag * cosine + s.real * sine;
  }
  image[v] = real;
  image[voxels + v] = imag;
})";

int main() {
  const Problem problem;
  const bench::Buffer<float> x(problem.x), y(problem.y), z(problem.z), image(2 * kVoxels);
  const bench::Buffer<Sample> samples(problem.samples);
  const bench::Kernel fhd(kSource, "fhd");
  bench::measure_kernels([&] {
    fhd.launch({bench::blocks_for(kVoxels, kBlock)}, {kBlock}, x, y, z, image, kVoxels, kSamples,
               samples);
  });
  return bench::check(problem, image.read());
}
