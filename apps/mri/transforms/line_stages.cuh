// The stages of a line's FFT. A block transforms blockDim.x lines, one in each lane, so all the
// threads of a row do the same thing to neighboring addresses: that suits a warp and a vector unit
// alike. The blockDim.y rows of threads, the workers, share out the butterflies.
//
//   outer   16 points, half of them zero: reads the line, and leaves 16 shorter problems q
//   middle  radices 2 to 5, in place, until each problem is down to `inner` points
//   inner   2 to 16 points: has the spectrum in registers
//
// The inverse runs the same stages backwards, so no stage reorders anything.
#pragma once

#include "mri/transforms/butterflies.cuh"
#include "mri/transforms/line_fft.h"

namespace mri {

/// How the outer stage reaches the unpadded lines.
enum class Access {
  kColumns,        ///< Neighboring lines are neighbors in memory.
  kRows,           ///< Each line is contiguous, and is read by its own lane.
  kCoalescedRows,  ///< Likewise, but is read by a row of threads.
};

/// The block's lines in shared memory: point j of problem q of each lane.
template <Access kAccess>
struct Tile {
  /// Without it, threads that differ in j would meet in one bank.
  static constexpr int kPadding = kAccess == Access::kCoalescedRows ? 1 : 0;

  __device__ Complex& operator()(int j, int q, int lane = threadIdx.x) const {
    extern __shared__ Complex cells[];
    return cells[j * (16 * int(blockDim.x) + kPadding) + q * int(blockDim.x) + lane];
  }
};

template <class T>
__device__ __forceinline__ T constant_at(const T* table, int index) {
  return __ldg(table + index);
}
__device__ __forceinline__ Complex constant_at(const Complex* table, int index) {
  float2 value = __ldg(reinterpret_cast<const float2*>(table) + index);
  return {value.x, value.y};
}

/// Calls `butterfly(lane, j)` for the calling thread's part of the outer stage.
template <Access kAccess, class Butterfly>
__device__ __forceinline__ void for_each_outer(const LinePlan& plan, Butterfly butterfly) {
  int count = plan.length / 16;
  if constexpr (kAccess == Access::kCoalescedRows) {
    for (int lane = threadIdx.y; lane < int(blockDim.x); lane += blockDim.y) {
      for (int j = threadIdx.x; j < count; j += blockDim.x) butterfly(lane, j);
    }
  } else {
    for (int j = threadIdx.y; j < count; j += blockDim.y) butterfly(threadIdx.x, j);
  }
}

/// `load(lane, n)` gives point n of a line.
template <Access kAccess, class Load>
__device__ __forceinline__ void outer_forward(const LinePlan& plan, Load load) {
  int count = plan.length / 16;
  for_each_outer<kAccess>(plan, [&](int lane, int j) {
    Complex points[8], z[16];
#pragma unroll
    for (int s = 0; s < 8; ++s) {
      int n = j + s * count;
      points[s] = n < plan.points ? load(lane, n) : Complex{};
    }
    padded_dft(points, z);
    Tile<kAccess>()(j, 0, lane) = z[0];
#pragma unroll
    for (int q = 1; q < 16; ++q) {
      Tile<kAccess>()(j, q, lane) = z[q] * constant_at(plan.twiddles, q * count + j);
    }
  });
}

/// `store(lane, n, value)` takes point n of a line.
template <Access kAccess, class Store>
__device__ __forceinline__ void outer_inverse(const LinePlan& plan, Store store) {
  int count = plan.length / 16;
  for_each_outer<kAccess>(plan, [&](int lane, int j) {
    Complex z[16];
    z[0] = Tile<kAccess>()(j, 0, lane);
#pragma unroll
    for (int q = 1; q < 16; ++q) {
      z[q] = Tile<kAccess>()(j, q, lane) * conj(constant_at(plan.twiddles, q * count + j));
    }
    dft<kInverse>(z);
#pragma unroll
    for (int s = 0; s < 8; ++s) {
      int n = j + s * count;
      if (n < plan.points) store(lane, n, z[s]);
    }
  });
}

/// Splits each of `parts` problems of kRadix * `step` points into kRadix of `step`, or joins them.
template <int kSign, int kRadix, Access kAccess>
__device__ __forceinline__ void middle_stage(const LinePlan& plan, int parts, int step) {
  Tile<kAccess> tile;
  for (int i = 0; i < step; ++i) {
    Complex roots[kRadix];
#pragma unroll
    for (int u = 1; u < kRadix; ++u) roots[u] = constant_at(plan.roots, i * u * parts);
    for (int part = 0; part < parts; ++part) {
      int first = part * kRadix * step + i;
      for (int q = threadIdx.y; q < 16; q += blockDim.y) {
        Complex z[kRadix];
#pragma unroll
        for (int u = 0; u < kRadix; ++u) {
          z[u] = tile(first + u * step, q);
          if (kSign == kInverse && u > 0) z[u] = z[u] * conj(roots[u]);
        }
        dft<kSign>(z);
#pragma unroll
        for (int u = 0; u < kRadix; ++u) {
          tile(first + u * step, q) = kSign == kForward && u > 0 ? z[u] * roots[u] : z[u];
        }
      }
    }
  }
}

/// One thread owns problem q of a lane from here to the inner stage, so these need no barrier.
template <int kSign, Access kAccess>
__device__ __forceinline__ void middle_stages(const LinePlan& plan) {
  int count = plan.length / 16;
  int size = kSign == kForward ? count : plan.inner;
  for (int stage = 0; stage < plan.stages; ++stage) {
    int radix = plan.middle >> 4 * (kSign == kForward ? stage : plan.stages - 1 - stage) & 15;
    int step = kSign == kForward ? size / radix : size;
    int parts = count / (step * radix);
    if (radix == 2) middle_stage<kSign, 2, kAccess>(plan, parts, step);
    if (radix == 3) middle_stage<kSign, 3, kAccess>(plan, parts, step);
    if (radix == 4) middle_stage<kSign, 4, kAccess>(plan, parts, step);
    if (radix == 5) middle_stage<kSign, 5, kAccess>(plan, parts, step);
    size = kSign == kForward ? step : step * radix;
  }
}

/// One inner butterfly of the calling lane.
template <int kPoints, Access kAccess>
struct InnerButterfly {
  static constexpr int kSize = kPoints;

