// Kernels that played no part in finding the rules. They measure the model, so do not tune on them.
#include <cuda_fp16.h>
#include <mma.h>

#include "buffers.h"

__global__ void transpose_diagonally(const float* in, float* out, int n) {
  __shared__ float tile[32][32];
  int by = blockIdx.x, bx = (blockIdx.x + blockIdx.y) % gridDim.x;
  for (int j = threadIdx.y; j < 32; j += blockDim.y)
    tile[j][threadIdx.x] = in[(by * 32 + j) * n + bx * 32 + threadIdx.x];
  __syncthreads();
  for (int j = threadIdx.y; j < 32; j += blockDim.y)
    out[(bx * 32 + j) * n + by * 32 + threadIdx.x] = tile[threadIdx.x][j];
}

__global__ void channels_last(const __half* in, __half* out, int channels, int pixels) {
  for (int i = global_index(); i < channels * pixels; i += blockDim.x * gridDim.x)
    out[i] = in[i % channels * pixels + i / channels];
}

__global__ void diffuse_planes(const float* in, float* out, int n) {
  __shared__ float plane[18][18];
  int x = threadIdx.x, y = threadIdx.y;
  float below = in[y * n + x], here = in[(n + y) * n + x];
  for (int z = 1; z < n - 1; ++z) {
    float above = in[((z + 1) * n + y) * n + x];
    plane[y][x] = here;
    __syncthreads();
    if (x > 0 && x < 17 && y > 0 && y < 17) {
      out[(z * n + y) * n + x] = below + above + plane[y][x - 1] + plane[y][x + 1] +
                                 plane[y - 1][x] + plane[y + 1][x] - 6 * plane[y][x];
    }
    __syncthreads();
    below = here, here = above;
  }
}

__global__ void smooth_repeatedly(const float* in, float* out, int steps) {
  __shared__ float s[2][130];
  int t = threadIdx.x + 1;
  s[0][t] = in[global_index()];
  if (t == 1) s[0][0] = s[1][0] = s[0][129] = s[1][129] = 0;
  for (int step = 0; step < steps; ++step) {
    __syncthreads();
    const float* from = s[step % 2];
    s[1 - step % 2][t] = (from[t - 1] + 2 * from[t] + from[t + 1]) / 4;
  }
  out[global_index()] = s[steps % 2][t];
}

__global__ void laplace(const float* in, float* out, int width, int height) {
  int x = global_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  int i = y * width + x;
  if (x > 0 && x < width - 1 && y > 0 && y < height - 1) {
    out[i] = 0.2F * (in[i] + in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
  } else {
    out[i] = in[i];
  }
}

__device__ void reduce_last_warp(volatile double* s, int t) {
  s[t] += s[t + 32], s[t] += s[t + 16], s[t] += s[t + 8];
  s[t] += s[t + 4], s[t] += s[t + 2], s[t] += s[t + 1];
}

__global__ void squared_norm(const double* in, double* out) {
  extern __shared__ double squares[];
  int t = threadIdx.x, i = 2 * blockIdx.x * blockDim.x + t;
  squares[t] = in[i] * in[i] + in[i + blockDim.x] * in[i + blockDim.x];
  __syncthreads();
  for (unsigned s = blockDim.x / 2; s > 32; s /= 2) {
    if (t < s) squares[t] += squares[t + s];
    __syncthreads();
  }
  if (t < 32) reduce_last_warp(squares, t);
  if (t == 0) out[blockIdx.x] = squares[0];
}

__global__ void rms_norm(const float4* in, float4* out, int quads) {
  __shared__ float partial[32];
  float sum = 0;
  for (int i = threadIdx.x; i < quads; i += blockDim.x) {
    float4 v = in[blockIdx.x * quads + i];
    sum += v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w;
  }
  for (int d = 16; d > 0; d /= 2) sum += __shfl_xor_sync(~0U, sum, d);
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = sum;
  __syncthreads();
  sum = threadIdx.x % 32 < blockDim.x / 32 ? partial[threadIdx.x % 32] : 0;
  for (int d = 16; d > 0; d /= 2) sum += __shfl_xor_sync(~0U, sum, d);
  float scale = rsqrtf(sum / (4 * quads));
  for (int i = threadIdx.x; i < quads; i += blockDim.x) {
    float4 v = in[blockIdx.x * quads + i];
    out[blockIdx.x * quads + i] = make_float4(v.x * scale, v.y * scale, v.z * scale, v.w * scale);
  }
}

__global__ void segmented_scan(const int* in, const int* heads, int* out) {
  __shared__ int values[256], flags[256];
  int t = threadIdx.x;
  values[t] = in[global_index()], flags[t] = heads[global_index()] % 16 == 0;
  for (int d = 1; d < 256; d *= 2) {
    __syncthreads();
    int value = 0, flag = 0;
    if (t >= d && flags[t] == 0) value = values[t - d], flag = flags[t - d];
    __syncthreads();
    values[t] += value, flags[t] |= flag;
  }
  out[global_index()] = values[t];
}

__global__ void split_by_bit(const unsigned* in, unsigned* out, int bit) {
  __shared__ int ones[128];
  unsigned key = in[global_index()];
  int t = threadIdx.x, one = key >> bit & 1;
  ones[t] = one;
  for (int d = 1; d < blockDim.x; d *= 2) {
    __syncthreads();
    int below = t >= d ? ones[t - d] : 0;
    __syncthreads();
    ones[t] += below;
  }
  __syncthreads();
  out[blockIdx.x * 128 + (one != 0 ? 127 - ones[127] + ones[t] : t - ones[t])] = key;
}

__global__ void gram_matrix(const float* a, float* c, int n) {
  __shared__ float rows[32][32], columns[32][33];
  int x = threadIdx.x, y = threadIdx.y;
  rows[y][x] = a[(blockIdx.y * 32 + y) * 32 + x];
  columns[x][y] = a[(blockIdx.x * 32 + y) * 32 + x];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 32; ++k) sum += rows[y][k] * columns[k][x];
  c[(blockIdx.y * 32 + y) * n + global_index()] = sum;
}

