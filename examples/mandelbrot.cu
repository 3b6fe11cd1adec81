// The Mandelbrot set: a loop that each thread leaves at a different time.
#include <cmath>

#include "common.h"

constexpr int kWidth = 1248, kHeight = 832, kLimit = 500;

__host__ __device__ int escape_time(int column, int row) {
  const float cx = -2.2f + 3.0f * column / kWidth, cy = -1.15f + 2.3f * row / kHeight;
  float x = 0, y = 0;
  int steps = 0;
  for (; steps < kLimit && x * x + y * y < 4; ++steps) {
    const float next_x = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next_x;
  }
  return steps;
}

__global__ void mandelbrot(int* image) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  image[row * kWidth + column] = escape_time(column, row);
}

void draw(const std::vector<int>& image) {
  for (int row = 16; row < kHeight; row += 32) {
    for (int column = 8; column < kWidth; column += 16) {
      const double depth = std::log(image[row * kWidth + column]) / std::log(kLimit);
      putchar("  .:-=+*#%@"[static_cast<int>(10 * depth)]);
    }
    putchar('\n');
  }
}

int main() {
  std::vector<int> plain(kWidth * kHeight);
  int* on_device = to_device(plain);
  const dim3 grid(kWidth / 16, kHeight / 16), block(16, 16);
  const double kernel_ms = kernel_milliseconds([&] { mandelbrot<<<grid, block>>>(on_device); });
  const double plain_ms = milliseconds([&] {
    for (int i = 0; i < kWidth * kHeight; ++i) plain[i] = escape_time(i % kWidth, i / kWidth);
  });

  const std::vector<int> image = to_host(on_device, plain.size());
  draw(image);
  // Device code fuses multiplications with additions, which moves a few points on the boundary.
  size_t same = 0;
  for (size_t i = 0; i < image.size(); ++i) same += image[i] == plain[i];
  printf("%.2f%% of %zu points agree with plain C++\n", 100.0 * same / image.size(), image.size());
  print_speed(kernel_ms, plain_ms);
  return same > 0.99 * image.size() ? 0 : 1;
}
