// MRI reconstruction's F^H d: each voxel sums all k-space samples, turned by their phase there.
#pragma once

#include "../harness/harness.h"

constexpr int kVoxels = 32 * 32 * 32;
constexpr int kSamples = 2048;
constexpr int kBlock = 256;
constexpr float kTwoPi = 6.2831853f;

struct Sample {
  float kx, ky, kz, real, imag;
};

struct Problem {
  static constexpr double kTolerance = 1e-4;

  std::vector<float> x = bench::random_values<float>(kVoxels, -0.5, 0.5, 1);
  std::vector<float> y = bench::random_values<float>(kVoxels, -0.5, 0.5, 2);
  std::vector<float> z = bench::random_values<float>(kVoxels, -0.5, 0.5, 3);
  std::vector<Sample> samples;

  Problem() {
    const auto k = bench::random_values<float>(3 * kSamples, -16, 16, 4);
    const auto d = bench::random_values<float>(2 * kSamples, -1, 1, 5);
    for (int i = 0; i < kSamples; ++i) {
      samples.push_back({k[3 * i], k[3 * i + 1], k[3 * i + 2], d[2 * i], d[2 * i + 1]});
    }
  }

  /// The real parts, then the imaginary parts.
  std::vector<float> solve() const {
    std::vector<float> image(2 * kVoxels);
    for (int v = 0; v < kVoxels; ++v) {
      for (const Sample& s : samples) {
        const float phase = kTwoPi * (s.kx * x[v] + s.ky * y[v] + s.kz * z[v]);
        const float cosine = std::cos(phase), sine = std::sin(phase);
        image[v] += s.real * cosine - s.imag * sine;
        image[kVoxels + v] += s.imag * cosine + s.real * sine;
      }
    }
    return image;
  }
};
