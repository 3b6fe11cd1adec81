// Device memory for kernels whose accesses matter and whose results do not.
#pragma once

#include <cstdio>
#include <vector>

struct Buffer {
  static constexpr size_t kWords = 1 << 20;

  /// Holds pseudo-random integers below `limit`, or zeros.
  explicit Buffer(unsigned limit = 1) {
    std::vector<unsigned> words(kWords);
    unsigned state = limit;
    for (unsigned& word : words) {
      state = state * 1664525 + 1013904223;
      word = (state >> 8) % limit;
    }
    cudaMalloc(&address, 4 * kWords);
    cudaMemcpy(address, words.data(), 4 * kWords, cudaMemcpyHostToDevice);
  }
  ~Buffer() { cudaFree(address); }

  template <class T>
  operator T*() const {
    return static_cast<T*>(address);
  }

  void* address = nullptr;
};

/// Holds pseudo-random floats from 0 to 1.
struct Floats : Buffer {
  explicit Floats(unsigned state) {
    std::vector<float> values(kWords);
    for (float& value : values) {
      state = state * 1664525 + 1013904223;
      value = (state >> 8) / 16777216.0F;
    }
    cudaMemcpy(address, values.data(), 4 * kWords, cudaMemcpyHostToDevice);
  }
};

/// Holds the ascending offsets of 4096 rows, each of which has up to `longest` entries.
struct RowStarts : Buffer {
  explicit RowStarts(unsigned longest) {
    std::vector<unsigned> starts(4097);
    unsigned state = longest;
    for (size_t i = 1; i < starts.size(); ++i) {
      state = state * 1664525 + 1013904223;
      starts[i] = starts[i - 1] + (state >> 8) % (longest + 1);
    }
    cudaMemcpy(address, starts.data(), 4 * starts.size(), cudaMemcpyHostToDevice);
  }
};

inline int finish() {
  cudaError_t error = cudaDeviceSynchronize();
  if (error == cudaSuccess) error = cudaGetLastError();
  if (error != cudaSuccess) std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
  return error != cudaSuccess;
}

__device__ inline int global_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
