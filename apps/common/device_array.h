// An array in device memory that frees itself.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "common/error.h"

namespace app {

/// Its transfers use the default stream, and wait for it.
template <class T>
class DeviceArray {
 public:
  DeviceArray() = default;
  /// The elements are undefined.
  explicit DeviceArray(size_t size) : size_(size) {
    if (size) check(cudaMalloc(&data_, bytes()));
  }
  explicit DeviceArray(std::span<const T> values) : DeviceArray(values.size()) { upload(values); }
  DeviceArray(DeviceArray&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}
  DeviceArray& operator=(DeviceArray&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~DeviceArray() {
    if (data_) cudaFree(data_);
  }

  T* data() { return data_; }
  const T* data() const { return data_; }
  size_t size() const { return size_; }
  size_t bytes() const { return size_ * sizeof(T); }

  /// Does not wait.
  void zero(cudaStream_t stream = nullptr) {
    if (size_) check(cudaMemsetAsync(data_, 0, bytes(), stream));
  }

  /// Replaces the first `values.size()` elements.
  void upload(std::span<const T> values) {
    if (values.size() > size_) throw Error("an upload is larger than its device array");
    if (values.empty()) return;
    check(cudaMemcpy(data_, values.data(), values.size_bytes(), cudaMemcpyHostToDevice));
  }

  /// The first `count` elements.
  std::vector<T> download(size_t count) const {
    if (count > size_) throw Error("a download is larger than its device array");
    std::vector<T> values(count);
    if (count) check(cudaMemcpy(values.data(), data_, count * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }
  std::vector<T> download() const { return download(size_); }

 private:
  T* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace app
