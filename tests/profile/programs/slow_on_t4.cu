// More advice, marked as in wasteful.cu. It holds for a GPU that is slow at doubles.
#include <vector>

constexpr int kCount = 1 << 16;
constexpr int kBytes = kCount * sizeof(float);

__device__ int global_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <class Real>
__global__ void iterate(float* x, int rounds) {
  Real value = x[global_index()];
  for (int i = 0; i < rounds; ++i) value = value * value + Real(0.1);  // expect double-precision
  x[global_index()] = value;
}

__global__ void rotate(float* x, int first) {
  float window[16];
  for (int i = 0; i < 16; ++i) window[(first + i) % 16] = i;  // expect local-memory
  x[global_index()] = window[threadIdx.x % 16];
}

__global__ void odd_blocks(float* x, int rounds) {
  float value = threadIdx.x;  // expect partial-warp
  for (int i = 0; i < rounds; ++i) value = value * value + 1;
  x[global_index()] = value;
}

int main() {
  std::vector<float> host(kCount);
  float *x, *pinned;
  cudaMalloc(&x, kBytes);
  cudaMallocHost(&pinned, kBytes);
  for (int round = 0; round < 4; ++round) {
    host[0] = round + 1;
    cudaMemcpy(x, host.data(), kBytes, cudaMemcpyHostToDevice);  // expect pageable-copy
    iterate<float><<<kCount / 256, 256>>>(x, 1);
    cudaMemcpy(pinned, x, kBytes, cudaMemcpyDeviceToHost);
  }
  iterate<double><<<kCount / 256, 256>>>(x, 64);
  rotate<<<kCount / 256, 256>>>(x, 3);
  odd_blocks<<<kCount / 40, 40>>>(x, 64);
  cudaFree(x);
  cudaFreeHost(pinned);
  return cudaGetLastError() != cudaSuccess;
}
