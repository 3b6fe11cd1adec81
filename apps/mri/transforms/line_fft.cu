#include "mri/transforms/line_fft.h"

#include <cmath>
#include <numbers>
#include <optional>
#include <vector>

#include "mri/kernels.cuh"
#include "mri/transforms/line_stages.cuh"

namespace mri {
namespace {

using WarpColumns = Layout<false, false>;
using WarpRows = Layout<true, false>;
using VectorColumns = Layout<false, true>;
using VectorRows = Layout<true, true>;

/// Finds the block's lines, with and without padding. blockIdx.y counts the batch.
template <class Layout>
struct Lines {
  static constexpr bool kAreColumns = !Layout::kAreRows;

  __device__ Lines(const LinePlan& plan, int count, int block = blockIdx.x)
      : points(plan.points), count(count) {
    int first = block * blockDim.x;
    size_t earlier = size_t(blockIdx.y) * count;
    start = earlier * points + (kAreColumns ? first : size_t(first) * points);
    spectrum_start =
        kAreColumns ? earlier * plan.length + first : spectrum_index(first, 0, plan.length);
  }

  /// The last block of columns may have idle lanes, which transform zeros.
  __device__ Complex load(const Complex* at) const { return has_own() ? *at : Complex{}; }
  __device__ void store(Complex* at, Complex value) const {
    if (has_own()) *at = value;
  }
  __device__ bool has_own() const { return !kAreColumns || thread_index() < count; }

  __device__ size_t point(int lane, int n) const {
    return start + (kAreColumns ? n * count + lane : lane * points + n);
  }
  /// In the calling lane's spectrum.
  __device__ size_t frequency(int k) const {
    return spectrum_start + (k * (kAreColumns ? count : kRowGroup) + int(threadIdx.x));
  }

