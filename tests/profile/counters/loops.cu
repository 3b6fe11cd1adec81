// Loops whose counters show how they were unrolled.
#include "buffers.h"

/// So many multiply-adds.
template <int size>
__device__ float work(float x, float y) {
#pragma unroll
  for (int i = 0; i < size; ++i) x = x * x + y;
  return x;
}

/// The lanes' trip counts differ, so each remainder makes requests of its own.
template <int size>
__global__ void ragged(const int* starts, const float* in, float* out) {
  float sum = 0;
  for (int k = starts[threadIdx.x]; k < starts[threadIdx.x + 1]; ++k) sum = work<size>(sum, in[k]);
  out[threadIdx.x] = sum;
}

template <int loads, int stores>
__global__ void ragged_accesses(const int* starts, const float* in, float* out) {
  float sum = 0;
  int end = starts[threadIdx.x + 1];
  for (int k = starts[threadIdx.x]; k < end; ++k) {
    for (int i = 0; i < loads; ++i) sum += in[k + 10000 * i];
    for (int i = 0; i < stores; ++i) out[k + 10000 * i] = sum + k;
  }
  out[threadIdx.x] = sum;
}

template <int size>
__global__ void ragged_from_zero(const int* starts, const float* in, float* out) {
  float sum = 0;
  int trips = starts[threadIdx.x + 1] - starts[threadIdx.x];
  for (int k = 0; k < trips; ++k) sum = work<size>(sum, in[k * 64 + threadIdx.x]);
  out[threadIdx.x] = sum;
}

template <int size>
__global__ void ragged_with_branch(const int* starts, const float* in, float* out) {
  int end = starts[threadIdx.x + 1];
  for (int k = starts[threadIdx.x]; k < end; ++k)
    if (in[k] > 0.5F) out[k] = work<size>(in[k], 1);
}

template <int size>
__global__ void ragged_nest(const int* starts, const float* in, float* out, int rounds) {
  float sum = 0;
  for (int r = 0; r < rounds; ++r) {
    int row = r * 64 + threadIdx.x;
    for (int k = starts[row]; k < starts[row + 1]; ++k) sum = work<size>(sum, in[k]);
  }
  out[threadIdx.x] = sum;
}

template <int size, class Index>
__global__ void strided(const float* in, float* out, Index n) {
  for (Index i = threadIdx.x; i < n; i += blockDim.x) out[i] = work<size>(in[i], 1);
}

template <int size>
__global__ void strided_by_constant(const float* in, float* out, int n) {
  for (int i = threadIdx.x; i < n; i += 32) out[i] = work<size>(in[i], 1);
}

__global__ void strided_to_constant(const float* in, float* out) {
  for (int i = threadIdx.x; i < 120; i += blockDim.x) out[i] = in[i];
}

__global__ void strided_between_constants(const float* in, float* out) {
  for (int i = threadIdx.x; i < 120; i += 32) out[i] = in[i];
}

/// Loads of neighboring iterations merge if the copies come in twos or fours.
template <int trips, int size, int first = 0>
__global__ void known_trips(const float* in, float* out) {
  __shared__ float s[1024];
  s[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  float sum = threadIdx.x;
  for (int k = first; k < trips; ++k) sum = work<size>(sum, s[k]);
  out[threadIdx.x] = sum;
}

template <int size>
__global__ void unknown_trips(const float* in, float* out, int trips) {
  __shared__ float s[1024];
  s[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  float sum = threadIdx.x;
  for (int k = 0; k < trips; ++k) sum = work<size>(sum, s[k]);
  out[threadIdx.x] = sum;
}

template <int... sizes>
void launch_sizes(const int* starts, const float* in, float* out) {
  (ragged<sizes><<<1, 64>>>(starts, in, out), ...);
  (ragged_with_branch<sizes><<<1, 64>>>(starts, in, out), ...);
  (known_trips<256, sizes><<<1, 32>>>(in, out), ...);
  (unknown_trips<sizes><<<1, 32>>>(in, out, 63), ...);
}

template <int... trips>
void launch_trips(const float* in, float* out) {
  (known_trips<trips, 1><<<1, 32>>>(in, out), ...);
  (known_trips<trips, 12><<<1, 32>>>(in, out), ...);
}

int main() {
  Floats in(1);
  Buffer out;
  RowStarts starts(80);
  launch_sizes<1, 8, 14, 20, 28, 40, 60, 90>(starts, in, out);
  launch_trips<30, 50, 99, 100, 101, 250, 1000>(in, out);
  known_trips<256, 1, 1><<<1, 32>>>(in, out);
  ragged_accesses<2, 0><<<1, 64>>>(starts, in, out);
  ragged_accesses<3, 0><<<1, 64>>>(starts, in, out);
  ragged_accesses<5, 0><<<1, 64>>>(starts, in, out);
  ragged_accesses<0, 1><<<1, 64>>>(starts, in, out);
  ragged_accesses<0, 2><<<1, 64>>>(starts, in, out);
  ragged_accesses<1, 1><<<1, 64>>>(starts, in, out);
  ragged_accesses<2, 1><<<1, 64>>>(starts, in, out);
  ragged_from_zero<1><<<1, 64>>>(starts, in, out);
  ragged_from_zero<14><<<1, 64>>>(starts, in, out);
  ragged_nest<1><<<1, 64>>>(starts, in, out, 2);
  ragged_nest<14><<<1, 64>>>(starts, in, out, 2);
  strided<1><<<1, 32>>>(in, out, 105);
  strided<1><<<1, 32>>>(in, out, 105U);
  strided<1><<<1, 32>>>(in, out, 105L);
  strided<1><<<1, 32>>>(in, out, 105UL);
  strided_by_constant<1><<<1, 32>>>(in, out, 105);
  strided_by_constant<14><<<1, 32>>>(in, out, 105);
  strided_to_constant<<<1, 32>>>(in, out);
  strided_between_constants<<<1, 32>>>(in, out);
  return finish();
}
