// Short discrete Fourier transforms in registers. kSign is the sign of the exponent.
#pragma once

#include "mri/complex.h"

namespace mri {

constexpr int kForward = -1, kInverse = 1;

/// z exp(kSign 2 pi i k / 16), for 0 <= k < 8. Unrolling makes k a constant.
template <int kSign>
__device__ __forceinline__ Complex turn_by_sixteenths(Complex z, int k) {
  constexpr float kCos = 0.92387953251f, kSin = 0.38268343237f, kDiagonal = 0.70710678119f;
  Complex across = kSign > 0 ? Complex{-z.im, z.re} : Complex{z.im, -z.re};
  switch (k) {
    case 0: return z;
    case 1: return kCos * z + kSin * across;
    case 2: return kDiagonal * (z + across);
    case 3: return kSin * z + kCos * across;
    case 4: return across;
    case 5: return kCos * across - kSin * z;
    case 6: return kDiagonal * (across - z);
    default: return kSin * across - kCos * z;
  }
}

/// For 1, 2, 4, 8 and 16 points.
template <int kSign, int kPoints>
__device__ __forceinline__ void dft(Complex (&z)[kPoints]) {
  if constexpr (kPoints > 1) {
    constexpr int kHalf = kPoints / 2;
    Complex even[kHalf], odd[kHalf];
#pragma unroll
    for (int k = 0; k < kHalf; ++k) {
      even[k] = z[2 * k];
      odd[k] = z[2 * k + 1];
    }
    dft<kSign>(even);
    dft<kSign>(odd);
#pragma unroll
    for (int k = 0; k < kHalf; ++k) {
      Complex turned = turn_by_sixteenths<kSign>(odd[k], k * 16 / kPoints);
      z[k] = even[k] + turned;
      z[k + kHalf] = even[k] - turned;
    }
  }
}

template <int kSign>
__device__ __forceinline__ void dft(Complex (&z)[3]) {
  constexpr float kSin = 0.86602540378f;
  Complex sum = z[1] + z[2];
  Complex middle = z[0] - 0.5f * sum;
  Complex side = kSin * turn_by_sixteenths<kSign>(z[1] - z[2], 4);
  z[0] = z[0] + sum;
  z[1] = middle + side;
  z[2] = middle - side;
}

template <int kSign>
__device__ __forceinline__ void dft(Complex (&z)[5]) {
  constexpr float kCos1 = 0.30901699437f, kCos2 = -0.80901699437f;
  constexpr float kSin1 = 0.95105651630f, kSin2 = 0.58778525229f;
  Complex sum1 = z[1] + z[4], gap1 = turn_by_sixteenths<kSign>(z[1] - z[4], 4);
  Complex sum2 = z[2] + z[3], gap2 = turn_by_sixteenths<kSign>(z[2] - z[3], 4);
  Complex middle1 = z[0] + kCos1 * sum1 + kCos2 * sum2, side1 = kSin1 * gap1 + kSin2 * gap2;
  Complex middle2 = z[0] + kCos2 * sum1 + kCos1 * sum2, side2 = kSin2 * gap1 - kSin1 * gap2;
  z[0] = z[0] + sum1 + sum2;
  z[1] = middle1 + side1;
  z[2] = middle2 + side2;
  z[3] = middle2 - side2;
  z[4] = middle1 - side1;
}

/// The forward transform of 8 points and 8 zeros, with no work spent on the zeros.
__device__ __forceinline__ void padded_dft(Complex (&z)[8], Complex (&result)[16]) {
  Complex odd[8];
#pragma unroll
  for (int k = 0; k < 8; ++k) odd[k] = turn_by_sixteenths<kForward>(z[k], k);
  dft<kForward>(z);
  dft<kForward>(odd);
#pragma unroll
  for (int k = 0; k < 8; ++k) {
    result[2 * k] = z[k];
    result[2 * k + 1] = odd[k];
  }
}

}  // namespace mri
