// nvcc: -rdc=true
// Kernels that launch kernels: order, depth, errors, copies and memory.
#include <memory>

#include "check.h"

__device__ unsigned long long trail;

__global__ void append(int digit) { trail = trail * 10 + digit; }

__global__ void append_and_descend(int digit) {
  trail = trail * 10 + digit;
  append<<<1, 1>>>(digit + 1);
}

__global__ void in_order() {
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(9);
  append_and_descend<<<1, 1>>>(1);
  append<<<1, 1>>>(3);
}

struct Range {
  char tag;
  double* values;
  short size;
};

__global__ void halve(Range range) {
  if (range.size == 1) {
    range.values[0] += range.tag;
    return;
  }
  cudaStream_t stream;
  DEVICE_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
  short half = range.size / 2;
  Range part = {char(range.tag + 1), range.values + threadIdx.x * half, half};
  halve<<<1, half == 1 ? 1 : 2, 0, stream>>>(part);
  cudaStreamDestroy(stream);
}

__global__ void errors_belong_to_one_thread() {
  if (threadIdx.x == 5) append<<<1, 2000>>>(0);
  __syncthreads();
  cudaError_t expected = threadIdx.x == 5 ? cudaErrorInvalidConfiguration : cudaSuccess;
  DEVICE_CHECK(cudaPeekAtLastError() == expected);
  DEVICE_CHECK(cudaGetErrorString(cudaGetLastError())[0] == (threadIdx.x == 5 ? 'i' : 'n'));
  DEVICE_CHECK(cudaGetLastError() == cudaSuccess);
}

__global__ void release(int* memory) { cudaFree(memory); }

__global__ void fill_and_copy(int* out) {
  int* scratch;
  DEVICE_CHECK(cudaMalloc(&scratch, 16) == cudaSuccess);
  cudaMemsetAsync(scratch, 1, 16);
  cudaMemcpyAsync(out, scratch, 16, cudaMemcpyDeviceToDevice);
  release<<<1, 1>>>(scratch);
}

// The host's functions are not overloaded.
using DevicePointer = std::unique_ptr<void, decltype(&cudaFree)>;

int main() {
  in_order<<<1, 1>>>();
  unsigned long long digits = 0;
  CHECK_CUDA(cudaMemcpyFromSymbol(&digits, trail, sizeof digits));
  CHECK_EQ(digits, 1239ULL);

  DeviceArray<double> leaves(256);
  halve<<<1, 2>>>({0, leaves.data(), 256});
  CHECK(leaves.to_host() == std::vector<double>(256, 8));

  errors_belong_to_one_thread<<<2, 40>>>();
  DeviceArray<int> words(4);
  fill_and_copy<<<1, 1>>>(words.data());
  CHECK(words.to_host() == std::vector<int>(4, 0x01010101));
}