  __device__ __forceinline__ void read_and_transform() {
#pragma unroll
    for (int v = 0; v < kPoints; ++v) z[v] = Tile<kAccess>()(first + v, q);
    dft<kForward>(z);
  }
  __device__ __forceinline__ void invert_and_write() {
    dft<kInverse>(z);
#pragma unroll
    for (int v = 0; v < kPoints; ++v) Tile<kAccess>()(first + v, q) = z[v];
  }
  /// Of z[v], between those two.
  __device__ int frequency(int v) const { return lowest + v * spacing; }

  int first, q, lowest, spacing;
  Complex z[kPoints];
};

template <int kPoints, Access kAccess, class Visit>
__device__ __forceinline__ void for_each_inner_of(const LinePlan& plan, Visit visit) {
  int spacing = plan.length / kPoints;
  for (int part = 0; part < spacing / 16; ++part) {
    int lowest = constant_at(plan.frequencies, part);
    for (int q = threadIdx.y; q < 16; q += blockDim.y) {
      InnerButterfly<kPoints, kAccess> butterfly{part * kPoints, q, lowest + q, spacing, {}};
      visit(butterfly);
    }
  }
}

/// Calls `visit(butterfly)` for the calling thread's part of the inner stage.
template <Access kAccess, class Visit>
__device__ __forceinline__ void for_each_inner(const LinePlan& plan, Visit visit) {
  if (plan.inner == 16) for_each_inner_of<16, kAccess>(plan, visit);
  if (plan.inner == 8) for_each_inner_of<8, kAccess>(plan, visit);
  if (plan.inner == 2) for_each_inner_of<2, kAccess>(plan, visit);
}

}  // namespace mri
