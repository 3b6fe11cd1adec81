// Further variants of the textbook kernels.
#include <cuda_fp16.h>
#include <mma.h>

#include "buffers.h"

__global__ void transpose_naively(const double* in, double* out, int rows, int columns) {
  int x = global_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < columns && y < rows) out[x * rows + y] = in[y * columns + x];
}

__global__ void transpose_in_place(float* m, int n) {
  __shared__ float upper[16][17], lower[16][17];
  if (blockIdx.x < blockIdx.y) return;
  int x = threadIdx.x, y = threadIdx.y;
  int first = (blockIdx.y * 16 + y) * n + blockIdx.x * 16 + x;
  int second = (blockIdx.x * 16 + y) * n + blockIdx.y * 16 + x;
  upper[y][x] = m[first], lower[y][x] = m[second];
  __syncthreads();
  m[first] = lower[x][y];
  if (blockIdx.x != blockIdx.y) m[second] = upper[x][y];
}

__global__ void wave_step(const float* now, float* before, const float* speed, int n) {
  __shared__ float s[16][40];
  int x = global_index() + 4, y = blockIdx.y * 8 + threadIdx.y + 4, i = y * n + x;
  int tx = threadIdx.x + 4, ty = threadIdx.y + 4;
  s[ty][tx] = now[i];
  if (threadIdx.x < 4) s[ty][tx - 4] = now[i - 4], s[ty][tx + 32] = now[i + 32];
  if (threadIdx.y < 4) s[ty - 4][tx] = now[i - 4 * n], s[ty + 8][tx] = now[i + 8 * n];
  __syncthreads();
  float sum = -5.7F * s[ty][tx];
  for (int r = 1; r <= 4; ++r)
    sum += (s[ty][tx - r] + s[ty][tx + r] + s[ty - r][tx] + s[ty + r][tx]) / (r * r);
  before[i] = 2 * s[ty][tx] - before[i] + speed[i] * sum;
}

__global__ void red_black(float* u, const float* f, int n, int color) {
  int x = global_index(), y = blockIdx.y * blockDim.y + threadIdx.y, i = y * n + x;
  if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1 || (x + y) % 2 != color) return;
  u[i] += 1.5F * (0.25F * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n] - f[i]) - u[i]);
}

__global__ void stencil_of_27(const float* __restrict__ in, float* __restrict__ out, int n) {
  int x = threadIdx.x + 1, y = threadIdx.y + 1, z = blockIdx.x + 1;
  float sum = 0;
  for (int k = -1; k <= 1; ++k)
    for (int j = -1; j <= 1; ++j)
      for (int i = -1; i <= 1; ++i) sum += in[((z + k) * n + y + j) * n + x + i];
  out[(z * n + y) * n + x] = sum / 27;
}

template <unsigned kThreads>
__global__ void reduce_completely(const float* in, float* out, unsigned n) {
  extern __shared__ float s[];
  unsigned t = threadIdx.x;
  s[t] = 0;
  for (unsigned i = blockIdx.x * 2 * kThreads + t; i < n; i += 2 * kThreads * gridDim.x)
    s[t] += in[i] + in[i + kThreads];
  __syncthreads();
  if (t < 128) s[t] += s[t + 128];
  __syncthreads();
  if (t < 64) s[t] += s[t + 64];
  __syncthreads();
  if (t >= 32) return;
  float sum = s[t] + s[t + 32];
  for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0U, sum, d);
  if (t == 0) out[blockIdx.x] = sum;
}

