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

/// Lines are rows if each is contiguous, and columns if neighboring lines are neighbors in memory.
template <bool kRows, bool kVectorUnit>
struct Layout {
  static constexpr bool kAreRows = kRows;
  /// Rows are read by a row of threads each, and not by the lane that will transform them.
  static constexpr bool kCoalescesRows = kRows && !kVectorUnit;
  /// A GPU moves a complex number with one instruction. A vector unit would have to shuffle it.
  static constexpr bool kSplitsParts = kVectorUnit;
};

/// The block's lines in shared memory: point j of problem q of each lane.
template <class Layout>
struct Tile {
  __device__ static Complex get(int j, int q, int lane = threadIdx.x) {
    if constexpr (!Layout::kSplitsParts) return row(j, q)[lane];
    const float* parts = &row(j, q)->re;
    return {parts[lane], parts[int(blockDim.x) + lane]};
  }

  __device__ static void set(Complex value, int j, int q, int lane = threadIdx.x) {
    if constexpr (Layout::kSplitsParts) {
      float* parts = &row(j, q)->re;
      parts[lane] = value.re;
      parts[int(blockDim.x) + lane] = value.im;
    } else {
      row(j, q)[lane] = value;
    }
  }

  __device__ static Complex* row(int j, int q) {
    extern __shared__ Complex cells[];
    // Unpadded, points that differ in j would meet in one bank, or in one set of a CPU's cache.
    int lanes = blockDim.x, padding = Layout::kCoalescesRows ? 1 : lanes;
    return cells + (j * (16 * lanes + padding) + q * lanes);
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
template <class Layout, class Butterfly>
__device__ __forceinline__ void for_each_outer(const LinePlan& plan, Butterfly butterfly) {
  int count = plan.length / 16;
  if constexpr (Layout::kCoalescesRows) {
    for (int lane = threadIdx.y; lane < int(blockDim.x); lane += blockDim.y) {
      for (int j = threadIdx.x; j < count; j += blockDim.x) butterfly(lane, j);
    }
  } else {
    for (int j = threadIdx.y; j < count; j += blockDim.y) butterfly(threadIdx.x, j);
  }
}

/// `load(lane, n)` gives point n of a line.
template <class Layout, class Load>
__device__ __forceinline__ void outer_forward(const LinePlan& plan, Load load) {
  int count = plan.length / 16;
  for_each_outer<Layout>(plan, [&](int lane, int j) {
    Complex points[8], z[16];
#pragma unroll
    for (int s = 0; s < 8; ++s) {
      int n = j + s * count;
      points[s] = n < plan.points ? load(lane, n) : Complex{};
    }
    padded_dft(points, z);
    Tile<Layout>::set(z[0], j, 0, lane);
#pragma unroll
    for (int q = 1; q < 16; ++q) {
      Tile<Layout>::set(z[q] * constant_at(plan.twiddles, q * count + j), j, q, lane);
    }
  });
}

/// `store(lane, n, value)` takes point n of a line.
template <class Layout, class Store>
__device__ __forceinline__ void outer_inverse(const LinePlan& plan, Store store) {
  int count = plan.length / 16;
  for_each_outer<Layout>(plan, [&](int lane, int j) {
    Complex z[16];
    z[0] = Tile<Layout>::get(j, 0, lane);
#pragma unroll
    for (int q = 1; q < 16; ++q) {
      z[q] = Tile<Layout>::get(j, q, lane) * conj(constant_at(plan.twiddles, q * count + j));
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
template <int kSign, int kRadix, class Layout>
__device__ __forceinline__ void middle_stage(const LinePlan& plan, int parts, int step) {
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
          z[u] = Tile<Layout>::get(first + u * step, q);
          if (kSign == kInverse && u > 0) z[u] = z[u] * conj(roots[u]);
        }
        dft<kSign>(z);
#pragma unroll
        for (int u = 0; u < kRadix; ++u) {
          Tile<Layout>::set(kSign == kForward && u > 0 ? z[u] * roots[u] : z[u], first + u * step,
                            q);
        }
      }
    }
  }
}

/// One thread owns problem q of a lane from here to the inner stage, so these need no barrier.
template <int kSign, class Layout>
__device__ __forceinline__ void middle_stages(const LinePlan& plan) {
  int count = plan.length / 16;
  int size = kSign == kForward ? count : plan.inner;
  for (int stage = 0; stage < plan.stages; ++stage) {
    int radix = plan.middle >> 4 * (kSign == kForward ? stage : plan.stages - 1 - stage) & 15;
    int step = kSign == kForward ? size / radix : size;
    int parts = count / (step * radix);
    if (radix == 2) middle_stage<kSign, 2, Layout>(plan, parts, step);
    if (radix == 3) middle_stage<kSign, 3, Layout>(plan, parts, step);
    if (radix == 4) middle_stage<kSign, 4, Layout>(plan, parts, step);
    if (radix == 5) middle_stage<kSign, 5, Layout>(plan, parts, step);
    size = kSign == kForward ? step : step * radix;
  }
}

/// One inner butterfly of the calling lane.
template <int kPoints, class Layout>
struct InnerButterfly {
  static constexpr int kSize = kPoints;

  __device__ __forceinline__ void read_and_transform() {
#pragma unroll
    for (int v = 0; v < kPoints; ++v) z[v] = Tile<Layout>::get(first + v, q);
    dft<kForward>(z);
  }
  __device__ __forceinline__ void invert_and_write() {
    dft<kInverse>(z);
#pragma unroll
    for (int v = 0; v < kPoints; ++v) Tile<Layout>::set(z[v], first + v, q);
  }
  /// Of z[v], between those two.
  __device__ int frequency(int v) const { return lowest + v * spacing; }

  int first, q, lowest, spacing;
  Complex z[kPoints];
};

template <int kPoints, class Layout, class Visit>
__device__ __forceinline__ void for_each_inner_of(const LinePlan& plan, Visit visit) {
  int spacing = plan.length / kPoints;
  for (int part = 0; part < spacing / 16; ++part) {
    int lowest = constant_at(plan.frequencies, part);
    for (int q = threadIdx.y; q < 16; q += blockDim.y) {
      InnerButterfly<kPoints, Layout> butterfly{part * kPoints, q, lowest + q, spacing, {}};
      visit(butterfly);
    }
  }
}

/// Calls `visit(butterfly)` for the calling thread's part of the inner stage.
template <class Layout, class Visit>
__device__ __forceinline__ void for_each_inner(const LinePlan& plan, Visit visit) {
  if (plan.inner == 16) for_each_inner_of<16, Layout>(plan, visit);
  if (plan.inner == 8) for_each_inner_of<8, Layout>(plan, visit);
  if (plan.inner == 2) for_each_inner_of<2, Layout>(plan, visit);
}

}  // namespace mri
