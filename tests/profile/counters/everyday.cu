// More such kernels, with the branches, structs and updates in place on which compilers differ.
#include <cuda_fp16.h>

#include "buffers.h"

__global__ void stencil_with_edges(const float* in, float* out, int n) {
  int i = global_index();
  if (i >= n) return;
  float left = i > 0 ? in[i - 1] : in[i], right = i < n - 1 ? in[i + 1] : in[i];
  out[i] = left + in[i] + right;
}

__global__ void upwind(const float* u, const float* speed, float* out) {
  int i = global_index() + 1;
  if (speed[i] > 0.5F) {
    out[i] = u[i] - speed[i] * (u[i] - u[i - 1]);
  } else {
    out[i] = u[i] - speed[i] * (u[i + 1] - u[i]);
  }
}

__global__ void four_ways(const float* in, float* out) {
  int i = global_index();
  switch (i % 4) {
    case 0: out[i] = in[i] + 1; break;
    case 1: out[i] = in[i] * 3; break;
    case 2: out[i] = sqrtf(in[i]); break;
    default: out[i] = -in[i];
  }
}

__global__ void clamp_in_place(float* x) {
  int i = global_index();
  if (x[i] < 0.2F) {
    x[i] = 0.2F;
  } else if (x[i] > 0.8F) {
    x[i] = 0.8F;
  }
}

__global__ void threshold(const unsigned char* in, unsigned char* out) {
  int i = global_index();
  if (in[i] > 128) {
    out[i] = 255;
  } else {
    out[i] = 0;
  }
}

__global__ void load_or_zero(const float* in, float* out, int n) {
  __shared__ float s[128 + 2];
  int i = global_index(), t = threadIdx.x;
  if (i < n) {
    s[t + 1] = in[i];
  } else {
    s[t + 1] = 0;
  }
  if (t == 0) {
    s[0] = i > 0 ? in[i - 1] : 0;
  } else if (t == 127) {
    s[129] = i + 1 < n ? in[i + 1] : 0;
  }
  __syncthreads();
  if (i < n) out[i] = s[t] + s[t + 1] + s[t + 2];
}

__global__ void kogge_stone(const float* in, float* out) {
  __shared__ float s[256];
  int t = threadIdx.x;
  s[t] = in[global_index()];
  for (int d = 1; d < blockDim.x; d *= 2) {
    __syncthreads();
    float sum = 0;
    if (t >= d) sum = s[t] + s[t - d];
    __syncthreads();
    if (t >= d) s[t] = sum;
  }
  out[global_index()] = s[t];
}

__global__ void ping_pong_scan(const int* in, int* out, int n) {
  extern __shared__ int sides[];
  int t = threadIdx.x, to = 0, from = 1;
  sides[t] = t > 0 ? in[blockIdx.x * n + t - 1] : 0;
  __syncthreads();
  for (int d = 1; d < n; d *= 2) {
    to = 1 - to, from = 1 - to;
    if (t >= d) {
      sides[to * n + t] = sides[from * n + t] + sides[from * n + t - d];
    } else {
      sides[to * n + t] = sides[from * n + t];
    }
    __syncthreads();
  }
  out[blockIdx.x * n + t] = sides[to * n + t];
}

__global__ void scan_by_warps(const int* in, int* out) {
  __shared__ int totals[32];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32, v = in[global_index()];
  for (int d = 1; d < 32; d *= 2) {
    int below = __shfl_up_sync(~0U, v, d);
    if (lane >= d) v += below;
  }
  if (lane == 31) totals[warp] = v;
  __syncthreads();
  if (threadIdx.x == 0)
    for (int w = 1; w < 8; ++w) totals[w] += totals[w - 1];
  __syncthreads();
  out[global_index()] = v + (warp > 0 ? totals[warp - 1] : 0);
}

__global__ void scan_rows_in_place(float* rows, int width) {
  float* row = rows + global_index() * width;
  for (int k = 1; k < width; ++k) row[k] += row[k - 1];
}

