// A mixture of ordinary kernels.
#include <cuda_fp16.h>

#include "buffers.h"

__global__ void softmax_rows(const float* in, float* out, int width) {
  __shared__ float partial[128];
  const float* row = in + blockIdx.x * width;
  float sum = 0;
  for (int i = threadIdx.x; i < width; i += 128) sum += __expf(row[i]);
  partial[threadIdx.x] = sum;
  __syncthreads();
  for (int s = blockDim.x / 2; s > 0; s >>= 1) {
    if (threadIdx.x < s) partial[threadIdx.x] += partial[threadIdx.x + s];
    __syncthreads();
  }
  for (int i = threadIdx.x; i < width; i += 128)
    out[blockIdx.x * width + i] = __expf(row[i]) / partial[0];
}

__global__ void sparse_rows(const int* columns, const float* values, const float* x, float* y) {
  int row = global_index() / 32, lane = threadIdx.x % 32;
  float sum = 0;
  for (int k = 71 * row + lane; k < 71 * row + 71; k += 32) sum += values[k] * x[columns[k]];
  for (int d = 16; d > 0; d /= 2) sum += __shfl_xor_sync(~0U, sum, d);
  if (lane == 0) y[row] = sum;
}

__global__ void halo_stencil(const double* in, double* out) {
  __shared__ double s[128 + 6];
  int i = global_index() + 3, t = threadIdx.x + 3;
  s[t] = in[i];
  if (threadIdx.x < 3) {
    s[t - 3] = in[i - 3];
    s[t + 128] = in[i + 128];
  }
  __syncthreads();
  double sum = 0;
  for (int k = -3; k <= 3; ++k) sum += s[t + k];
  out[i] = sum;
}

__global__ void doubling_scan(const int* in, int* out) {
  __shared__ int s[2][256];
  int t = threadIdx.x, side = 0;
  s[0][t] = in[global_index()];
  __syncthreads();
  for (int d = 1; d < 256; d *= 2, side ^= 1) {
    s[side ^ 1][t] = t >= d ? s[side][t] + s[side][t - d] : s[side][t];
    __syncthreads();
  }
  out[global_index()] = s[side][t];
}

__global__ void butterflies(const float2* in, float2* out) {
  __shared__ float2 s[256];
  int t = threadIdx.x;
  s[__brev(t) >> 24] = in[blockIdx.x * 256 + t];
  s[__brev(t + 128) >> 24] = in[blockIdx.x * 256 + t + 128];
  for (int half = 1; half < blockDim.x * 2; half *= 2) {
    __syncthreads();
    int i = t / half * 2 * half + t % half;
    float2 a = s[i], b = s[i + half];
    s[i] = make_float2(a.x + b.y, a.y - b.x);
    s[i + half] = make_float2(a.x - b.y, a.y + b.x);
  }
  __syncthreads();
  out[blockIdx.x * 256 + t] = s[t];
  out[blockIdx.x * 256 + t + 128] = s[t + 128];
}

__global__ void nearest_center(const float* points, const float* centers, int* labels) {
  __shared__ float c[12][3];
  if (threadIdx.x < 36) c[threadIdx.x / 3][threadIdx.x % 3] = centers[threadIdx.x];
  __syncthreads();
  const float* p = points + 3 * global_index();
  float best = 1e30F;
  int label = 0;
  for (int k = 0; k < 12; ++k) {
    float x = p[0] - c[k][0], y = p[1] - c[k][1], z = p[2] - c[k][2];
    float distance = x * x + y * y + z * z;
    if (distance < best) best = distance, label = k;
  }
  labels[global_index()] = label;
}

__global__ void multiply_by_transpose(const float* a, const float* b, float* c, int n) {
  __shared__ float as[16][20], bs[16][20];
  int x = threadIdx.x, y = threadIdx.y;
  float sum = 0;
  for (int t = 0; t < n; t += 16) {
    as[y][x] = a[(blockIdx.y * 16 + y) * n + t + x];
    bs[y][x] = b[(blockIdx.x * 16 + y) * n + t + x];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += as[y][k] * bs[x][k];
    __syncthreads();
  }
  c[(blockIdx.y * 16 + y) * n + blockIdx.x * 16 + x] = sum;
}