__global__ void reduce_in_global(int* data, int* out) {
  int* own = data + blockIdx.x * blockDim.x;
  for (int s = blockDim.x / 2; s > 0; s >>= 1) {
    if (threadIdx.x < s) own[threadIdx.x] += own[threadIdx.x + s];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = own[0];
}

__global__ void bounds(const float* in, float2* out, int n) {
  __shared__ float2 s[128];
  float2 range = {1e30F, -1e30F};
  for (int i = global_index(); i < n; i += gridDim.x * blockDim.x)
    range = {fminf(range.x, in[i]), fmaxf(range.y, in[i])};
  int t = threadIdx.x;
  s[t] = range;
  for (int d = 64; d > 0; d /= 2) {
    __syncthreads();
    if (t < d) s[t].x = fminf(s[t].x, s[t + d].x), s[t].y = fmaxf(s[t].y, s[t + d].y);
  }
  if (t == 0) out[blockIdx.x] = s[0];
}

__global__ void column_means(const float* m, float* means, int rows, int columns) {
  __shared__ float s[8][32];
  float sum = 0;
  for (int y = threadIdx.y; y < rows; y += 8) sum += m[y * columns + global_index()];
  s[threadIdx.y][threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.y != 0) return;
  for (int y = 1; y < 8; ++y) sum += s[y][threadIdx.x];
  means[global_index()] = sum / rows;
}

__device__ int padded(int i) { return i + (i >> 5); }

__global__ void padded_scan(const float* in, float* out) {
  __shared__ float s[528];
  int t = threadIdx.x;
  s[padded(t)] = in[t], s[padded(t + 256)] = in[t + 256];
  for (int d = 1; d < 512; d *= 2) {
    __syncthreads();
    int i = 2 * d * (t + 1) - 1;
    if (i < 512) s[padded(i)] += s[padded(i - d)];
  }
  for (int d = 128; d > 0; d /= 2) {
    __syncthreads();
    int i = 2 * d * (t + 1) - 1;
    if (i + d < 512) s[padded(i + d)] += s[padded(i)];
  }
  __syncthreads();
  out[t] = s[padded(t)], out[t + 256] = s[padded(t + 256)];
}

__global__ void coarse_scan(const int* in, int* out) {
  __shared__ int s[1024], ends[128];
  int t = threadIdx.x;
  for (int i = t; i < 1024; i += blockDim.x) s[i] = in[blockIdx.x * 1024 + i];
  __syncthreads();
  for (int k = 1; k < 8; ++k) s[8 * t + k] += s[8 * t + k - 1];
  ends[t] = s[8 * t + 7];
  for (int d = 1; d < 128; d *= 2) {
    __syncthreads();
    int below = t >= d ? ends[t - d] : 0;
    __syncthreads();
    ends[t] += below;
  }
  __syncthreads();
  if (t > 0)
    for (int k = 0; k < 8; ++k) s[8 * t + k] += ends[t - 1];
  __syncthreads();
  for (int i = t; i < 1024; i += blockDim.x) out[blockIdx.x * 1024 + i] = s[i];
}

__global__ void gemm_tiles(const float* a, const float* b, float* c, int n, float beta) {
  __shared__ float as[32][32], bs[32][32];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 32 + y, column = blockIdx.x * 32 + x;
  float sum = 0;
  for (int t = 0; t < n; t += 32) {
    as[y][x] = a[row * n + t + x], bs[y][x] = b[(t + y) * n + column];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 32; ++k) sum += as[y][k] * bs[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum + beta * c[row * n + column];
}

__global__ void gemm_coarsened(const float* a, const float* b, float* c, int n) {
  __shared__ float as[16][16], bs[16][16];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y;
  float sums[4] = {};
  for (int t = 0; t < n / 16; ++t) {
    as[y][x] = a[row * n + t * 16 + x];
    for (int part = 0; part < 4; ++part) {
      bs[y][x] = b[(t * 16 + y) * n + part * 16 + x];
      __syncthreads();
      for (int k = 0; k < 16; ++k) sums[part] += as[y][k] * bs[k][x];
      __syncthreads();
    }
  }
  for (int part = 0; part < 4; ++part) c[row * n + part * 16 + x] = sums[part];
}

__global__ void gemm_blocks(const float* a, const float* b, float* c, int n) {
  __shared__ float as[128 * 8], bs[8 * 128];
  int t = threadIdx.x, x = t % 16, y = t / 16;
  float sums[8][8] = {};
  for (int step = 0; step < n; step += 8) {
    for (int r = 0; r < 128; r += 32)
      as[(r + t / 8) * 8 + t % 8] = a[(r + t / 8) * n + step + t % 8];
    for (int r = 0; r < 8; r += 2) bs[r * 128 + t] = b[(step + r + t / 128) * n + t % 128];
    __syncthreads();
    for (int k = 0; k < 8; ++k)
      for (int i = 0; i < 8; ++i)
        for (int j = 0; j < 8; ++j) sums[i][j] += as[(y * 8 + i) * 8 + k] * bs[k * 128 + x * 8 + j];
    __syncthreads();
  }
  for (int i = 0; i < 8; ++i)
    for (int j = 0; j < 8; ++j) c[(y * 8 + i) * n + x * 8 + j] = sums[i][j];
}

__global__ void gemm_on_tensor_cores(const half* a, const half* b, float* c, int n) {
  using namespace nvcuda::wmma;
  int row = global_index() / 32 * 16, column = blockIdx.y * 16;
  fragment<matrix_a, 16, 16, 16, half, row_major> left;
  fragment<matrix_b, 16, 16, 16, half, col_major> right;
  fragment<accumulator, 16, 16, 16, float> sum;
  fill_fragment(sum, 0);
  for (int k = 0; k < n; k += 16) {
    load_matrix_sync(left, a + row * n + k, n);
    load_matrix_sync(right, b + column * n + k, n);
    mma_sync(sum, left, right, sum);
  }
  store_matrix_sync(c + row * n + column, sum, n, mem_row_major);
}

__global__ void gemv_by_warp(const float* a, const float* x, float* y, int n) {
  int row = global_index() / 32;
  float sum = 0;
  for (int k = threadIdx.x % 32; k < n; k += 32) sum += a[row * n + k] * x[k];
  for (int d = 16; d > 0; d /= 2) sum += __shfl_xor_sync(~0U, sum, d);
  if (threadIdx.x % 32 == 0) y[row] = sum;
}

__global__ void histogram_by_warps(const uchar4* in, int* bins, int n) {
  __shared__ int own[4][64];
  for (int i = threadIdx.x; i < 256; i += 128) own[i / 64][i % 64] = 0;
  __syncthreads();
  int* mine = own[threadIdx.x / 32];
  for (int i = global_index(); i < n; i += blockDim.x * gridDim.x) {
    uchar4 p = in[i];
    atomicAdd(&mine[p.x / 4], 1), atomicAdd(&mine[p.y / 4], 1), atomicAdd(&mine[p.z / 4], 1);
  }
  __syncthreads();
  int t = threadIdx.x;
  if (t < 64) bins[blockIdx.x * 64 + t] = own[0][t] + own[1][t] + own[2][t] + own[3][t];
}

__global__ void histogram_of_sections(const char* text, int* bins, int n) {
  int section = (n - 1) / (blockDim.x * gridDim.x) + 1, start = global_index() * section;
  for (int k = 0; k < section; ++k) {
    if (start + k >= n) continue;
    int letter = text[start + k] - 'a';
    if (letter >= 0 && letter < 26) atomicAdd(&bins[letter / 4], 1);
  }
}

__constant__ float taps[17];

__global__ void convolve_columns(const float* in, float* out, int n) {
  __shared__ float s[16][49];
  int x = blockIdx.x * 16 + threadIdx.x, top = blockIdx.y * 32 - 8;
  for (int y = threadIdx.y; y < 48; y += 8)
    s[threadIdx.x][y] = top + y >= 0 && top + y < n ? in[(top + y) * n + x] : 0;
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8) {
    float sum = 0;
    for (int k = 0; k < 17; ++k) sum += taps[k] * s[threadIdx.x][y + k];
    out[(top + 8 + y) * n + x] = sum;
  }
}

__global__ void convolve_layer(const float* in, const float* weights, float* out, int channels,
                               int n, int size) {
  int x = threadIdx.x, y = threadIdx.y, side = n - size + 1;
  float sum = 0;
  for (int c = 0; c < channels; ++c)
    for (int p = 0; p < size; ++p)
      for (int q = 0; q < size; ++q)
        sum += in[(c * n + y + p) * n + x + q] *
               weights[((blockIdx.x * channels + c) * size + p) * size + q];
  out[(blockIdx.x * side + y) * side + x] = fmaxf(sum, 0);
}

__global__ void sobel(const unsigned char* in, unsigned char* out, int n) {
  const int across[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
  int x = global_index(), y = blockIdx.y * blockDim.y + threadIdx.y, gx = 0, gy = 0;
  if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
  for (int j = 0; j < 3; ++j) {
    for (int i = 0; i < 3; ++i) {
      int value = in[(y + j - 1) * n + x + i - 1];
      gx += across[j][i] * value, gy += across[i][j] * value;
    }
  }
  out[y * n + x] = min(abs(gx) + abs(gy), 255);
}

struct Point {
  double x, y, z;
};

__global__ void split_points(const Point* in, double* xs, double* ys, double* zs) {
  int i = global_index();
  Point p = in[i];
  xs[i] = p.x, ys[i] = p.y, zs[i] = p.z;
}

__global__ void join_channels(const float* planes, float4* pixels, int n) {
  int i = global_index();
  pixels[i] = make_float4(planes[i], planes[n + i], planes[2 * n + i], 1);
}

struct Star {
  float3 position, velocity;
  float mass;
};

__global__ void pull_stars(Star* stars, int n) {
  __shared__ float4 s[64];
  float3 me = stars[global_index()].position, pull = {};
  for (int t = 0; t < n; t += 64) {
    const Star& other = stars[t + threadIdx.x];
    s[threadIdx.x] = {other.position.x, other.position.y, other.position.z, other.mass};
    __syncthreads();
    for (float4 star : s) {
      float x = star.x - me.x, y = star.y - me.y, z = star.z - me.z;
      float square = x * x + y * y + z * z + 1e-3F, f = star.w / (square * sqrtf(square));
      pull.x += f * x, pull.y += f * y, pull.z += f * z;
    }
    __syncthreads();
  }
  float3& v = stars[global_index()].velocity;
  v.x += pull.x, v.y += pull.y, v.z += pull.z;
}

__global__ void coulomb(const double* in, double* out, int n) {
  __shared__ double x[64], y[64], charge[64];
  double sum = 0;
  for (int t = 0; t < n; t += blockDim.x) {
    int i = t + threadIdx.x;
    x[threadIdx.x] = in[i], y[threadIdx.x] = in[n + i], charge[threadIdx.x] = in[2 * n + i];
    __syncthreads();
    for (int j = 0; j < blockDim.x; ++j) {
      double dx = x[j] - threadIdx.x, dy = y[j] - blockIdx.x;
      sum += charge[j] * rsqrt(dx * dx + dy * dy + 1);
    }
    __syncthreads();
  }
  out[global_index()] = sum;
}

__global__ void csr_by_quads(const int* __restrict__ starts, const int* __restrict__ columns,
                             const float* __restrict__ values, const float* __restrict__ x,
                             float* __restrict__ y) {
  int row = global_index() / 4, end = starts[row + 1];
  float sum = 0;
  for (int k = starts[row] + threadIdx.x % 4; k < end; k += 4) sum += values[k] * x[columns[k]];
  sum += __shfl_down_sync(~0U, sum, 2);
  sum += __shfl_down_sync(~0U, sum, 1);
  if (threadIdx.x % 4 == 0) y[row] = sum;
}

__global__ void page_rank(const int* starts, const int* sources, const int* degrees,
                          const float* ranks, float* next) {
  int node = global_index();
  float sum = 0;
  for (int e = starts[node]; e < starts[node + 1]; ++e)
    sum += ranks[sources[e]] / (degrees[sources[e]] + 1);
  next[node] = 0.15F + 0.85F * sum;
}

__global__ void bitonic_step(float* data, int j, int k) {
  int i = global_index(), other = i ^ j;
  if (other <= i) return;
  bool ascends = (i & k) == 0;
  if ((data[i] > data[other]) == ascends) {
    float held = data[i];
    data[i] = data[other];
    data[other] = held;
  }
}

__global__ void embed(const int* tokens, const float4* table, float4* out, int quads) {
  for (int i = threadIdx.x; i < quads; i += blockDim.x)
    out[blockIdx.x * quads + i] = table[tokens[blockIdx.x] * quads + i];
}

__global__ void adam(float* weights, const float* gradients, float* m, float* v, int n) {
  int i = global_index();
  if (i >= n) return;
  m[i] = 0.9F * m[i] + 0.1F * gradients[i];
  v[i] = 0.99F * v[i] + 0.01F * gradients[i] * gradients[i];
  weights[i] -= 0.001F * m[i] / (sqrtf(v[i]) + 1e-8F);
}

int main() {
  Floats a(1), b(2), c(3), d(4), e(5);
  Buffer out, random(4000), noise(1 << 24);
  RowStarts rows(30);
  dim3 square(16, 16), wide(32, 8);
  transpose_naively<<<dim3(3, 7), wide>>>(a, out, 50, 70);
  transpose_in_place<<<dim3(4, 4), square>>>(out, 64);
  wave_step<<<dim3(2, 4), wide>>>(a, out, b, 72);
  red_black<<<dim3(4, 4), square>>>(out, a, 62, 1);
  stencil_of_27<<<8, square>>>(a, out, 18);
  reduce_completely<256><<<4, 256, 1024>>>(a, out, 20480);
  reduce_in_global<<<4, 256>>>(c, out);
  bounds<<<4, 128>>>(a, out, 7000);
  column_means<<<3, wide>>>(a, out, 101, 96);
  padded_scan<<<1, 256>>>(a, out);
  coarse_scan<<<2, 128>>>(random, out);
  gemm_tiles<<<dim3(2, 2), dim3(32, 32)>>>(a, b, out, 64, 0.5F);
  gemm_coarsened<<<dim3(1, 4), square>>>(a, b, out, 64);
  gemm_blocks<<<1, 256>>>(a, b, out, 128);
  gemm_on_tensor_cores<<<dim3(1, 4), 128>>>(a, b, out, 64);
  gemv_by_warp<<<8, 128>>>(a, b, out, 1000);
  histogram_by_warps<<<4, 128>>>(noise, out, 5000);
  histogram_of_sections<<<2, 128>>>(noise, out, 10000);
  convolve_columns<<<dim3(4, 2), dim3(16, 8)>>>(a, out, 64);
  convolve_layer<<<2, dim3(12, 12)>>>(a, b, out, 3, 16, 5);
  sobel<<<dim3(4, 4), square>>>(noise, out, 60);
  split_points<<<4, 128>>>(a, out, c, e);
  join_channels<<<4, 128>>>(a, out, 500);
  pull_stars<<<2, 64>>>(e, 128);
  coulomb<<<2, 64>>>(a, out, 128);
  csr_by_quads<<<8, 128>>>(rows, random, a, b, out);
  page_rank<<<4, 128>>>(rows, random, noise, a, out);
  bitonic_step<<<4, 256>>>(d, 4, 16);
  embed<<<8, 64>>>(random, a, out, 48);
  adam<<<8, 128>>>(out, a, c, d, 1000);
  return finish();
}