  int points, count;
  size_t start, spectrum_start;
};

template <class Layout>
__global__ void forward_lines(LinePlan plan, const Complex* __restrict__ input,
                              Complex* __restrict__ spectra, int count) {
  Lines<Layout> lines(plan, count);
  outer_forward<Layout>(plan,
                        [&](int lane, int n) { return lines.load(input + lines.point(lane, n)); });
  __syncthreads();
  middle_stages<kForward, Layout>(plan);
  for_each_inner<Layout>(plan, [&](auto& butterfly) {
    butterfly.read_and_transform();
#pragma unroll
    for (int v = 0; v < butterfly.kSize; ++v) {
      lines.store(spectra + lines.frequency(butterfly.frequency(v)), butterfly.z[v]);
    }
  });
}

template <class Layout>
__global__ void inverse_lines(LinePlan plan, const Complex* __restrict__ spectra,
                              Complex* __restrict__ output, int count) {
  Lines<Layout> lines(plan, count);
  for_each_inner<Layout>(plan, [&](auto& butterfly) {
#pragma unroll
    for (int v = 0; v < butterfly.kSize; ++v) {
      butterfly.z[v] = lines.load(spectra + lines.frequency(butterfly.frequency(v)));
    }
    butterfly.invert_and_write();
  });
  middle_stages<kInverse, Layout>(plan);
  __syncthreads();
  outer_inverse<Layout>(plan, [&](int lane, int n, Complex value) {
    lines.store(output + lines.point(lane, n), value);
  });
}

template <class Layout>
__global__ void filter_lines(LinePlan plan, Complex* rows, const float* __restrict__ gains,
                             int count) {
  // Backwards: the rows that the last pass wrote last, and the next reads first, are in the cache.
  Lines<Layout> lines(plan, count, gridDim.x - 1 - blockIdx.x);
  outer_forward<Layout>(plan, [&](int lane, int n) { return rows[lines.point(lane, n)]; });
  __syncthreads();
  middle_stages<kForward, Layout>(plan);
  for_each_inner<Layout>(plan, [&](auto& butterfly) {
    butterfly.read_and_transform();
#pragma unroll
    for (int v = 0; v < butterfly.kSize; ++v) {
      butterfly.z[v] = gains[lines.frequency(butterfly.frequency(v))] * butterfly.z[v];
    }
    butterfly.invert_and_write();
  });
  middle_stages<kInverse, Layout>(plan);
  __syncthreads();
  outer_inverse<Layout>(
      plan, [&](int lane, int n, Complex value) { rows[lines.point(lane, n)] = value; });
}

struct Factors {
  int inner;
  std::vector<int> middle;
};

/// Nothing if the length has a prime factor above 5.
std::optional<Factors> factorize(int length) {
  int rest = length / 16;
  Factors factors{rest % 16 == 0 ? 16 : rest % 8 == 0 ? 8 : 2, {}};
  rest /= factors.inner;
  for (int radix : {5, 4, 3, 2}) {
    for (; rest % radix == 0; rest /= radix) factors.middle.push_back(radix);
  }
  return rest == 1 ? std::optional(factors) : std::nullopt;
}

/// The middle stages leave the inner butterflies in digit-reversed order.
std::vector<int> lowest_frequencies(const std::vector<int>& radices) {
  std::vector<int> lowest{0};
  for (int radix : radices) {
    std::vector<int> split;
    for (int frequency : lowest) {
      for (int u = 0; u < radix; ++u) split.push_back(frequency + u * 16 * int(lowest.size()));
    }
    lowest = std::move(split);
  }
  return lowest;
}

Complex root_of_unity(int power, int order) {
  double angle = -2 * std::numbers::pi * power / order;
  return {float(std::cos(angle)), float(std::sin(angle))};
}

int tile_bytes(int length, int lanes) { return length / 16 * 17 * lanes * sizeof(Complex); }

}  // namespace

int LineFft::padded_length(int points) {
  int length = (2 * points + 31) / 32 * 32;
  while (!factorize(length)) length += 32;
  return length;
}

LineFft::LineFft(int points, const Tuning& tuning) : tuning_(tuning) {
  int length = padded_length(points), count = length / 16;
  Factors factors = factorize(length).value_or(Factors{});
  std::vector<Complex> twiddles(length), roots(count);
  for (int j = 0; j < count; ++j) {
    roots[j] = root_of_unity(j, count);
    for (int q = 0; q < 16; ++q) twiddles[q * count + j] = root_of_unity(q * j, length);
  }
  twiddles_ = app::DeviceArray<Complex>(twiddles);
  roots_ = app::DeviceArray<Complex>(roots);
  frequencies_ = app::DeviceArray<int>(lowest_frequencies(factors.middle));
  plan_ = {points, length,           factors.inner, 0,
           0,      twiddles_.data(), roots_.data(), frequencies_.data()};
  for (int radix : factors.middle) plan_.middle |= radix << 4 * plan_.stages++;

  int device = 0, limit = 0;
  app::check(cudaGetDevice(&device));
  app::check(cudaDeviceGetAttribute(&limit, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
  for (int* lanes : {&tuning_.column_lanes, &tuning_.row_lanes}) {
    while (*lanes > 1 && tile_bytes(length, *lanes) > limit) *lanes /= 2;
  }
}

template <class... Arguments>
void LineFft::launch(void (*kernel)(LinePlan, Arguments...), int lanes, int lines, int batch,
                     Arguments... arguments) const {
  constexpr int kDefaultSharedLimit = 48 * 1024;
  int bytes = tile_bytes(plan_.length, lanes);
  if (bytes > kDefaultSharedLimit) {
    app::check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  }
  dim3 grid(divide_up(lines, lanes), batch), block(lanes, tuning_.workers);
  kernel<<<grid, block, bytes>>>(plan_, arguments...);
  check_launch();
}

void LineFft::forward_columns(const Complex* columns, Complex* spectra, int width,
                              int batch) const {
  auto* kernel = tuning_.vector_unit ? forward_lines<VectorColumns> : forward_lines<WarpColumns>;
  launch(kernel, tuning_.column_lanes, width, batch, columns, spectra, width);
}

void LineFft::inverse_columns(const Complex* spectra, Complex* columns, int width,
                              int batch) const {
  auto* kernel = tuning_.vector_unit ? inverse_lines<VectorColumns> : inverse_lines<WarpColumns>;
  launch(kernel, tuning_.column_lanes, width, batch, spectra, columns, width);
}

void LineFft::forward_rows(const Complex* rows, Complex* spectra, int count) const {
  auto* kernel = tuning_.vector_unit ? forward_lines<VectorRows> : forward_lines<WarpRows>;
  launch(kernel, tuning_.row_lanes, count, 1, rows, spectra, count);
}

void LineFft::inverse_rows(const Complex* spectra, Complex* rows, int count) const {
  auto* kernel = tuning_.vector_unit ? inverse_lines<VectorRows> : inverse_lines<WarpRows>;
  launch(kernel, tuning_.row_lanes, count, 1, spectra, rows, count);
}

void LineFft::filter_rows(Complex* rows, const float* gains, int count, int batch) const {
  auto* kernel = tuning_.vector_unit ? filter_lines<VectorRows> : filter_lines<WarpRows>;
  launch(kernel, tuning_.row_lanes, count, batch, rows, gains, count);
}

}  // namespace mri
