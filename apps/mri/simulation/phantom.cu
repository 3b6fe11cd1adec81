#include "mri/simulation/phantom.h"

#include <cmath>
#include <numbers>
#include <random>

#include "common/device_array.h"
#include "mri/kernels.cuh"

namespace mri {
namespace {

constexpr double kPi = std::numbers::pi;

/// In coordinates that run from -1 to 1 across the image. Intensities add where they overlap.
struct Ellipsoid {
  float3 axes, center;
  float degrees;  ///< About z.
  float scanned, reference;
};

constexpr int kEllipsoids = 10;
__constant__ Ellipsoid kHead[kEllipsoids] = {
    {{.69f, .92f, .81f}, {0, 0, 0}, 0, 1, .3f},
    {{.6624f, .874f, .78f}, {0, -.0184f, 0}, 0, -.8f, .4f},
    {{.11f, .31f, .22f}, {.22f, 0, 0}, -18, -.2f, .3f},
    {{.16f, .41f, .28f}, {-.22f, 0, 0}, 18, -.2f, .3f},
    {{.21f, .25f, .41f}, {0, .35f, -.15f}, 0, .1f, -.2f},
    {{.046f, .046f, .05f}, {0, .1f, .25f}, 0, .1f, -.2f},
    {{.046f, .046f, .05f}, {0, -.1f, .25f}, 0, .1f, .2f},
    {{.046f, .023f, .05f}, {-.08f, -.605f, 0}, 0, .1f, -.2f},
    {{.023f, .023f, .02f}, {0, -.606f, 0}, 0, .1f, .2f},
    {{.023f, .046f, .02f}, {.06f, -.605f, 0}, 0, .1f, -.2f},
};

/// A coil's map is a sum of plane waves, each of which only shifts the head's spectrum.
struct Coil {
  static constexpr int kWaves = 3;

