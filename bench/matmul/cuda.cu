#include "../harness/on_cuda.h"
#include "problem.h"

__global__ void matmul(const float* a, const float* b, float* c, int n) {
  __shared__ float a_tile[kTile][kTile], b_tile[kTile][kTile];
  const int tx = threadIdx.x, ty = threadIdx.y;
  const int column = blockIdx.x * kTile + tx, row = blockIdx.y * kTile + ty;
  float sum = 0;
  for (int first = 0; first < n; first += kTile) {
    a_tile[ty][tx] = a[row * n + first + tx];
    b_tile[ty][tx] = b[(first + ty) * n + column];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += a_tile[ty][k] * b_tile[k][tx];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

int main() {
  const Problem problem;
  const bench::Buffer<float> a(problem.a), b(problem.b), c(kSize * kSize);
  const dim3 grid(kSize / kTile, kSize / kTile), block(kTile, kTile);
  bench::measure_kernels([&] { matmul<<<grid, block>>>(a, b, c, kSize); });
  return bench::check(problem, c.read());
}
