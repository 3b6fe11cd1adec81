#include "dft/device/launch.cuh"
#include "dft/device/sums.h"

namespace dft {
namespace {

__global__ void add_parts(double* totals, const float* partials, int parts) {
  const float* mine = partials + size_t(blockIdx.x) * parts;
  double sum = 0;
#pragma unroll 8
  for (int first = 0; first < parts; first += kWarpSize) {
    int part = first + threadIdx.x;
    sum += part < parts ? mine[part] : 0;
  }
  sum = warp_sum(sum);
  if (threadIdx.x == 0) totals[blockIdx.x] = sum;
}

/// Generous with small arrays, since a GPU stops to free one.
template <class T>
void reserve(app::DeviceArray<T>& array, size_t size) {
  constexpr size_t kLeastSize = 1 << 15;
  if (array.size() < size) array = app::DeviceArray<T>(size + kLeastSize);
}

}  // namespace

float* Sums::begin(int count, int parts) {
  count_ = count;
  parts_ = parts;
  reserve(partials_, size_t(count) * parts);
  reserve(totals_, count);
  return partials_.data();
}

std::vector<double> Sums::collect() {
  launch(add_parts, count_, kWarpSize, totals_.data(), partials_.data(), parts_);
  return totals_.download(count_);
}

const float* Coefficients::send(std::span<const double> values) {
  std::vector<float> rounded(values.begin(), values.end());
  reserve(values_, rounded.size());
  // From pageable memory, the call has taken its copy by the time it returns.
  app::check(cudaMemcpyAsync(values_.data(), rounded.data(), rounded.size() * sizeof(float),
                             cudaMemcpyHostToDevice));
  return values_.data();
}

}  // namespace dft