__global__ void gemm_two_buffers(const float* a, const float* b, float* c, int n) {
  __shared__ float as[2][16][16], bs[2][16][16];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, side = 0;
  as[0][y][x] = a[row * n + x], bs[0][y][x] = b[y * n + global_index()];
  float sum = 0;
  for (int t = 16; t <= n; t += 16, side ^= 1) {
    __syncthreads();
    if (t < n) {
      as[side ^ 1][y][x] = a[row * n + t + x];
      bs[side ^ 1][y][x] = b[(t + y) * n + global_index()];
    }
    for (int k = 0; k < 16; ++k) sum += as[side][y][k] * bs[side][k][x];
  }
  c[row * n + global_index()] = sum;
}

__global__ void gemm_by_transposed(const double* a, const double* b, double* c, int n) {
  int row = blockIdx.y * blockDim.y + threadIdx.y, column = global_index();
  double sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[column * n + k];
  c[row * n + column] = sum;
}

__global__ void gemm_with_epilogue(const half* a, const half* b, float* c, int n) {
  using namespace nvcuda::wmma;
  __shared__ __align__(32) float result[16][24];
  fragment<matrix_a, 16, 16, 16, half, col_major> left;
  fragment<matrix_b, 16, 16, 16, half, row_major> right;
  fragment<accumulator, 16, 16, 16, float> sum;
  fill_fragment(sum, 0);
  for (int k = 0; k < n; k += 16) {
    load_matrix_sync(left, a + k * n + blockIdx.y * 16, n);
    load_matrix_sync(right, b + k * n + blockIdx.x * 16, n);
    mma_sync(sum, left, right, sum);
  }
  store_matrix_sync(&result[0][0], sum, 24, mem_row_major);
  __syncwarp();
  for (int i = threadIdx.x; i < 256; i += 32)
    c[(blockIdx.y * 16 + i / 16) * n + blockIdx.x * 16 + i % 16] = fmaxf(result[i / 16][i % 16], 0);
}

__global__ void histogram_of_floats(const float* in, int* bins, int n, int count) {
  extern __shared__ int counts[];
  for (int b = threadIdx.x; b < count; b += blockDim.x) counts[b] = 0;
  __syncthreads();
  int stride = blockDim.x * gridDim.x;
  for (int i = global_index(); i < n; i += stride)
    atomicAdd(&counts[min(int(in[i] * count), count - 1)], 1);
  __syncthreads();
  for (int b = threadIdx.x; b < count; b += blockDim.x) bins[blockIdx.x * count + b] = counts[b];
}