__global__ void scan_columns_in_place(float* m, int width, int height) {
  for (int y = 1; y < height; ++y) m[y * width + threadIdx.x] += m[(y - 1) * width + threadIdx.x];
}

__global__ void accumulate_restricted(const float* __restrict__ a, const float* __restrict__ x,
                                      float* __restrict__ y, int n) {
  for (int k = 0; k < n; ++k) y[global_index()] += a[global_index() * n + k] * x[k];
}

__global__ void accumulate_in_shared(const float* in, float* out, int n) {
  __shared__ float s[128];
  s[threadIdx.x] = 0;
  for (int i = threadIdx.x; i < n; i += 128) s[threadIdx.x] += in[i];
  __syncthreads();
  if (threadIdx.x != 0) return;
  float sum = 0;
  for (int t = 0; t < blockDim.x; ++t) sum += s[t];
  out[blockIdx.x] = sum;
}

__global__ void csr_in_place(const int* starts, const int* columns, const float* values,
                             const float* x, float* y) {
  int row = global_index();
  for (int k = starts[row]; k < starts[row + 1]; ++k) y[row] += values[k] * x[columns[k]];
}

__global__ void strided_by_int(const float* a, const float* b, float* c, int n) {
  int stride = blockDim.x * gridDim.x;
  for (int i = global_index(); i < n; i += stride) c[i] = a[i] + b[i];
}

__global__ void few_trips_by_int(const float* a, float* c, int n) {
  int stride = blockDim.x * gridDim.x;
  for (int i = global_index(); i < n; i += stride) c[i] = 2 * a[i];
}

