// The checker's worst case for memory: each element is written, and read by several threads.
// Usage: check-growth float|char MIB

#include "harness/on_cuda.h"

template <class T>
__global__ void smooth(const T* in, T* out, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = (in[max(i - 1, 0)] + in[i] + in[min(i + 1, count - 1)]) / 3;
}

template <class T>
void smooth_twice(int mebibytes) {
  const int count = (mebibytes << 20) / (2 * sizeof(T));
  const bench::Buffer<T> first(count), second(count);
  smooth<T><<<count / 256, 256>>>(first, second, count);
  smooth<T><<<count / 256, 256>>>(second, first, count);
  bench::require(cudaDeviceSynchronize());
}

int main(int argc, char** argv) {
  const int mebibytes = argc == 3 ? std::atoi(argv[2]) : 0;
  if (mebibytes < 1 || mebibytes > 1024) bench::fail("usage", "check-growth float|char MIB");
  std::strcmp(argv[1], "char") == 0 ? smooth_twice<char>(mebibytes)
                                    : smooth_twice<float>(mebibytes);
}