__global__ void equalize(const unsigned char* in, const int* sums, unsigned char* out, int n) {
  __shared__ unsigned char table[256];
  table[threadIdx.x] = sums[threadIdx.x] / 16;
  __syncthreads();
  for (int i = global_index(); i < n; i += blockDim.x * gridDim.x) out[i] = table[in[i]];
}

__constant__ float bell[15];

__global__ void blur_rows(const float* in, float* out, int width) {
  __shared__ float s[4][64 + 14];
  const float* row = in + (blockIdx.y * 4 + threadIdx.y) * width;
  int x = global_index();
  float* own = s[threadIdx.y] + threadIdx.x;
  own[7] = row[x];
  if (threadIdx.x < 7) own[0] = x >= 7 ? row[x - 7] : 0, own[71] = x + 64 < width ? row[x + 64] : 0;
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 15; ++k) sum += bell[k] * own[k];
  out[(blockIdx.y * 4 + threadIdx.y) * width + x] = sum;
}

__global__ void convolve_signal(const float* in, const float* mask, float* out, int n, int width) {
  int i = global_index();
  if (i >= n) return;
  float sum = 0;
  for (int k = 0; k < width; ++k) {
    int j = i - width / 2 + k;
    if (j >= 0 && j < n) sum += in[j] * mask[k];
  }
  out[i] = sum;
}

__global__ void resize(const uchar4* in, uchar4* out, int width, float scale) {
  float x = global_index() * scale, y = blockIdx.y * scale, f = x - int(x);
  uchar4 a = in[int(y) * width + int(x)], b = in[int(y) * width + int(x) + 1];
  out[blockIdx.y * width + global_index()] =
      make_uchar4(a.x + f * (b.x - a.x), a.y + f * (b.y - a.y), a.z + f * (b.z - a.z), a.w);
}

struct Cell {
  double density, energy;
  float velocity[3];
  int kind;
};

__global__ void cool_cells(Cell* cells) {
  Cell& cell = cells[global_index()];
  float square = 0;
  for (float v : cell.velocity) square += v * v;
  if (cell.kind % 2 == 0) cell.energy -= cell.density * square;
}

__global__ void deinterleave(const float* in, float* planes, int n) {
  __shared__ float s[3 * 128];
  for (int k = 0; k < 3; ++k)
    s[k * 128 + threadIdx.x] = in[(3 * blockIdx.x + k) * 128 + threadIdx.x];
  __syncthreads();
  for (int k = 0; k < 3; ++k) planes[k * n + global_index()] = s[3 * threadIdx.x + k];
}

__device__ float3 interact(float4 me, float4 other, float3 sum) {
  float3 r = {other.x - me.x, other.y - me.y, other.z - me.z};
  float square = r.x * r.x + r.y * r.y + r.z * r.z + 0.01F;
  float f = other.w * rsqrtf(square * square * square);
  return {sum.x + r.x * f, sum.y + r.y * f, sum.z + r.z * f};
}

__global__ void step_bodies(const float4* old, float4* next, float4* velocities, int n) {
  __shared__ float4 tile[128];
  int i = global_index();
  float4 me = old[i];
  float3 sum = {};
  for (int t = 0; t < n; t += 128) {
    tile[threadIdx.x] = t + threadIdx.x < n ? old[t + threadIdx.x] : float4{};
    __syncthreads();
#pragma unroll 16
    for (int j = 0; j < min(128, n - t); ++j) sum = interact(me, tile[j], sum);
    __syncthreads();
  }
  float4 v = velocities[i];
  v.x += sum.x, v.y += sum.y, v.z += sum.z;
  me.x += v.x, me.y += v.y, me.z += v.z;
  velocities[i] = v, next[i] = me;
}

__global__ void neighbor_forces(const float3* p, const int* counts, const int* lists, float* out,
                                int n) {
  int i = global_index();
  float3 me = p[i];
  float sum = 0;
  for (int k = 0; k < counts[i]; ++k) {
    float3 other = p[lists[k * n + i]];
    float x = other.x - me.x, y = other.y - me.y, z = other.z - me.z;
    sum += 1 / (x * x + y * y + z * z + 1);
  }
  out[i] = sum;
}

