#include "dft/device/fields.h"

#include <algorithm>

namespace dft {

Fields::Fields(const Grid& grid, int count, int guard_planes) : grid_size_(grid.size()) {
  auto whole_chunks = [](size_t size) { return (size + kChunkSize - 1) / kChunkSize * kChunkSize; };
  size_t guard = whole_chunks(size_t(guard_planes) * grid.plane_size());
  // Staggered, or the same point of every field would fall into one set of a CPU's cache.
  constexpr size_t kStagger = 96;
  size_t stride = whole_chunks(grid_size_ + guard) + kStagger;
  storage_ = app::DeviceArray<float>(guard + count * stride);
  storage_.zero();
  span_ = {storage_.data() + guard, stride, count};
}

std::vector<float> Fields::download(int field) const {
  std::vector<float> values(grid_size_);
  app::check(
      cudaMemcpy(values.data(), span_[field], grid_size_ * sizeof(float), cudaMemcpyDeviceToHost));
  return values;
}

void Fields::upload(int field, const std::vector<float>& values) {
  size_t bytes = std::min(values.size(), grid_size_) * sizeof(float);
  app::check(cudaMemcpy(span_[field], values.data(), bytes, cudaMemcpyHostToDevice));
}

}  // namespace dft
