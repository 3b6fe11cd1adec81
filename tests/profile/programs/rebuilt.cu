// Code that the profiler's rebuilding transforms must still compute what the host does.
#include <cstdio>
#include <cstring>

constexpr int kThreads = 64;

struct alignas(8) Pair {
  int key;
  float value;
};

struct Large {
  int words[30];
};

struct Data {
  int in[4096];
  int out[kThreads][48];
  Pair pairs[kThreads];
  Large large[kThreads][3];
};

__host__ __device__ void loops(const int* in, int* out, int t, int step) {
  unsigned sum = 0;
  for (int k = t; k < 2 * t; ++k) sum = sum * 3 + in[k];
  for (int k = 0; k < t; ++k) sum = sum * 5 + in[k];
  for (int k = 3 * t; k > t; k -= 3) sum = sum * 7 + in[k];
  for (int k = t; k < 200; k += step) sum = sum * 9 + in[k];
  for (int k = 0; k < 1001; ++k) sum = sum * 11 + in[k];
  out[0] = sum;
  for (int k = 1; k < t % 40; ++k) out[k] = out[k - 1] ^ in[k];
}

__host__ __device__ void branches(const int* in, int* out, int t) {
  if (t % 2 == 0) {
    out[t % 3] = in[t] * 3;
  } else {
    out[t % 3] = in[t] / (t + 1);
  }
  if (t > 5 && (in[t + 1] & 1) != 0 && t < 50) {
    out[3] = in[2 * t] + in[t];
  } else {
    out[4] = in[2 * t];
  }
}

__host__ __device__ void copies(Pair* pair, Large* large, int t) {
  Pair held = *pair;
  held.value += held.key;
  *pair = held;
  Large moved = large[t % 2];
  large[t % 3] = moved;
  __builtin_memmove(large->words + 1, large->words, 100);
  memset(large[2].words, t, 72);
}

__host__ __device__ void compute(Data* data, int t, int step) {
  loops(data->in, data->out[t], t, step);
  branches(data->in, data->out[t] + 40, t);
  copies(data->pairs + t, data->large[t], t);
}

__global__ void compute_all(Data* data, int step) { compute(data, threadIdx.x, step); }

int main() {
  static Data expected;
  for (int i = 0; i < 4096; ++i) expected.in[i] = i * i % 1009;
  for (int t = 0; t < kThreads; ++t) {
    expected.pairs[t] = {t, 0.5F};
    std::memcpy(expected.large[t], expected.in + t, sizeof expected.large[t]);
  }
  Data* data = nullptr;
  cudaMallocManaged(&data, sizeof(Data));
  *data = expected;
  compute_all<<<1, kThreads>>>(data, 7);
  for (int t = 0; t < kThreads; ++t) compute(&expected, t, 7);
  cudaDeviceSynchronize();
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the floats are exact.
  std::puts(std::memcmp(data, &expected, sizeof(Data)) == 0 ? "same" : "different");
}
