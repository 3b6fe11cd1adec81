// Checks that let the program go on, so that one run on a GPU shows every difference.
#pragma once

#include <atomic>
#include <cstring>
#include <thread>

#include "../check.h"

namespace expect {

inline std::atomic<int> failures;

inline void equal(long long actual, long long expected, const char* text, const char* file,
                  int line) {
  if (actual == expected) return;
  std::fprintf(stderr, "%s:%d: %s is %lld, not %lld\n", file, line, text, actual, expected);
  ++failures;
}

inline int exit_status() { return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE; }

}  // namespace expect

#define EXPECT_EQ(actual, ...) \
  expect::equal((long long)(actual), (long long)(__VA_ARGS__), #actual, __FILE__, __LINE__)
#define EXPECT(...) expect::equal(bool(__VA_ARGS__), true, #__VA_ARGS__, __FILE__, __LINE__)
#define EXPECT_OK(...) expect::equal((__VA_ARGS__), 0, #__VA_ARGS__, __FILE__, __LINE__)

/// Also clears the last error.
#define EXPECT_ERROR(call, error) (EXPECT_EQ(call, error), void(cudaGetLastError()))

template <class T>
T read(const T* device_pointer) {
  T value;
  CHECK_CUDA(cudaMemcpy(&value, device_pointer, sizeof value, cudaMemcpyDeviceToHost));
  return value;
}

/// Holds up a stream until it is opened or destroyed.
class Gate {
 public:
  explicit Gate(cudaStream_t stream) { CHECK_CUDA(cudaLaunchHostFunc(stream, wait, this)); }
  ~Gate() { open(); }

  void open() {
    is_open_ = true;
    while (!is_passed_) std::this_thread::yield();
  }

 private:
  static void wait(void* self) {
    auto& gate = *static_cast<Gate*>(self);
    while (!gate.is_open_) std::this_thread::yield();
    gate.is_passed_ = true;
  }

  std::atomic<bool> is_open_{false};
  std::atomic<bool> is_passed_{false};
};

/// Appends a decimal digit, so that the result spells the order of the launches.
static __global__ void append(int* digits, int digit) { *digits = *digits * 10 + digit; }
