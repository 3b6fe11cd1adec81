// A file of cases is one program, whose argument chooses a case. A comment `NAME: KIND` marks each
// line at which `heddle check` must find something in that case. A case without marks is correct.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

struct Case {
  const char* name;
  void (*run)();
  const Case* next;
};

inline const Case* all_cases = nullptr;

#define CASE(name)                                                        \
  void case_##name();                                                     \
  static const Case entry_##name = {#name, case_##name, all_cases};       \
  static const bool is_listed_##name = (all_cases = &entry_##name, true); \
  void case_##name()

#define TID (blockIdx.x * blockDim.x + threadIdx.x)

constexpr unsigned kAllLanes = 0xffffffff;

/// Device memory that starts as zeros.
template <class T>
struct Array {
  explicit Array(size_t count) {
    cudaMalloc(&data, count * sizeof(T));
    cudaMemset(data, 0, count * sizeof(T));
  }
  Array(const Array&) = delete;
  ~Array() { cudaFree(data); }
  operator T*() const { return data; }

  T* data = nullptr;
};

/// Device memory that nothing has written.
template <class T>
struct Fresh {
  explicit Fresh(size_t count) { cudaMalloc(&data, count * sizeof(T)); }
  Fresh(const Fresh&) = delete;
  ~Fresh() { cudaFree(data); }
  operator T*() const { return data; }

  T* data = nullptr;
};

struct Stream {
  explicit Stream(unsigned flags = cudaStreamDefault) { cudaStreamCreateWithFlags(&handle, flags); }
  ~Stream() { cudaStreamDestroy(handle); }
  operator cudaStream_t() const { return handle; }

  void wait_for(cudaStream_t other) const {
    cudaEvent_t event = nullptr;
    cudaEventCreate(&event);
    cudaEventRecord(event, other);
    cudaStreamWaitEvent(handle, event);
    cudaEventDestroy(event);
  }

  cudaStream_t handle = nullptr;
};

struct Pinned {
  explicit Pinned(size_t count) {
    cudaMallocHost(&data, count * sizeof(int));
    std::memset(data, 0, count * sizeof(int));
  }
  ~Pinned() { cudaFreeHost(data); }
  int* data = nullptr;
};

// NOLINTNEXTLINE(misc-definitions-in-headers): each program is one source file.
int main(int argc, char** argv) {
  for (const Case* each = all_cases; each != nullptr && argc == 2; each = each->next) {
    if (std::strcmp(each->name, argv[1]) != 0) continue;
    each->run();
    cudaDeviceSynchronize();
    std::puts("done");
    return 0;
  }
  return 2;
}
