// Single-precision complex numbers, for the host and the device.
#pragma once

#include <cuda_runtime.h>

#include <cmath>

namespace mri {

/// Laid out as in a .cfl file, and as cuFFT's type.
struct alignas(8) Complex {
  float re, im;
};

__host__ __device__ inline Complex operator+(Complex a, Complex b) {
  return {a.re + b.re, a.im + b.im};
}
__host__ __device__ inline Complex operator-(Complex a, Complex b) {
  return {a.re - b.re, a.im - b.im};
}
__host__ __device__ inline Complex operator*(float a, Complex b) { return {a * b.re, a * b.im}; }
__host__ __device__ inline Complex operator*(Complex a, Complex b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
__host__ __device__ inline Complex conj(Complex a) { return {a.re, -a.im}; }

/// The real part of conj(a) b. In double precision, since scanners' units can be 1e-20 or 1e20.
__host__ __device__ inline double dot(Complex a, Complex b) {
  return double(a.re) * b.re + double(a.im) * b.im;
}

inline float magnitude(Complex a) { return float(std::sqrt(dot(a, a))); }
inline bool is_finite(Complex a) { return std::isfinite(a.re) && std::isfinite(a.im); }

}  // namespace mri
