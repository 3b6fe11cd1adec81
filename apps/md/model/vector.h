// Three-component vectors, for the host and the device.
#pragma once

#include <array>

#ifdef __CUDACC__
#define MD_ANYWHERE __host__ __device__ __forceinline__
#else
#define MD_ANYWHERE inline
#endif

namespace md {

template <class T>
struct Triple {
  T x, y, z;

  MD_ANYWHERE T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  MD_ANYWHERE T operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
};

using Vec3 = Triple<double>;
using Int3 = Triple<int>;

MD_ANYWHERE Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
MD_ANYWHERE Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
MD_ANYWHERE Vec3 operator*(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
MD_ANYWHERE Vec3 operator/(Vec3 a, Vec3 b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }
MD_ANYWHERE Vec3 operator*(double s, Vec3 a) { return {s * a.x, s * a.y, s * a.z}; }
MD_ANYWHERE Vec3 operator/(Vec3 a, double s) { return {a.x / s, a.y / s, a.z / s}; }
MD_ANYWHERE void operator+=(Vec3& a, Vec3 b) { a = a + b; }
MD_ANYWHERE void operator-=(Vec3& a, Vec3 b) { a = a - b; }
MD_ANYWHERE double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
MD_ANYWHERE Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
MD_ANYWHERE Vec3 to_real(Int3 a) { return {double(a.x), double(a.y), double(a.z)}; }

/// A symmetric tensor: xx, yy, zz, xy, xz, yz.
constexpr int kTensorSize = 6;
constexpr int kTensorRows[] = {0, 1, 2, 0, 0, 1}, kTensorColumns[] = {0, 1, 2, 1, 2, 2};
using Tensor = std::array<double, kTensorSize>;

inline double trace(const Tensor& tensor) { return tensor[0] + tensor[1] + tensor[2]; }

}  // namespace md
