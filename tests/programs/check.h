// What the self-checking programs share. A failed check says where it is and ends the program.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <vector>

namespace check {

[[noreturn]] inline void fail(const char* file, int line, const std::string& what) {
  std::fprintf(stderr, "%s:%d: %s\n", file, line, what.c_str());
  std::exit(EXIT_FAILURE);
}

template <class A, class B>
void equal(const A& actual, const B& expected, const char* text, const char* file, int line) {
  if (actual == expected) return;
  std::ostringstream what;
  what.precision(17);
  what << text << " is " << +actual << ", not " << +expected;
  fail(file, line, what.str());
}

}  // namespace check

#define CHECK(...) \
  ((__VA_ARGS__) ? void() : check::fail(__FILE__, __LINE__, "failed: " #__VA_ARGS__))
#define CHECK_EQ(actual, ...) check::equal((actual), (__VA_ARGS__), #actual, __FILE__, __LINE__)
#define CHECK_CUDA(...) check::equal<int, int>((__VA_ARGS__), 0, #__VA_ARGS__, __FILE__, __LINE__)

/// Waits for the kernels launched so far, and checks that they ran.
#define CHECK_KERNELS() (CHECK_CUDA(cudaGetLastError()), CHECK_CUDA(cudaDeviceSynchronize()))

/// In device code: prints the condition and the thread, and makes the launch fail.
#define DEVICE_CHECK(...) \
  ((__VA_ARGS__) ? void() : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __func__))

/// Device memory that starts as zeros or as a copy.
template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(const std::vector<T>& values) : size_(values.size()) {
    CHECK_CUDA(cudaMalloc(&data_, size_ * sizeof(T)));
    CHECK_CUDA(cudaMemcpy(data_, values.data(), size_ * sizeof(T), cudaMemcpyHostToDevice));
  }
  explicit DeviceArray(size_t size) : DeviceArray(std::vector<T>(size)) {}
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(data_); }

  T* data() const { return data_; }
  size_t size() const { return size_; }

  /// Waits for the kernels, and checks that they ran.
  std::vector<T> to_host() const {
    CHECK_KERNELS();
    std::vector<T> values(size_);
    CHECK_CUDA(cudaMemcpy(values.data(), data_, size_ * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  T* data_ = nullptr;
  size_t size_;
};