__global__ void stage_by_int(const float* in, float* out, int count) {
  __shared__ float s[512];
  int threads = blockDim.x;
  for (int i = threadIdx.x; i < count; i += threads) s[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = s[count - 1 - threadIdx.x];
}

__global__ void stage_halo(const float* in, float* out, int n) {
  __shared__ float s[22][22];
  for (int y = threadIdx.y; y < 22; y += blockDim.y)
    for (int x = threadIdx.x; x < 22; x += blockDim.x) s[y][x] = in[y * n + x];
  __syncthreads();
  float sum = 0;
  for (int y = 0; y < 7; ++y)
    for (int x = 0; x < 7; ++x) sum += s[threadIdx.y + y][threadIdx.x + x];
  out[threadIdx.y * n + threadIdx.x] = sum;
}

__global__ void triangular_sums(const float* a, const float* x, float* y, int n) {
  int row = global_index();
  float sum = 0;
  for (int k = 0; k <= row; ++k) sum += a[row * n + k] * x[k];
  y[row] = sum;
}

__global__ void later_pairs(const float2* p, int* counts, int n) {
  int i = global_index(), count = 0;
  for (int j = i + 1; j < n; ++j) {
    float x = p[i].x - p[j].x, y = p[i].y - p[j].y;
    if (x * x + y * y < 0.1F) ++count;
  }
  counts[i] = count;
}

__global__ void complex_product(const float2* a, const float2* b, float2* c) {
  int i = global_index();
  c[i].x = a[i].x * b[i].x - a[i].y * b[i].y;
  c[i].y = a[i].x * b[i].y + a[i].y * b[i].x;
}

__global__ void scale_quads(float4* v, float factor) {
  int i = global_index();
  v[i].x *= factor, v[i].y *= factor, v[i].z *= factor, v[i].w *= factor;
}

__global__ void add_quads(const float4* a, const float4* b, float4* c) {
  int i = global_index();
  c[i].x = a[i].x + b[i].x, c[i].y = a[i].y + b[i].y;
  c[i].z = a[i].z + b[i].z, c[i].w = a[i].w + b[i].w;
}

__global__ void bounce(float4* positions, float4* velocities) {
  int i = global_index();
  float4 p = positions[i], v = velocities[i];
  if (p.y < 0.5F) v.y = -v.y;
  p.x += v.x, p.y += v.y, p.z += v.z;
  positions[i] = p, velocities[i] = v;
}

__global__ void lengths(const double4* v, const float3* w, double* out) {
  int i = global_index();
  double4 a = v[i];
  float3 b = w[i];
  out[i] = a.x * b.x + a.y * b.y + a.z * b.z;
}

struct alignas(8) Pair {
  int key;
  float value;
};

__global__ void select_pairs(const Pair* in, Pair* out) {
  Pair pair = in[global_index()];
  if (pair.key % 2 != 0) out[global_index()] = pair;
}

struct Ray {
  float3 origin, direction;
  double length;
};

__global__ void reverse_rays(const Ray* in, Ray* out) {
  __shared__ Ray s[64];
  s[threadIdx.x] = in[global_index()];
  __syncthreads();
  out[global_index()] = s[63 - threadIdx.x];
}

struct Arrays {
  float *x, *v;
  int count;
};

__global__ void through_struct(Arrays* arrays) {
  int i = global_index();
  if (i >= arrays->count) return;
  arrays->v[i] *= 0.9F;
  arrays->x[i] += arrays->v[i];
}

__global__ void mixed_types(const int* index, float* a, double* b) {
  int i = global_index();
  a[index[i]] = 1;
  b[index[i]] = 2;
}

__global__ void swap_channels(unsigned char* image) {
  unsigned char* p = image + 3 * global_index();
  unsigned char red = p[0];
  p[0] = p[2], p[2] = red;
}

__global__ void sum_shorts(const short* in, int* out) {
  __shared__ short s[1024];
  for (int i = threadIdx.x; i < 1024; i += 128) s[i] = in[i];
  __syncthreads();
  int sum = 0;
  for (int k = 0; k < 8; ++k) sum += s[threadIdx.x * 8 + k];
  out[threadIdx.x] = sum;
}

__global__ void multiply_halves(const __half* a, const __half* b, float* c, int n) {
  __shared__ __half as[16][16], bs[16][16];
  int x = threadIdx.x, y = threadIdx.y;
  float sum = 0;
  for (int t = 0; t < n; t += 16) {
    as[y][x] = a[y * n + t + x], bs[y][x] = b[(t + y) * n + x];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += __half2float(as[y][k]) * __half2float(bs[k][x]);
    __syncthreads();
  }
  c[y * n + x] = sum;
}

__global__ void median_filter(const float* in, float* out, int n) {
  float window[9];
  for (int k = 0; k < 9; ++k) window[k] = in[(blockIdx.x + k / 3) * n + threadIdx.x + k % 3];
  for (int i = 0; i < 5; ++i) {
    for (int j = i + 1; j < 9; ++j) {
      float low = fminf(window[i], window[j]);
      window[j] = fmaxf(window[i], window[j]), window[i] = low;
    }
  }
  out[global_index()] = window[4];
}

__global__ void odd_even_sort(const int* in, int* out) {
  __shared__ int s[128];
  int t = threadIdx.x;
  s[t] = in[t], s[t + 64] = in[t + 64];
  for (int phase = 0; phase < 128; ++phase) {
    __syncthreads();
    int i = 2 * t + phase % 2;
    if (i + 1 < 128 && s[i] > s[i + 1]) {
      int held = s[i];
      s[i] = s[i + 1], s[i + 1] = held;
    }
  }
  __syncthreads();
  out[t] = s[t], out[t + 64] = s[t + 64];
}

__global__ void merge_runs(const int* a, const int* b, int* out) {
  int i = 8 * global_index(), j = i, k = 2 * i, end = i + 8;
  while (i < end && j < end) {
    if (a[i] <= b[j]) {
      out[k++] = a[i++];
    } else {
      out[k++] = b[j++];
    }
  }
  while (i < end) out[k++] = a[i++];
  while (j < end) out[k++] = b[j++];
}

__global__ void find_first(const int* in, int* out, int n) {
  int k = 0;
  for (; k < n; ++k)
    if (in[k * 128 + threadIdx.x] % 8 == 0) break;
  out[threadIdx.x] = k;
}

__global__ void eliminate(const float* in, float* out) {
  __shared__ float m[16][16];
  int t = threadIdx.x;
  for (int row = 0; row < 16; ++row) m[row][t] = in[row * 16 + t] + (row == t);
  for (int i = 0; i < 15; ++i) {
    __syncthreads();
    if (t > i) {
      for (int j = 0; j < i; ++j) m[t][i] -= m[t][j] * m[j][i];
      m[t][i] /= m[i][i];
    }
  }
  __syncthreads();
  for (int row = 0; row < 16; ++row) out[row * 16 + t] = m[row][t];
}

__global__ void attention_row(const float* q, const float* k, float* out, int length) {
  __shared__ float query[64], scores[128];
  if (threadIdx.x < 64) query[threadIdx.x] = q[blockIdx.x * 64 + threadIdx.x];
  __syncthreads();
  float dot = 0;
  for (int d = 0; d < 64; ++d) dot += query[d] * k[threadIdx.x * 64 + d];
  scores[threadIdx.x] = dot;
  __syncthreads();
  float most = -1e30F, sum = 0;
  for (int j = 0; j < length; ++j) most = fmaxf(most, scores[j]);
  for (int j = 0; j < length; ++j) sum += expf(scores[j] - most);
  out[global_index()] = expf(dot - most) / sum;
}

__global__ void lennard_jones(const float* xs, const float* ys, float* out, int n) {
  __shared__ float x[128], y[128];
  int i = global_index();
  float force = 0;
  for (int t = 0; t < n; t += 128) {
    x[threadIdx.x] = xs[t + threadIdx.x], y[threadIdx.x] = ys[t + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < 128; ++j) {
      float dx = x[j] - xs[i], dy = y[j] - ys[i], square = dx * dx + dy * dy;
      if (square < 0.1F && t + j != i) force += dx / (square * square);
    }
    __syncthreads();
  }
  out[i] = force;
}

__global__ void gravity_arrays(const float* in, float* out, int n) {
  __shared__ float x[128], y[128], z[128], m[128];
  float px = in[global_index()], fx = 0, fy = 0, fz = 0;
  for (int t = 0; t < n; t += 128) {
    x[threadIdx.x] = in[t + threadIdx.x], y[threadIdx.x] = in[n + t + threadIdx.x];
    z[threadIdx.x] = in[2 * n + t + threadIdx.x], m[threadIdx.x] = in[3 * n + t + threadIdx.x];
    __syncthreads();
#pragma unroll 8
    for (int j = 0; j < 128; ++j) {
      float dx = x[j] - px, dy = y[j] - 1, dz = z[j] - 2;
      float inverse = rsqrtf(dx * dx + dy * dy + dz * dz), pull = m[j] * inverse * inverse;
      fx += dx * pull, fy += dy * pull, fz += dz * pull;
    }
    __syncthreads();
  }
  out[global_index()] = fx * fy * fz;
}

__global__ void filter_coarsely(const float* in, const float* taps, float* out) {
  __shared__ float s[128 * 4 + 16];
  for (int i = threadIdx.x; i < 528; i += 128) s[i] = in[i];
  __syncthreads();
  for (int k = 0; k < 4; ++k) {
    float sum = 0;
    for (int j = 0; j < 9; ++j) sum += taps[j] * s[threadIdx.x * 4 + k + j];
    out[threadIdx.x * 4 + k] = sum;
  }
}

__global__ void small_matrices(const float* a, const float* b, float* c) {
  int base = global_index() * 16;
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j) {
      float sum = 0;
      for (int k = 0; k < 4; ++k) sum += a[base + i * 4 + k] * b[base + k * 4 + j];
      c[base + i * 4 + j] = sum;
    }
  }
}

