// A kernel is compiled for the first time while the process exits.
#include <unistd.h>

#include "check.h"

__global__ void early(int* out) { out[threadIdx.x] = 1; }

__global__ void late(int* out, int shift) {
  __shared__ int values[64];
  values[threadIdx.x] = out[threadIdx.x] + threadIdx.x;
  __syncthreads();
  for (int i = 0; i < shift; ++i) out[threadIdx.x] += values[(threadIdx.x + i) % 64];
}

struct Late {
  ~Late() {
    late<<<1, 64>>>(words, 2);
    int first = 0;
    cudaError_t status = cudaMemcpy(&first, words, sizeof first, cudaMemcpyDeviceToHost);
    // NVIDIA's runtime may already have shut down.
    if (status == cudaSuccess ? first != 4 : status != cudaErrorCudartUnloading) _exit(1);
  }

  int* words = nullptr;
} at_exit;

int main() {
  setenv("HEDDLE_VERIFY", "1", 1);  // Makes the compiler run even if the cache has the kernels.
  CHECK_CUDA(cudaMalloc(&at_exit.words, 64 * sizeof(int)));
  early<<<1, 64>>>(at_exit.words);
  CHECK_KERNELS();
}