__global__ void column_strips(const float* a, const float* b, float* c, int n) {
  __shared__ float as[32 * 8], bs[8 * 32];
  int column = threadIdx.x % 32, strip = threadIdx.x / 32;
  float sums[4] = {};
  for (int t = 0; t < n; t += 8) {
    as[threadIdx.x] = a[threadIdx.x / 8 * n + t + threadIdx.x % 8];
    bs[threadIdx.x] = b[(t + strip) * n + column];
    __syncthreads();
    for (int k = 0; k < 8; ++k) {
      float held = bs[k * 32 + column];
      for (int r = 0; r < 4; ++r) sums[r] += as[(strip * 4 + r) * 8 + k] * held;
    }
    __syncthreads();
  }
  for (int r = 0; r < 4; ++r) c[(strip * 4 + r) * n + column] = sums[r];
}

__global__ void transpose_doubles(const double* in, double* out, int n) {
  __shared__ double tile[16][16];
  tile[threadIdx.y][threadIdx.x] =
      in[(blockIdx.y * 16 + threadIdx.y) * n + blockIdx.x * 16 + threadIdx.x];
  __syncthreads();
  out[(blockIdx.x * 16 + threadIdx.y) * n + blockIdx.y * 16 + threadIdx.x] =
      tile[threadIdx.x][threadIdx.y];
}

__global__ void swizzled_transpose(const float* in, float* out) {
  __shared__ float tile[32][32];
  int x = threadIdx.x, y = threadIdx.y;
  tile[y][x ^ y] = in[y * 33 + x];
  __syncthreads();
  out[y * 35 + x] = tile[x][y ^ x];
}

__global__ void blur_bytes(const unsigned char* in, unsigned char* out, int width) {
  __shared__ unsigned char s[10][34];
  for (int y = threadIdx.y; y < 10; y += 8)
    for (int x = threadIdx.x; x < 34; x += 32)
      s[y][x] = in[(blockIdx.y * 8 + y) * width + blockIdx.x * 32 + x];
  __syncthreads();
  int sum = 0;
  for (int y = 0; y < 3; ++y)
    for (int x = 0; x < 3; ++x) sum += s[threadIdx.y + y][threadIdx.x + x];
  out[(blockIdx.y * 8 + threadIdx.y) * width + global_index()] = sum / 9;
}

__global__ void look_up(const int* keys, const float* table, float* out) {
  __shared__ float s[1024];
  for (int i = threadIdx.x; i < 1024; i += blockDim.x) s[i] = table[i];
  __syncthreads();
  out[global_index()] = s[keys[global_index()] % 1024];
}

__global__ void integrate(float4* positions, const float4* velocities, int n) {
  int i = global_index();
  if (i >= n) return;
  float4 p = positions[i], v = velocities[i];
  p.x += 0.1F * v.x, p.y += 0.1F * v.y, p.z += 0.1F * v.z;
  positions[i] = p;
}

__global__ void reverse_quads(const int4* in, int4* out) {
  __shared__ int4 s[96];
  s[threadIdx.x] = in[global_index()];
  __syncthreads();
  out[global_index()] = s[(95 - threadIdx.x) / 2];
}

__global__ void add_halves(const __half2* a, const __half* b, __half2* out) {
  int i = global_index();
  out[i] = __hadd2(a[i], __half2half2(b[3 * i]));
}

struct Atom {
  float x, y, z, charge, radius;
};

__global__ void potential(const Atom* atoms, float* out) {
  __shared__ Atom s[64];
  s[threadIdx.x] = atoms[threadIdx.x];
  __syncthreads();
  float sum = 0;
  // NOLINTNEXTLINE(modernize-loop-convert): as it was recorded.
  for (int k = 0; k < 64; ++k) {
    float x = s[k].x - threadIdx.x, y = s[k].y - blockIdx.x;
    sum += s[k].charge * rsqrtf(x * x + y * y + s[k].z * s[k].z + 1);
  }
  out[global_index()] = sum;
}

__global__ void pair_energy(const float* xs, const float* ys, float* out) {
  __shared__ float x[128], y[128];
  x[threadIdx.x] = xs[threadIdx.x];
  y[threadIdx.x] = ys[threadIdx.x];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 128; ++k) {
    float dx = x[k] - blockIdx.x, dy = y[k] - threadIdx.x;
    sum += rsqrtf(dx * dx + dy * dy + 1);
  }
  out[global_index()] = sum;
}

__global__ void finite_response(const float* in, const float* taps, float* out, int count) {
  extern __shared__ float window[];
  float* weights = window + 256;
  window[threadIdx.x] = in[global_index()];
  window[threadIdx.x + 128] = in[global_index() + 128];
  if (threadIdx.x < count) weights[threadIdx.x] = taps[threadIdx.x];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < count; ++k) sum += weights[k] * window[threadIdx.x + k];
  out[global_index()] = sum;
}