__device__ float table[1024];

__global__ void read_table(float* out) {
  int i = 4 * threadIdx.x;
  out[threadIdx.x] = table[i] + table[i + 1] + table[i + 2] + table[i + 3];
}

__global__ void compact(const float* in, float* out, int* count) {
  __shared__ int kept, base;
  if (threadIdx.x == 0) kept = 0;
  __syncthreads();
  bool keeps = in[global_index()] > 0.5F;
  if (keeps) atomicAdd(&kept, 1);
  __syncthreads();
  if (threadIdx.x == 0) base = blockIdx.x * 128, count[blockIdx.x] = kept;
  __syncthreads();
  if (keeps) out[base + threadIdx.x] = in[global_index()];
}

int main() {
  Floats a(1), b(2), c(3), d(4);
  Buffer out, random(4000), noise(1 << 24), holder;
  RowStarts rows(24);
  Arrays arrays = {c, d, 500};
  cudaMemcpy(holder.address, &arrays, sizeof arrays, cudaMemcpyHostToDevice);
  stencil_with_edges<<<8, 128>>>(a, out, 1000);
  upwind<<<4, 128>>>(a, b, out);
  four_ways<<<4, 128>>>(a, out);
  clamp_in_place<<<4, 128>>>(c);
  threshold<<<4, 128>>>(noise, out);
  load_or_zero<<<4, 128>>>(a, out, 500);
  kogge_stone<<<2, 256>>>(a, out);
  ping_pong_scan<<<2, 128, 1024>>>(random, out, 128);
  scan_by_warps<<<4, 256>>>(random, out);
  scan_rows_in_place<<<1, 64>>>(out, 50);
  scan_columns_in_place<<<1, 64>>>(out, 64, 50);
  accumulate_restricted<<<1, 64>>>(a, b, out, 50);
  accumulate_in_shared<<<2, 128>>>(a, out, 2000);
  csr_in_place<<<2, 128>>>(rows, random, a, b, out);
  strided_by_int<<<4, 128>>>(a, b, out, 10000);
  few_trips_by_int<<<1, 32>>>(a, out, 105);
  stage_by_int<<<1, 32>>>(a, out, 105);
  stage_halo<<<1, dim3(16, 16)>>>(a, out, 100);
  triangular_sums<<<2, 64>>>(a, b, out, 128);
  later_pairs<<<2, 64>>>(a, out, 128);
  complex_product<<<4, 128>>>(a, b, out);
  scale_quads<<<4, 128>>>(out, 2);
  add_quads<<<4, 128>>>(a, b, out);
  bounce<<<4, 128>>>(c, d);
  lengths<<<4, 128>>>(a, b, out);
  select_pairs<<<4, 128>>>(random, out);
  reverse_rays<<<2, 64>>>(a, out);
  through_struct<<<4, 128>>>(holder);
  mixed_types<<<4, 128>>>(random, c, out);
  swap_channels<<<4, 128>>>(out);
  sum_shorts<<<1, 128>>>(random, out);
  multiply_halves<<<1, dim3(16, 16)>>>(a, b, out, 64);
  median_filter<<<4, 64>>>(a, out, 100);
  odd_even_sort<<<1, 64>>>(random, out);
  merge_runs<<<1, 128>>>(random, (int*)random + 2000, out);
  find_first<<<1, 128>>>(random, out, 40);
  eliminate<<<1, 16>>>(a, out);
  attention_row<<<2, 128>>>(a, b, out, 128);
  lennard_jones<<<2, 128>>>(a, b, out, 256);
  gravity_arrays<<<2, 128>>>(a, out, 256);
  filter_coarsely<<<1, 128>>>(a, b, out);
  small_matrices<<<1, 64>>>(a, b, out);
  read_table<<<1, 128>>>(out);
  compact<<<4, 128>>>(a, out, c);
  return finish();
}
