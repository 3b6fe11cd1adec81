// Functions on a grid, in device memory.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <vector>

#include "common/device_array.h"
#include "dft/geometry.h"

namespace dft {

/// Kernels that sum over a grid take this many points at a time, and read zeros past its end.
inline constexpr int kChunkSize = 1024;

/// Fields of one grid, as a kernel sees them.
struct FieldSpan {
  float* data = nullptr;
  size_t stride = 0;
  int count = 0;

  __host__ __device__ float* operator[](int field) const { return data + field * stride; }
  FieldSpan first(int fields) const { return {data, stride, fields}; }
  FieldSpan only(int field) const { return {(*this)[field], stride, 1}; }
};

/// Fields that start as zero, with planes of zeros before and after each for stencils to read.
class Fields {
 public:
  Fields() = default;
  Fields(const Grid& grid, int count, int guard_planes = 2);

  operator FieldSpan() const { return span_; }
  FieldSpan span() const { return span_; }
  float* operator[](int field) const { return span_[field]; }
  int count() const { return span_.count; }

  std::vector<float> download(int field) const;
  void upload(int field, const std::vector<float>& values);

 private:
  app::DeviceArray<float> storage_;
  FieldSpan span_;
  size_t grid_size_ = 0;
};

}  // namespace dft