__global__ void csr_residual(int rows, const int* starts, const int* columns, const double* values,
                             const double* x, double* r) {
  int row = global_index();
  if (row >= rows) return;
  double sum = r[row];
  for (int k = starts[row], end = starts[row + 1]; k < end; ++k) sum -= values[k] * x[columns[k]];
  r[row] = sum;
}

__global__ void diagonal_multiply(const float* data, const int* offsets, const float* x, float* y,
                                  int n, int diagonals) {
  int row = global_index();
  float sum = 0;
  for (int d = 0; d < diagonals; ++d) {
    int column = row + offsets[d] - 20;
    if (column >= 0 && column < n) sum += data[d * n + row] * x[column];
  }
  y[row] = sum;
}

__global__ void solve_tridiagonal(const float* in, float* out) {
  __shared__ float a[128], b[128], c[128], d[128];
  int t = threadIdx.x;
  a[t] = in[t], b[t] = 4 + in[t + 128], c[t] = in[t + 256], d[t] = in[t + 384];
  for (int s = 1; s < 128; s *= 2) {
    __syncthreads();
    int left = max(t - s, 0), right = min(t + s, 127);
    float p = a[t] / b[left], q = c[t] / b[right];
    float next_a = -a[left] * p, next_b = b[t] - c[left] * p - a[right] * q;
    float next_c = -c[right] * q, next_d = d[t] - d[left] * p - d[right] * q;
    __syncthreads();
    a[t] = next_a, b[t] = next_b, c[t] = next_c, d[t] = next_d;
  }
  out[t] = d[t] / b[t];
}

__global__ void shortest_paths(int* distances, int n) {
  __shared__ int s[16][16];
  int x = threadIdx.x, y = threadIdx.y, i = (blockIdx.x * 16 + y) * n + blockIdx.x * 16 + x;
  s[y][x] = distances[i];
  for (int k = 0; k < 16; ++k) {
    __syncthreads();
    int through = s[y][k] + s[k][x];
    __syncthreads();
    if (through < s[y][x]) s[y][x] = through;
  }
  distances[i] = s[y][x];
}

int main() {
  Floats a(1), b(2);
  Buffer out, random(4000), noise(1 << 24), small(40), cells(1000), distances(100);
  RowStarts rows(16);
  dim3 square(16, 16), wide(32, 8);
  transpose_diagonally<<<dim3(3, 3), wide>>>(a, out, 96);
  channels_last<<<4, 128>>>(a, out, 12, 500);
  diffuse_planes<<<1, dim3(18, 18)>>>(a, out, 18);
  smooth_repeatedly<<<4, 128>>>(a, out, 9);
  laplace<<<dim3(4, 6), wide>>>(a, out, 100, 45);
  squared_norm<<<4, 256, 2048>>>(a, out);
  rms_norm<<<4, 128>>>(a, out, 300);
  segmented_scan<<<2, 256>>>(random, noise, out);
  split_by_bit<<<4, 128>>>(random, out, 3);
  gram_matrix<<<dim3(2, 2), dim3(32, 32)>>>(a, out, 64);
  gemm_two_buffers<<<dim3(3, 3), square>>>(a, b, out, 48);
  gemm_by_transposed<<<dim3(2, 2), square>>>(a, b, out, 32);
  gemm_with_epilogue<<<dim3(3, 3), 32>>>(a, b, out, 48);
  histogram_of_floats<<<4, 128, 400>>>(a, out, 10000, 100);
  equalize<<<2, 256>>>(noise, random, out, 5000);
  blur_rows<<<dim3(3, 2), dim3(64, 4)>>>(a, out, 192);
  convolve_signal<<<8, 128>>>(a, b, out, 1000, 11);
  resize<<<dim3(2, 8), 64>>>(noise, out, 256, 1.6F);
  cool_cells<<<4, 128>>>(cells);
  deinterleave<<<4, 128>>>(a, out, 512);
  step_bodies<<<2, 128>>>(a, out, b, 200);
  neighbor_forces<<<2, 128>>>(a, small, random, out, 256);
  csr_residual<<<4, 128>>>(500, rows, random, a, b, out);
  diagonal_multiply<<<4, 128>>>(a, small, b, out, 512, 7);
  solve_tridiagonal<<<1, 128>>>(a, out);
  shortest_paths<<<3, square>>>(distances, 48);
  return finish();
}
