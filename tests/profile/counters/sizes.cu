// The same kernels at many sizes, since sizes decide what is unrolled and what merges.
#include "buffers.h"

template <class T, int kTile, int kPadding>
__global__ void multiply_tiles(const T* a, const T* b, T* c, int n) {
  __shared__ T as[kTile][kTile + kPadding], bs[kTile][kTile + kPadding];
  int x = threadIdx.x, y = threadIdx.y;
  T sum = 0;
  for (int t = 0; t < n; t += kTile) {
    as[y][x] = a[y * n + t + x], bs[x][y] = b[(t + y) * n + x];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += as[y][k] * bs[x][k];
    __syncthreads();
  }
  c[y * n + x] = sum;
}

template <int kDepth, int kRows, int kColumns>
__global__ void multiply_in_registers(const float* a, const float* b, float* c, int n) {
  constexpr int kWidth = 16 * kColumns;
  __shared__ float as[16 * kRows][kDepth], bs[kDepth][kWidth];
  int x = threadIdx.x % 16, y = threadIdx.x / 16;
  float sums[kRows][kColumns] = {};
  for (int t = 0; t < n; t += kDepth) {
    for (int i = threadIdx.x; i < 16 * kRows * kDepth; i += 256)
      as[i / kDepth][i % kDepth] = a[i / kDepth * n + t + i % kDepth];
    for (int i = threadIdx.x; i < kWidth * kDepth; i += 256)
      bs[i / kWidth][i % kWidth] = b[(t + i / kWidth) * n + i % kWidth];
    __syncthreads();
    for (int k = 0; k < kDepth; ++k) {
      for (int i = 0; i < kRows; ++i) {
        for (int j = 0; j < kColumns; ++j)
          sums[i][j] += as[y * kRows + i][k] * bs[k][x * kColumns + j];
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < kRows; ++i)
    for (int j = 0; j < kColumns; ++j) c[(y * kRows + i) * n + x * kColumns + j] = sums[i][j];
}

template <int kTaps, int kOutputs>
__global__ void filter(const float* in, const float* taps, float* out) {
  __shared__ float s[64 * kOutputs + kTaps], weights[kTaps];
  for (int i = threadIdx.x; i < 64 * kOutputs + kTaps; i += blockDim.x) s[i] = in[i];
  for (int i = threadIdx.x; i < kTaps; i += blockDim.x) weights[i] = taps[i];
  __syncthreads();
  for (int o = 0; o < kOutputs; ++o) {
    float sum = 0;
    for (int k = 0; k < kTaps; ++k) sum += s[threadIdx.x * kOutputs + o + k] * weights[k];
    out[threadIdx.x * kOutputs + o] = sum;
  }
}

template <int kFields>
struct Record {
  float fields[kFields];
};

template <int kFields, bool kHasFixedTile, bool kIsExact>
__global__ void attract(const Record<kFields>* bodies, float3* out) {
  __shared__ Record<kFields> s[64];
  Record<kFields> me = s[threadIdx.x] = bodies[threadIdx.x];
  __syncthreads();
  float3 sum = {};
  for (int j = 0; j < (kHasFixedTile ? 64 : blockDim.x); ++j) {
    const float* other = s[j].fields;
    float x = other[0] - me.fields[0], y = other[1] - me.fields[1], z = other[2] - me.fields[2];
    float square = x * x + y * y + z * z + 0.01F;
    float inverse = kIsExact ? 1 / sqrtf(square) : rsqrtf(square);
    float pull = other[kFields - 1] * inverse * inverse * inverse;
    sum.x += pull * x, sum.y += pull * y, sum.z += pull * z;
  }
  out[threadIdx.x] = sum;
}

template <int kFields>
__global__ void change_record(const Record<kFields>* in, Record<kFields>* out) {
  Record<kFields> record = in[threadIdx.x];
  record.fields[1] += 1;
  out[threadIdx.x] = record;
}

template <int kFields>
__global__ void move_record(const Record<kFields>* in, Record<kFields>* out) {
  Record<kFields> record = in[threadIdx.x];
  out[31 - threadIdx.x] = record;
}

template <int... kFields>
void launch_records(Buffer& in, Buffer& out) {
  (attract<kFields, true, false><<<1, 64>>>(in, out), ...);
  (attract<kFields, false, false><<<1, 64>>>(in, out), ...);
  (attract<kFields, true, true><<<1, 64>>>(in, out), ...);
  (change_record<8 * kFields><<<1, 32>>>(in, out), ...);
  (move_record<8 * kFields><<<1, 32>>>(in, out), ...);
}

int main() {
  Floats a(1), b(2);
  Buffer out;
  multiply_tiles<float, 10, 0><<<1, dim3(10, 10)>>>(a, b, out, 20);
  multiply_tiles<float, 16, 1><<<1, dim3(16, 16)>>>(a, b, out, 32);
  multiply_tiles<float, 16, 2><<<1, dim3(16, 16)>>>(a, b, out, 32);
  multiply_tiles<float, 32, 4><<<1, dim3(32, 32)>>>(a, b, out, 64);
  multiply_tiles<double, 8, 0><<<1, dim3(8, 8)>>>(a, b, out, 16);
  multiply_tiles<short, 16, 0><<<1, dim3(16, 16)>>>(a, b, out, 32);
  for (auto kernel : {multiply_in_registers<32, 2, 2>, multiply_in_registers<8, 4, 4>,
                      multiply_in_registers<32, 4, 4>, multiply_in_registers<16, 6, 6>,
                      multiply_in_registers<16, 8, 8>, multiply_in_registers<32, 8, 1>})
    kernel<<<1, 256>>>(a, b, out, 128);
  for (auto kernel : {filter<7, 1>, filter<129, 1>, filter<17, 2>, filter<17, 4>, filter<33, 4>,
                      filter<9, 8>, filter<33, 8>})
    kernel<<<1, 64>>>(a, b, out);
  launch_records<3, 4, 7>(a, out);
  return finish();
}