__global__ void unrolled_last_warp(const int* in, int* out) {
  __shared__ int s[128];
  int t = threadIdx.x;
  s[t] = in[blockIdx.x * 256 + t] + in[blockIdx.x * 256 + t + 128];
  __syncthreads();
  if (t < 64) s[t] += s[t + 64];
  __syncthreads();
  if (t >= 32) return;
  volatile int* v = s;
  for (int d = 32; d > 0; d /= 2) v[t] += v[t + d];
  if (t == 0) out[blockIdx.x] = v[0];
}

__global__ void binary_search(const int* keys, const int* sorted, int* out, int n) {
  int key = keys[global_index()], low = 0;
  for (int high = n; low < high;) {
    int middle = (low + high) / 2;
    if (sorted[middle] + middle < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  out[global_index()] = low;
}

__global__ void keep_odd(const int* in, int* out) {
  int value = in[global_index()];
  unsigned odd = __ballot_sync(~0U, value & 1);
  if (value & 1)
    out[global_index() / 32 * 32 + __popc(odd & ((1U << threadIdx.x % 32) - 1))] = value;
}

__global__ void diagonals(const int* scores, int* out) {
  __shared__ int s[17][17];
  int t = threadIdx.x;
  for (int row = 0; row < 17; ++row) s[row][t] = s[row][16] = scores[row * 100 + t];
  for (int d = 0; d < 16; ++d) {
    __syncthreads();
    if (t <= d) s[d - t + 1][t + 1] = max(s[d - t][t] + 1, max(s[d - t][t + 1], s[d - t + 1][t]));
  }
  __syncthreads();
  out[global_index()] = s[16 - t][t + 1];
}

__global__ void items_per_thread(const float* in, float* out) {
  __shared__ float s[64 * 8];
  for (int k = 0; k < 8; ++k) s[k * 64 + threadIdx.x] = in[blockIdx.x * 512 + k * 64 + threadIdx.x];
  __syncthreads();
  float items[8];
  for (int k = 0; k < 8; ++k) items[k] = s[threadIdx.x * 8 + k] + (k > 0 ? items[k - 1] : 0);
  __syncthreads();
  for (int k = 0; k < 8; ++k) s[threadIdx.x * 8 + k] = items[k];
  __syncthreads();
  for (int k = 0; k < 8; ++k)
    out[blockIdx.x * 512 + k * 64 + threadIdx.x] = s[k * 64 + threadIdx.x];
}

__global__ void march(const float* in, float* out, int n) {
  int i = (threadIdx.y + 1) * n + threadIdx.x + 1;
  for (int z = 1; z < n - 1; ++z) {
    const float* p = in + z * n * n + i;
    out[z * n * n + i] = p[-1] + p[1] + p[-n] + p[n] + p[-n * n] + p[n * n];
  }
}

int main() {
  Buffer a, b, c, d, random(5000);
  softmax_rows<<<6, 128>>>(a, b, 1003);
  sparse_rows<<<8, 128>>>(random, a, b, c);
  halo_stencil<<<8, 128>>>(a, d);
  doubling_scan<<<4, 256>>>(random, d);
  butterflies<<<4, 128>>>(a, d);
  nearest_center<<<4, 96>>>(a, b, d);
  multiply_by_transpose<<<dim3(3, 3), dim3(16, 16)>>>(a, b, d, 48);
  column_strips<<<1, 256>>>(a, b, d, 32);
  transpose_doubles<<<dim3(3, 3), dim3(16, 16)>>>(a, d, 48);
  swizzled_transpose<<<1, dim3(32, 32)>>>(a, d);
  blur_bytes<<<dim3(3, 4), dim3(32, 8)>>>(a, d, 99);
  look_up<<<4, 256>>>(random, a, d);
  integrate<<<8, 128>>>(c, a, 1000);
  reverse_quads<<<8, 96>>>(a, d);
  add_halves<<<8, 128>>>(a, b, d);
  potential<<<4, 64>>>(a, d);
  pair_energy<<<4, 128>>>(a, b, d);
  finite_response<<<4, 128, 1536>>>(a, b, d, 33);
  unrolled_last_warp<<<8, 128>>>(random, d);
  binary_search<<<4, 128>>>(random, a, d, 5000);
  keep_odd<<<8, 128>>>(random, d);
  diagonals<<<4, 16>>>(random, d);
  items_per_thread<<<4, 64>>>(a, d);
  march<<<1, dim3(20, 20)>>>(a, d, 22);
  return finish();
}
