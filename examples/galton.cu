// A Galton board: random numbers, a histogram by atomics, and a sum by warp shuffles.
#include <algorithm>
#include <string>

#include "common.h"

constexpr int kBlocks = 256, kThreads = 256, kBallsEach = 32, kPegs = 16, kBins = kPegs + 1;

/// The number of pegs at which the ball goes right.
__host__ __device__ int drop(unsigned ball) {
  int bin = 0;
  for (int peg = 0; peg < kPegs; ++peg) {
    unsigned hash = (ball * kPegs + peg) * 0x9e3779b9u;
    hash = (hash ^ hash >> 16) * 0x85ebca6bu;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35u;
    bin += hash >> 31;
  }
  return bin;
}

/// counts[kBins] gets the sum of all the balls' bins.
__global__ void galton(int* counts) {
  __shared__ int bins[kBins];
  if (threadIdx.x < kBins) bins[threadIdx.x] = 0;
  __syncthreads();

  int sum = 0;
  for (int i = 0; i < kBallsEach; ++i) {
    const int bin = drop((blockIdx.x * blockDim.x + threadIdx.x) * kBallsEach + i);
    atomicAdd(&bins[bin], 1);
    sum += bin;
  }
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0u, sum, distance);
  if (threadIdx.x % warpSize == 0) atomicAdd(&counts[kBins], sum);

  __syncthreads();
  if (threadIdx.x < kBins) atomicAdd(&counts[threadIdx.x], bins[threadIdx.x]);
}

int main() {
  constexpr int kBalls = kBlocks * kThreads * kBallsEach;
  std::vector<int> plain(kBins + 1);
  int* on_device = to_device(plain);
  const double kernel_ms = kernel_milliseconds([&] {
    check(cudaMemset(on_device, 0, plain.size() * sizeof(int)));
    galton<<<kBlocks, kThreads>>>(on_device);
  });
  const double plain_ms = milliseconds([&] {
    for (int ball = 0; ball < kBalls; ++ball) {
      const int bin = drop(ball);
      ++plain[bin];
      plain[kBins] += bin;
    }
  });

  const std::vector<int> counts = to_host(on_device, plain.size());
  for (int bin = 0; bin < kBins; ++bin) {
    printf("%2d %7d %s\n", bin, counts[bin],
           std::string(300LL * counts[bin] / kBalls, '#').c_str());
  }
  printf("the mean of %d balls is %.4f; the counts %s plain C++\n", kBalls,
         1.0 * counts[kBins] / kBalls, counts == plain ? "agree with" : "DIFFER from");
  print_speed(kernel_ms, plain_ms);
  return counts == plain ? 0 : 1;
}
