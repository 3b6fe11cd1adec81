#include "../harness/on_cuda.h"
#include "problem.h"

// A block for each macroblock, which it keeps in shared memory, and a thread for each displacement.
__global__ void sad(const uint8_t* frame, const uint8_t* previous, uint16_t* sums, int width,
                    int padded_width) {
  __shared__ uint8_t macroblock[kMacroblock][kMacroblock];
  const int dx = threadIdx.x, dy = threadIdx.y;
  const int left = blockIdx.x * kMacroblock, top = blockIdx.y * kMacroblock;
  if (dx < kMacroblock && dy < kMacroblock) {
    macroblock[dy][dx] = frame[(top + dy) * width + left + dx];
  }
  __syncthreads();

  int sum = 0;
  for (int y = 0; y < kMacroblock; ++y) {
    for (int x = 0; x < kMacroblock; ++x) {
      sum += abs(macroblock[y][x] - previous[(top + dy + y) * padded_width + left + dx + x]);
    }
  }
  const int index = blockIdx.y * gridDim.x + blockIdx.x;
  sums[(index * kRange + dy) * kRange + dx] = sum;
}

int main() {
  const Problem problem;
  const bench::Buffer<uint8_t> frame(problem.frame), previous(problem.previous);
  const bench::Buffer<uint16_t> sums(kSums);
  const dim3 grid(kColumns, kRows), block(kRange, kRange);
  bench::measure_kernels(
      [&] { sad<<<grid, block>>>(frame, previous, sums, kWidth, kPaddedWidth); });
  return bench::check(problem, sums.read());
}
