// Gravity between all pairs of stars: tiles in shared memory, with barriers in a loop.
#include <algorithm>
#include <cmath>
#include <random>

#include "common.h"

constexpr int kStars = 8192, kBlock = 256;

__host__ __device__ void attract(float3& acceleration, float4 star, float4 other) {
  const float dx = other.x - star.x, dy = other.y - star.y, dz = other.z - star.z;
  const float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
  const float strength = other.w * inverse * inverse * inverse;
  acceleration.x += dx * strength;
  acceleration.y += dy * strength;
  acceleration.z += dz * strength;
}

__global__ void gravity(const float4* stars, float3* accelerations) {
  __shared__ float4 tile[kBlock];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 star = stars[i];
  float3 sum = {};
  for (int first = 0; first < kStars; first += kBlock) {
    tile[threadIdx.x] = stars[first + threadIdx.x];
    __syncthreads();
    for (const float4& other : tile) attract(sum, star, other);
    __syncthreads();
  }
  accelerations[i] = sum;
}

int main() {
  std::mt19937 generator(1);
  std::normal_distribution<float> spread;
  std::vector<float4> stars(kStars);
  for (float4& star : stars) {
    star = {spread(generator), spread(generator), spread(generator), 1.0f / kStars};
  }
  std::vector<float3> plain(kStars);
  const float4* input = to_device(stars);
  float3* output = to_device(plain);

  const double kernel_ms =
      kernel_milliseconds([&] { gravity<<<kStars / kBlock, kBlock>>>(input, output); });
  const double plain_ms = milliseconds([&] {
    for (int i = 0; i < kStars; ++i) {
      for (const float4& other : stars) attract(plain[i], stars[i], other);
    }
  });

  const std::vector<float3> result = to_host(output, kStars);
  int same = 0;
  for (int i = 0; i < kStars; ++i) {
    const float3 a = result[i], b = plain[i];
    same += std::hypot(a.x - b.x, a.y - b.y, a.z - b.z) < 1e-5f;
  }
  printf("%d of %d accelerations agree with plain C++; %.2f billion pairs a second\n", same, kStars,
         1e-6 * kStars * kStars / kernel_ms);
  print_speed(kernel_ms, plain_ms);
  return same == kStars ? 0 : 1;
}