  Frequency frequencies[kWaves];
  Complex amplitudes[kWaves];
};

/// Rises as a sine towards its side of the head, and has a phase ramp across that.
Coil coil_at(int index, int coils, Extent size) {
  if (coils == 1) return {{}, {{1, 0}}};
  double angle = 2 * kPi * index / coils;
  float x = std::cos(angle), y = std::sin(angle), z = size.is_3d() ? index % 2 - 0.5f : 0;
  Complex phase = float(1 / std::sqrt(coils)) * Complex{x, y};
  auto wave = [&](float side) { return Frequency{side * x - y / 4, side * y + x / 4, side * z}; };
  return {{wave(0), wave(0.5f), wave(-0.5f)},
          {0.9f * phase, Complex{0, -0.4f} * phase, Complex{0, 0.4f} * phase}};
}

__device__ float coordinate(float voxel, int points) { return 2 * voxel / points - 1; }

__global__ void draw_head(Extent size, Contrast contrast, Complex* image) {
  constexpr int kSteps = 4;
  Voxel at(size);
  if (!at.exists) return;
  int layers = size.is_3d() ? kSteps : 1;
  auto within = [](int step) { return (step + 0.5f) / kSteps - 0.5f; };
  float sum = 0;
  for (const Ellipsoid& part : kHead) {
    Complex turn = phasor(-part.degrees / 360);
    int inside = 0;
    for (int l = 0; l < layers; ++l) {
      float z = size.is_3d() ? coordinate(at.z + within(l), size.z) - part.center.z : 0;
      float room = 1 - z * z / (part.axes.z * part.axes.z);
      for (int j = 0; j < kSteps * kSteps && room > 0; ++j) {
        Complex xy = turn * Complex{coordinate(at.x + within(j % kSteps), size.x) - part.center.x,
                                    coordinate(at.y + within(j / kSteps), size.y) - part.center.y};
        float x = xy.re / part.axes.x, y = xy.im / part.axes.y;
        inside += x * x + y * y < room;
      }
    }
    sum += inside * (contrast == Contrast::kScanned ? part.scanned : part.reference);
  }
  image[at.index] = {sum / (layers * kSteps * kSteps), 0};
}

__global__ void draw_map(Extent size, Coil coil, Complex* map) {
  Voxel at(size);
  if (!at.exists) return;
  float x = coordinate(at.x, size.x), y = coordinate(at.y, size.y), z = coordinate(at.z, size.z);
  Complex sum{};
#pragma unroll
  for (int wave = 0; wave < Coil::kWaves; ++wave) {
    Frequency k = coil.frequencies[wave];
    sum = sum + coil.amplitudes[wave] * phasor(0.5f * (k.x * x + k.y * y + k.z * z));
  }
  map[at.index] = sum;
}

/// The transform of a unit ball or disc, over its volume.
__device__ float ball_transform(float t, bool is_3d) {
  // The closed forms cancel badly near zero.
  float square = t * t;
  if (t < 0.3f) {
    return is_3d ? 1 - square / 10 * (1 - square / 28) : 1 - square / 8 * (1 - square / 24);
  }
  return is_3d ? 3 * (sinf(t) - t * cosf(t)) / (square * t) : 2 * j1f(t) / t;
}

/// The mean over the image of the head times exp(-i pi k . position).
__device__ Complex head_transform(Frequency k, bool is_3d) {
  Complex sum{};
#pragma unroll 1
  for (const Ellipsoid& part : kHead) {
    Complex xy = phasor(-part.degrees / 360) * Complex{k.x, k.y};
    float x = xy.re * part.axes.x, y = xy.im * part.axes.y, z = k.z * part.axes.z;
    float share = float(kPi) * part.axes.x * part.axes.y * (is_3d ? part.axes.z / 6 : 0.25f);
    float shape = ball_transform(float(kPi) * sqrtf(x * x + y * y + z * z), is_3d);
    Complex shift =
        phasor(-0.5 * (k.x * part.center.x + k.y * part.center.y + k.z * part.center.z));
    sum = sum + part.scanned * share * shape * shift;
  }
  return sum;
}

__global__ void add_wave(Extent size, const Frequency* points, int count, Frequency wave,
                         Complex amplitude, Complex* samples) {
  int m = thread_index();
  if (m >= count) return;
  Frequency k{points[m].x - wave.x, points[m].y - wave.y, points[m].z - wave.z};
  samples[m] = samples[m] + sqrtf(size.count()) * amplitude * head_transform(k, size.is_3d());
}

}  // namespace

std::vector<Complex> phantom_image(Extent size, Contrast contrast) {
  app::DeviceArray<Complex> image(size.count());
  VoxelLaunch launch(size);
  draw_head<<<launch.grid, launch.block>>>(size, contrast, image.data());
  check_launch();
  return image.download();
}

std::vector<Complex> phantom_coil_maps(Extent size, int coils) {
  app::DeviceArray<Complex> maps(coils * size.count());
  VoxelLaunch launch(size);
  for (int index = 0; index < coils; ++index) {
    draw_map<<<launch.grid, launch.block>>>(size, coil_at(index, coils, size),
                                            maps.data() + index * size.count());
  }
  check_launch();
  return maps.download();
}

std::vector<Complex> phantom_samples(Extent size, int coils, std::span<const Frequency> points,
                                     float noise, uint32_t seed) {
  std::mt19937 random(seed);
  std::normal_distribution<float> normal(0, std::sqrt(0.5f));
  std::vector<Complex> noises(coils * points.size());
  for (Complex& value : noises) value = noise * Complex{normal(random), normal(random)};

  app::DeviceArray<Frequency> trajectory(points);
  app::DeviceArray<Complex> samples(noises);
  for (int index = 0; index < coils; ++index) {
    Coil coil = coil_at(index, coils, size);
    for (int wave = 0; wave < (coils == 1 ? 1 : Coil::kWaves); ++wave) {
      add_wave<<<blocks_for(points.size()), kBlock>>>(size, trajectory.data(), points.size(),
                                                      coil.frequencies[wave], coil.amplitudes[wave],
                                                      samples.data() + index * points.size());
    }
  }
  check_launch();
  return samples.download();
}

}  // namespace mri
