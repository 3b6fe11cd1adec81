#include "../harness/on_opencl.h"
#include "problem.h"

constexpr const char* kSource = R"(
enum { kTile = 16 };

kernel void matmul(global const float* a, global const float* b, global float* c, int n) {
  local float a_tile[kTile][kTile], b_tile[kTile][kTile];
  const int tx = get_local_id(0), ty = get_local_id(1);
  const int column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int first = 0; first < n; first += kTile) {
    a_tile[ty][tx] = a[row * n + first + tx];
    b_tile[ty][tx] = b[(first + ty) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < kTile; ++k) sum += a_tile[ty][k] * b_tile[k][tx];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
})";

int main() {
  const Problem problem;
  const bench::Buffer<float> a(problem.a), b(problem.b), c(kSize * kSize);
  const bench::Kernel matmul(kSource, "matmul");
  const bench::Extent grid{kSize / kTile, kSize / kTile}, block{kTile, kTile};
  bench::measure_kernels([&] { matmul.launch(grid, block, a, b, c, kSize); });
  return bench::check(problem, c.read());
}
