// The sizes of images, and positions in k-space.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

namespace mri {

/// Of an array in which x varies fastest. A 2-D image has z = 1.
struct Extent {
  int x = 1, y = 1, z = 1;

  __host__ __device__ size_t count() const { return size_t(x) * y * z; }
  __host__ __device__ bool is_3d() const { return z > 1; }
  int operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  int& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  bool operator==(const Extent&) const = default;
};

/// In cycles per field of view.
struct Frequency {
  float x, y, z;

  float operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  float& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  bool operator==(const Frequency&) const = default;
};

/// Kernels index voxels and samples with 32 bits.
constexpr int kLongestAxis = 2048;
constexpr size_t kMostVoxels = size_t(1) << 29;
constexpr size_t kMostSamples = size_t(1) << 27;

}  // namespace mri
