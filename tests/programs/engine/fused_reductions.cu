// Blocks that march through their grid-stride loops together, and then go on one at a time.
#include "check.h"

constexpr int kBlocks = 150, kThreads = 96, kCount = 21 * kBlocks * kThreads + 77;

// `salt` is the same for a block's threads, and so is kept once for each block.
__global__ void sum_by_tree(const int* values, int n, int* sums) {
  __shared__ int partial[128];
  const int salt = values[blockIdx.x] % 7;
  if (blockIdx.x % 5 == 3) return;
  int sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    sum += values[i] ^ salt;
  }
  partial[threadIdx.x] = sum;
  if (threadIdx.x < 32) partial[96 + threadIdx.x] = 0;
  __syncthreads();
  for (unsigned half = 64; half > 0; half /= 2) {
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = partial[0] + salt;
}

__global__ void count_odd_sums(const int* values, int n, int* counts) {
  int sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    sum += values[i];
  }
  const int count = __syncthreads_count(sum & 1);
  if (threadIdx.x == 0) counts[blockIdx.x] = count;
}

int main() {
  std::vector<int> values(kCount);
  for (int i = 0; i < kCount; ++i) values[i] = int(i * 2654435761u >> 20);
  DeviceArray<int> input(values), sums(kBlocks), counts(kBlocks);
  sum_by_tree<<<kBlocks, kThreads>>>(input.data(), kCount, sums.data());
  count_odd_sums<<<kBlocks, kThreads>>>(input.data(), kCount, counts.data());
  CHECK_KERNELS();

  const auto got_sums = sums.to_host(), got_counts = counts.to_host();
  for (int block = 0; block < kBlocks; ++block) {
    const int salt = values[block] % 7;
    int salted = salt, odd = 0;
    for (int thread = 0; thread < kThreads; ++thread) {
      int sum = 0;
      for (int i = block * kThreads + thread; i < kCount; i += kBlocks * kThreads) {
        sum += values[i];
        salted += values[i] ^ salt;
      }
      odd += sum & 1;
    }
    CHECK_EQ(got_sums[block], block % 5 == 3 ? 0 : salted);
    CHECK_EQ(got_counts[block], odd);
  }
}
