// The model of a scan by direct sums in double precision, which the kernels are compared with.
#pragma once

#include <array>
#include <complex>
#include <numbers>
#include <random>
#include <vector>

#include "mri/complex.h"
#include "mri/geometry.h"

namespace mri::test {

using Number = std::complex<double>;
using Vector = std::vector<Number>;

inline Vector widen(const std::vector<Complex>& values) {
  Vector result;
  result.reserve(values.size());
  for (Complex value : values) result.emplace_back(value.re, value.im);
  return result;
}

inline double norm(const Vector& values) {
  double sum = 0;
  for (Number value : values) sum += std::norm(value);
  return std::sqrt(sum);
}

inline Vector plus(Vector a, double factor, const Vector& b) {
  for (size_t i = 0; i < a.size(); ++i) a[i] += factor * b.at(i);
  return a;
}

/// NaN if there is one, which fails EXPECT_LT.
inline double relative_error(const std::vector<Complex>& got, const Vector& wanted) {
  return norm(plus(wanted, -1, widen(got))) / norm(wanted);
}

inline float random_real() {
  static std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): failures must repeat.
  return std::uniform_real_distribution<float>(-1, 1)(random);
}

inline std::vector<Complex> random_values(size_t count) {
  std::vector<Complex> values(count);
  for (Complex& value : values) value = {random_real(), random_real()};
  return values;
}

/// Anywhere in k-space, with its center and its corners.
inline std::vector<Frequency> random_points(Extent size, int count) {
  Frequency edge{};
  for (int axis = 0; axis < 3; ++axis) edge[axis] = size[axis] > 1 ? 0.5f * size[axis] : 0;
  std::vector<Frequency> points{{}, edge, {-edge.x, -edge.y, -edge.z}};
  while (int(points.size()) < count) {
    points.push_back({edge.x * random_real(), edge.y * random_real(), edge.z * random_real()});
  }
  return points;
}

inline std::array<int, 3> position_of(size_t voxel, Extent size) {
  return {int(voxel % size.x), int(voxel / size.x % size.y), int(voxel / size.x / size.y)};
}

struct DirectModel {
  Vector forward(const Vector& image) const {
    Vector samples(coils * points.size());
    for_each_entry([&](size_t m, size_t r, Number entry) { samples[m] += entry * image[r]; });
    return samples;
  }

  Vector adjoint(const Vector& samples) const {
    Vector image(size.count());
    for_each_entry([&](size_t m, size_t r, Number entry) { image[r] += conj(entry) * samples[m]; });
    return image;
  }

  template <class Visit>
  void for_each_entry(Visit visit) const {
    size_t voxels = size.count();
    for (size_t m = 0; m < points.size(); ++m) {
      std::array<Vector, 3> waves;
      for (int axis = 0; axis < 3; ++axis) {
        int n = size[axis];
        double center = centers_on_voxel ? std::floor(0.5 * n) : 0.5 * n;
        for (int r = 0; r < n; ++r) {
          double angle = -2 * std::numbers::pi * points[m][axis] * (r - center) / n;
          waves[axis].push_back(std::polar(1 / std::sqrt(n), angle));
        }
      }
      for (size_t r = 0; r < voxels; ++r) {
        auto [x, y, z] = position_of(r, size);
        Number wave = waves[0][x] * waves[1][y] * waves[2][z];
        for (size_t coil = 0; coil < coils; ++coil) {
          visit(coil * points.size() + m, r, maps.empty() ? wave : wave * maps[coil * voxels + r]);
        }
      }
    }
  }

  Extent size;
  std::vector<Frequency> points;
  size_t coils = 1;
  Vector maps;
  bool centers_on_voxel = false;
};

}  // namespace mri::test
