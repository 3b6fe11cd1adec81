// Kernels as textbooks and users write them.
#include <cooperative_groups.h>
#include <cuda_fp16.h>

#include "buffers.h"

__global__ void saxpy_strided(int n, float a, const float* x, float* y) {
  for (int i = global_index(); i < n; i += blockDim.x * gridDim.x) y[i] = a * x[i] + y[i];
}

__global__ void copy_strided(const float* __restrict__ in, float* __restrict__ out, size_t n) {
  size_t stride = (size_t)blockDim.x * gridDim.x;
  for (size_t i = global_index(); i < n; i += stride) out[i] = in[i];
}

__global__ void sum_strided(const float* in, float* out, int n) {
  extern __shared__ float partial[];
  float sum = 0;
  for (int i = global_index(); i < n; i += blockDim.x * gridDim.x) sum += in[i];
  partial[threadIdx.x] = sum;
  __syncthreads();
  for (unsigned s = 1; s < blockDim.x; s *= 2) {
    unsigned index = 2 * s * threadIdx.x;
    if (index < blockDim.x) partial[index] += partial[index + s];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = partial[0];
}

__global__ void sum_interleaved(const float* in, float* out) {
  __shared__ float s[256];
  int t = threadIdx.x;
  s[t] = in[global_index()];
  __syncthreads();
  for (int d = 1; d < 256; d *= 2) {
    if (t % (2 * d) == 0) s[t] += s[t + d];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = s[0];
}

__global__ void dot_product(const float* a, const float* b, float* out, int n) {
  __shared__ float cache[256];
  int i = global_index();
  float sum = 0;
  while (i < n) {
    sum += a[i] * b[i];
    i += blockDim.x * gridDim.x;
  }
  cache[threadIdx.x] = sum;
  __syncthreads();
  for (int s = 128; s > 0; s >>= 1) {
    if (threadIdx.x < s) cache[threadIdx.x] += cache[threadIdx.x + s];
    __syncthreads();
  }
  if (threadIdx.x == 0) atomicAdd(out, cache[0]);
}

__global__ void arg_max(const float* in, float* best, int* where) {
  __shared__ float values[128];
  __shared__ int indices[128];
  int t = threadIdx.x;
  values[t] = in[global_index()];
  indices[t] = global_index();
  __syncthreads();
  for (int s = blockDim.x / 2; s > 0; s /= 2) {
    if (t < s && values[t + s] > values[t]) {
      values[t] = values[t + s];
      indices[t] = indices[t + s];
    }
    __syncthreads();
  }
  if (t == 0) best[blockIdx.x] = values[0], where[blockIdx.x] = indices[0];
}

__global__ void layer_norm(const float* in, const float* gain, float* out, int width) {
  __shared__ float sums[8], squares[8];
  const float* row = in + blockIdx.x * width;
  float sum = 0, square = 0;
  for (int i = threadIdx.x; i < width; i += blockDim.x) sum += row[i], square += row[i] * row[i];
  for (int d = 16; d > 0; d /= 2) {
    sum += __shfl_down_sync(~0U, sum, d);
    square += __shfl_down_sync(~0U, square, d);
  }
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = sum, squares[threadIdx.x / 32] = square;
  __syncthreads();
  sum = square = 0;
  for (int w = 0; w < blockDim.x / 32; ++w) sum += sums[w], square += squares[w];
  float mean = sum / width, scale = rsqrtf(square / width - mean * mean + 1e-5F);
  for (int i = threadIdx.x; i < width; i += blockDim.x)
    out[blockIdx.x * width + i] = (row[i] - mean) * scale * gain[i];
}

__global__ void blelloch_scan(const int* in, int* out, int n) {
  extern __shared__ int tree[];
  int t = threadIdx.x, offset = 1;
  tree[2 * t] = in[blockIdx.x * n + 2 * t];
  tree[2 * t + 1] = in[blockIdx.x * n + 2 * t + 1];
  for (int d = n >> 1; d > 0; d >>= 1) {
    __syncthreads();
    if (t < d) tree[offset * (2 * t + 2) - 1] += tree[offset * (2 * t + 1) - 1];
    offset *= 2;
  }
  if (t == 0) tree[n - 1] = 0;
  for (int d = 1; d < n; d *= 2) {
    offset >>= 1;
    __syncthreads();
    if (t < d) {
      int a = offset * (2 * t + 1) - 1, b = offset * (2 * t + 2) - 1;
      int held = tree[a];
      tree[a] = tree[b];
      tree[b] += held;
    }
  }
  __syncthreads();
  out[blockIdx.x * n + 2 * t] = tree[2 * t];
  out[blockIdx.x * n + 2 * t + 1] = tree[2 * t + 1];
}

__global__ void brent_kung_scan(const float* in, float* out) {
  __shared__ float s[512];
  int i = 2 * blockIdx.x * blockDim.x + threadIdx.x;
  s[threadIdx.x] = in[i];
  s[threadIdx.x + blockDim.x] = in[i + blockDim.x];
  for (unsigned stride = 1; stride <= 256; stride *= 2) {
    __syncthreads();
    unsigned index = (threadIdx.x + 1) * 2 * stride - 1;
    if (index < 512) s[index] += s[index - stride];
  }
  for (int stride = 128; stride > 0; stride /= 2) {
    __syncthreads();
    unsigned index = (threadIdx.x + 1) * 2 * stride - 1;
    if (index + stride < 512) s[index + stride] += s[index];
  }
  __syncthreads();
  out[i] = s[threadIdx.x];
  out[i + blockDim.x] = s[threadIdx.x + blockDim.x];
}

__global__ void multiply_naively(const float* a, const float* b, float* c, int n) {
  int row = blockIdx.y * blockDim.y + threadIdx.y, column = global_index();
  if (row >= n || column >= n) return;
  c[row * n + column] = 0;
  for (int k = 0; k < n; ++k) c[row * n + column] += a[row * n + k] * b[k * n + column];
}

template <int kTile>
__global__ void multiply_tiles(const double* a, const double* b, double* c, int n) {
  __shared__ double as[kTile][kTile], bs[kTile][kTile + 1];
  int x = threadIdx.x, y = threadIdx.y;
  int row = blockIdx.y * kTile + y, column = blockIdx.x * kTile + x;
  double sum = 0;
  for (int t = 0; t < (n + kTile - 1) / kTile; ++t) {
    as[y][x] = row < n && t * kTile + x < n ? a[row * n + t * kTile + x] : 0.0;
    bs[y][x] = column < n && t * kTile + y < n ? b[(t * kTile + y) * n + column] : 0.0;
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += as[y][k] * bs[k][x];
    __syncthreads();
  }
  if (row < n && column < n) c[row * n + column] = sum;
}

__global__ void multiply_dynamic_tiles(const float* a, const float* b, float* c, int n, int tile) {
  extern __shared__ float both[];
  float *as = both, *bs = both + tile * tile;
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * tile + y, column = global_index();
  float sum = 0;
  for (int t = 0; t < n; t += tile) {
    as[y * tile + x] = a[row * n + t + x];
    bs[y * tile + x] = b[(t + y) * n + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += as[y * tile + k] * bs[k * tile + x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

__global__ void multiply_in_registers(const float* a, const float* b, float* c, int n) {
  __shared__ float as[64][16], bs[16][64];
  int x = threadIdx.x % 16, y = threadIdx.x / 16;
  float sums[4][4] = {};
  for (int t = 0; t < n; t += 16) {
    for (int i = threadIdx.x; i < 1024; i += 256) {
      as[i / 16][i % 16] = a[(blockIdx.y * 64 + i / 16) * n + t + i % 16];
      bs[i / 64][i % 64] = b[(t + i / 64) * n + blockIdx.x * 64 + i % 64];
    }
    __syncthreads();
    for (int k = 0; k < 16; ++k) {
      float left[4], right[4];
      for (int i = 0; i < 4; ++i) left[i] = as[y * 4 + i][k];
      for (int j = 0; j < 4; ++j) right[j] = bs[k][x * 4 + j];
      for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j) sums[i][j] += left[i] * right[j];
    }
    __syncthreads();
  }
  for (int i = 0; i < 4; ++i)
    for (int j = 0; j < 4; ++j)
      c[(blockIdx.y * 64 + y * 4 + i) * n + blockIdx.x * 64 + x * 4 + j] = sums[i][j];
}

__global__ void multiply_with_vectors(const float* a, const float* b, float* c, int n) {
  __shared__ float as[8 * 64], bs[8 * 64];
  int t = threadIdx.x, x = t % 8, y = t / 8;
  float sums[64] = {}, left[8], right[8];
  for (int step = 0; step < n; step += 8) {
    for (int i = t; i < 128; i += 64) {
      float4 v = *reinterpret_cast<const float4*>(&a[i / 2 * n + step + i % 2 * 4]);
      as[(i % 2 * 4 + 0) * 64 + i / 2] = v.x;
      as[(i % 2 * 4 + 1) * 64 + i / 2] = v.y;
      as[(i % 2 * 4 + 2) * 64 + i / 2] = v.z;
      as[(i % 2 * 4 + 3) * 64 + i / 2] = v.w;
      *(float4*)&bs[i * 4] = *(const float4*)&b[(step + i / 16) * n + i % 16 * 4];
    }
    __syncthreads();
    for (int k = 0; k < 8; ++k) {
      for (int i = 0; i < 8; ++i) left[i] = as[k * 64 + y * 8 + i];
      for (int j = 0; j < 8; ++j) right[j] = bs[k * 64 + x * 8 + j];
      for (int i = 0; i < 8; ++i)
        for (int j = 0; j < 8; ++j) sums[i * 8 + j] += left[i] * right[j];
    }
    __syncthreads();
  }
  for (int i = 0; i < 8; ++i) {
    for (int j = 0; j < 8; j += 4) {
      float4* place = reinterpret_cast<float4*>(&c[(y * 8 + i) * n + x * 8 + j]);
      float4 v = *place;
      v.x += sums[i * 8 + j], v.y += sums[i * 8 + j + 1];
      v.z += sums[i * 8 + j + 2], v.w += sums[i * 8 + j + 3];
      *place = v;
    }
  }
}

__global__ void matrix_vector(const float* a, const float* x, float* y, int n) {
  __shared__ float piece[128];
  float sum = 0;
  for (int t = 0; t < n; t += 128) {
    piece[threadIdx.x] = x[t + threadIdx.x];
    __syncthreads();
    for (int k = 0; k < 128; ++k) sum += a[(t + k) * n + global_index()] * piece[k];
    __syncthreads();
  }
  y[global_index()] = sum;
}

__global__ void transpose_rows(const float* in, float* out, int width, int height) {
  __shared__ float tile[32][33];
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += 8)
    if (x < width && y + j < height) tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * width + x];
  __syncthreads();
  x = blockIdx.y * 32 + threadIdx.x, y = blockIdx.x * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += 8)
    if (x < height && y + j < width) out[(y + j) * height + x] = tile[threadIdx.x][threadIdx.y + j];
}

__global__ void convolve_globally(const float* in, const float* mask, float* out, int n, int r) {
  int x = global_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n) return;
  float sum = 0;
  for (int dy = -r; dy <= r; ++dy) {
    for (int dx = -r; dx <= r; ++dx) {
      if (x + dx >= 0 && x + dx < n && y + dy >= 0 && y + dy < n)
        sum += in[(y + dy) * n + x + dx] * mask[(dy + r) * (2 * r + 1) + dx + r];
    }
  }
  out[y * n + x] = sum;
}

__global__ void convolve_tile(const float* in, const float* mask, float* out, int n) {
  __shared__ float tile[20][20], weights[5][5];
  int tx = threadIdx.x, ty = threadIdx.y;
  if (tx < 5 && ty < 5) weights[ty][tx] = mask[ty * 5 + tx];
  for (int i = ty * 16 + tx; i < 400; i += 256) {
    int x = min(max((int)blockIdx.x * 16 + i % 20 - 2, 0), n - 1);
    int y = min(max((int)blockIdx.y * 16 + i / 20 - 2, 0), n - 1);
    tile[i / 20][i % 20] = in[y * n + x];
  }
  __syncthreads();
  float sum = 0;
  for (int y = 0; y < 5; ++y)
    for (int x = 0; x < 5; ++x) sum += tile[ty + y][tx + x] * weights[y][x];
  out[(blockIdx.y * 16 + ty) * n + global_index()] = sum;
}

__global__ void box_blur(const uchar3* in, uchar3* out, int n) {
  int x = global_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
  int red = 0, green = 0, blue = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      uchar3 p = in[min(max(y + dy, 0), n - 1) * n + min(max(x + dx, 0), n - 1)];
      red += p.x, green += p.y, blue += p.z;
    }
  }
  out[y * n + x] = make_uchar3(red / 9, green / 9, blue / 9);
}

__global__ void invert_colors(uchar4* pixels, int n) {
  int i = global_index();
  if (i >= n) return;
  uchar4 p = pixels[i];
  p.x = 255 - p.x, p.y = 255 - p.y, p.z = 255 - p.z;
  pixels[i] = p;
}

__global__ void to_gray(const uchar4* in, unsigned char* out) {
  int i = global_index();
  out[i] = 0.3F * in[i].x + 0.59F * in[i].y + 0.11F * in[i].z;
}

__global__ void jacobi_with_halo(const float* in, float* out, int n) {
  __shared__ float s[18][18];
  int x = global_index(), y = blockIdx.y * 16 + threadIdx.y;
  int i = threadIdx.x + 1, j = threadIdx.y + 1;
  s[j][i] = in[y * n + x];
  if (threadIdx.x == 0) s[j][0] = x > 0 ? in[y * n + x - 1] : 0;
  if (threadIdx.x == 15) s[j][17] = x < n - 1 ? in[y * n + x + 1] : 0;
  if (threadIdx.y == 0) s[0][i] = y > 0 ? in[(y - 1) * n + x] : 0;
  if (threadIdx.y == 15) s[17][i] = y < n - 1 ? in[(y + 1) * n + x] : 0;
  __syncthreads();
  out[y * n + x] = 0.25F * (s[j][i - 1] + s[j][i + 1] + s[j - 1][i] + s[j + 1][i]);
}

__global__ void heat_step(const double* in, double* out, int n) {
  int x = global_index(), y = blockIdx.y * blockDim.y + threadIdx.y, i = y * n + x;
  if (x >= n || y >= n) return;
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1) {
    out[i] = in[i];
  } else {
    out[i] = in[i] + 0.1 * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] - 4 * in[i]);
  }
}

__global__ void march_restricted(const float* __restrict__ in, float* __restrict__ out, int n) {
  int x = threadIdx.x + 1, y = threadIdx.y + 1;
  for (int z = 1; z < n - 1; ++z) {
    int i = (z * n + y) * n + x;
    out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n] - in[i];
  }
}

__global__ void game_of_life(const int* in, int* out, int n) {
  int x = global_index(), y = blockIdx.y * blockDim.y + threadIdx.y, alive = 0;
  for (int dy = -1; dy <= 1; ++dy)
    for (int dx = -1; dx <= 1; ++dx)
      if (dx != 0 || dy != 0) alive += in[(y + dy + n) % n * n + (x + dx + n) % n];
  out[y * n + x] = alive == 3 || (alive == 2 && in[y * n + x]);
}

__global__ void histogram_bytes(const unsigned char* in, unsigned* bins, int n) {
  __shared__ unsigned own[256];
  for (int i = threadIdx.x; i < 256; i += blockDim.x) own[i] = 0;
  __syncthreads();
  for (int i = global_index(); i < n; i += blockDim.x * gridDim.x) atomicAdd(&own[in[i]], 1);
  __syncthreads();
  for (int i = threadIdx.x; i < 256; i += blockDim.x)
    if (own[i] > 0) atomicAdd(&bins[i], own[i]);
}

__global__ void histogram_weights(const int* keys, const float* weights, float* bins) {
  __shared__ float own[64];
  if (threadIdx.x < 64) own[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&own[keys[global_index()] % 64], weights[global_index()]);
  __syncthreads();
  if (threadIdx.x < 64) atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

__global__ void histogram_per_thread(const int* keys, int* bins, int n) {
  __shared__ unsigned short own[64][16];
  for (int b = 0; b < 16; ++b) own[threadIdx.x][b] = 0;
  for (int i = global_index(); i < n; i += blockDim.x * gridDim.x) ++own[threadIdx.x][keys[i] & 15];
  __syncthreads();
  if (threadIdx.x >= 16) return;
  int sum = 0;
  // NOLINTNEXTLINE(modernize-loop-convert): as it was recorded.
  for (int t = 0; t < 64; ++t) sum += own[t][threadIdx.x];
  bins[blockIdx.x * 16 + threadIdx.x] = sum;
}

struct Particle {
  float x, y, z, vx, vy, vz, mass;
  int id;
};

__global__ void move_fields(Particle* p, float dt) {
  int i = global_index();
  p[i].x += p[i].vx * dt;
  p[i].y += p[i].vy * dt;
  p[i].z += p[i].vz * dt;
}

__global__ void move_copies(Particle* all, float dt) {
  Particle p = all[global_index()];
  p.x += p.vx * dt, p.y += p.vy * dt, p.z += p.vz * dt;
  all[global_index()] = p;
}

struct alignas(16) Body {
  float x, y, z, mass, vx, vy, vz, pad;
};

__global__ void move_aligned_fields(Body* b, float dt) {
  int i = global_index();
  b[i].x += b[i].vx * dt;
  b[i].y += b[i].vy * dt;
  b[i].z += b[i].vz * dt;
}

__global__ void gather_bodies(const Body* in, const int* order, Body* out) {
  out[global_index()] = in[order[global_index()]];
}

struct Record {
  double values[20];
};

__global__ void copy_records(const Record* in, Record* out) { out[threadIdx.x] = in[threadIdx.x]; }

__global__ void clear_rows(float* rows, int width) {
  for (int k = 0; k < width; ++k) rows[global_index() * width + k] = 0;
}

__global__ void clear_chunks(int* chunks) {
  for (int k = 0; k < 48; ++k) chunks[global_index() * 48 + k] = 0;
}

__global__ void copy_chunks(const float* __restrict__ in, float* __restrict__ out) {
  for (int k = 0; k < 16; ++k) out[global_index() * 16 + k] = in[global_index() * 16 + k];
}

__global__ void gravity_tiles(const float4* bodies, float3* forces, int n) {
  extern __shared__ float4 others[];
  float4 me = bodies[global_index()];
  float3 force = {};
  for (int t = 0; t < n; t += blockDim.x) {
    others[threadIdx.x] = bodies[t + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < blockDim.x; ++j) {
      float x = others[j].x - me.x, y = others[j].y - me.y, z = others[j].z - me.z;
      float inverse = 1 / sqrtf(x * x + y * y + z * z + 0.01F);
      float pull = others[j].w * inverse * inverse * inverse;
      force.x += x * pull, force.y += y * pull, force.z += z * pull;
    }
    __syncthreads();
  }
  forces[global_index()] = force;
}

__global__ void gravity_triples(const float4* bodies, float4* forces, int n) {
  __shared__ float3 others[64];
  float4 me = bodies[global_index()], force = {};
  for (int t = 0; t < n; t += 64) {
    float4 other = bodies[t + threadIdx.x];
    others[threadIdx.x] = make_float3(other.x, other.y, other.z);
    __syncthreads();
    // NOLINTNEXTLINE(modernize-loop-convert): as it was recorded.
    for (int j = 0; j < 64; ++j) {
      float x = others[j].x - me.x, y = others[j].y - me.y, z = others[j].z - me.z;
      float inverse = rsqrtf(x * x + y * y + z * z + 0.01F), pull = inverse * inverse * inverse;
      force.x += x * pull, force.y += y * pull, force.z += z * pull;
    }
    __syncthreads();
  }
  forces[global_index()] = force;
}

__global__ void gravity_directly(const float4* bodies, float* energy, int n) {
  int i = global_index();
  float sum = 0;
  for (int j = 0; j < n; ++j) {
    if (j == i) continue;
    float x = bodies[j].x - bodies[i].x, y = bodies[j].y - bodies[i].y;
    sum += bodies[j].w * rsqrtf(x * x + y * y + 1);
  }
  energy[i] = sum;
}

__global__ void csr_by_thread(const int* starts, const int* columns, const float* values,
                              const float* x, float* y) {
  int row = global_index();
  float sum = 0;
  for (int k = starts[row]; k < starts[row + 1]; ++k) sum += values[k] * x[columns[k]];
  y[row] = sum;
}

__global__ void csr_by_warp(const int* starts, const int* columns, const double* values,
                            const double* x, double* y) {
  int row = global_index() / 32, lane = threadIdx.x % 32;
  double sum = 0;
  for (int k = starts[row] + lane; k < starts[row + 1]; k += 32) sum += values[k] * x[columns[k]];
  for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0U, sum, d);
  if (lane == 0) y[row] = sum;
}

__global__ void segment_sums(const int* starts, const float* values, float* sums) {
  float sum = 0;
  for (int k = starts[global_index()]; k < starts[global_index() + 1]; ++k) sum += values[k];
  sums[global_index()] = sum;
}

__global__ void ell_multiply(const int* columns, const float* values, const float* x, float* y,
                             int rows, int width) {
  float sum = 0;
  for (int k = 0; k < width; ++k) {
    int column = columns[k * rows + global_index()];
    float value = values[k * rows + global_index()];
    if (column % 4 != 0) sum += value * x[column];
  }
  y[global_index()] = sum;
}

__global__ void expand_frontier(const int* starts, const int* edges, const int* levels, int* next) {
  int node = global_index();
  if (levels[node] != 0) return;
  for (int e = starts[node]; e < starts[node + 1]; ++e)
    if (levels[edges[e]] == 1) next[edges[e]] = 2;
}

__global__ void bitonic_sort(const int* in, int* out) {
  __shared__ int s[128];
  unsigned t = threadIdx.x;
  s[t] = in[global_index()];
  __syncthreads();
  for (unsigned k = 2; k <= 128; k *= 2) {
    for (unsigned j = k / 2; j > 0; j /= 2) {
      unsigned other = t ^ j;
      if (other > t) {
        if ((t & k) == 0) {
          if (s[t] > s[other]) {
            int held = s[t];
            s[t] = s[other], s[other] = held;
          }
        } else if (s[t] < s[other]) {
          int held = s[t];
          s[t] = s[other], s[other] = held;
        }
      }
      __syncthreads();
    }
  }
  out[global_index()] = s[t];
}

__global__ void rank_sort(const int* in, int* out) {
  __shared__ int s[256];
  int key = s[threadIdx.x] = in[global_index()], rank = 0;
  __syncthreads();
  for (int j = 0; j < 256; ++j) rank += s[j] < key || (s[j] == key && j < threadIdx.x);
  out[blockIdx.x * 256 + rank] = key;
}

__global__ void assign_clusters(const float* points, const float* centers, int* labels, int k,
                                int dimensions) {
  extern __shared__ float cached[];
  for (int i = threadIdx.x; i < k * dimensions; i += blockDim.x) cached[i] = centers[i];
  __syncthreads();
  float best = 1e30F;
  int label = 0;
  for (int c = 0; c < k; ++c) {
    float distance = 0;
    for (int d = 0; d < dimensions; ++d) {
      float difference = points[global_index() * dimensions + d] - cached[c * dimensions + d];
      distance += difference * difference;
    }
    if (distance < best) best = distance, label = c;
  }
  labels[global_index()] = label;
}

__global__ void polynomial(const float* coefficients, float* x, int degree) {
  __shared__ float c[64];
  if (threadIdx.x <= degree) c[threadIdx.x] = coefficients[threadIdx.x];
  __syncthreads();
  float sum = 0;
  for (int k = degree; k >= 0; --k) sum = sum * x[global_index()] + c[k];
  x[global_index()] = sum;
}

__global__ void choose_source(const int* flags, const float* a, const float* b, float* out) {
  int i = global_index();
  if (flags[i] & 1) {
    out[i] = a[i] * 2;
  } else {
    out[i] = b[i] + 1;
  }
}

__global__ void choose_target(const float* in, float* low, float* high) {
  int i = global_index();
  if (in[i] < 0.5F) {
    low[i] = in[i];
  } else {
    high[i] = in[i];
  }
}

__global__ void odd_and_even(const float* in, float* out) {
  int i = global_index();
  if (i % 2 == 0) {
    out[i] = sinf(in[i]);
  } else {
    out[i] = expf(in[i]);
  }
}

__global__ void relu_backward(const float* x, const float* upstream, float* out) {
  int i = global_index();
  out[i] = x[i] > 0.9F ? upstream[i] : 0;
}

__global__ void max_pool(const __half* in, __half* out, int n) {
  int x = global_index(), y = blockIdx.y;
  float best = -1e30F;
  for (int dy = 0; dy < 2; ++dy)
    for (int dx = 0; dx < 2; ++dx)
      best = fmaxf(best, __half2float(in[(2 * y + dy) * n + 2 * x + dx]));
  out[y * n / 2 + x] = __float2half(best);
}

__global__ void floyd_warshall(int* distances, int n, int k) {
  int i = blockIdx.y, j = global_index();
  if (distances[i * n + k] + distances[k * n + j] + 1 < distances[i * n + j] && i != k && j != k)
    distances[i * n + j] = distances[i * n + k] + distances[k * n + j];
}

__global__ void sum_by_groups(const int4* in, int* out) {
  namespace cg = cooperative_groups;
  __shared__ int partial[8];
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  int4 v = in[global_index()];
  int sum = v.x + v.y + v.z + v.w;
  for (int d = 16; d > 0; d /= 2) sum += warp.shfl_down(sum, d);
  if (warp.thread_rank() == 0) partial[threadIdx.x / 32] = sum;
  cg::this_thread_block().sync();
  if (threadIdx.x != 0) return;
  for (int w = 1; w < 8; ++w) sum += partial[w];
  out[blockIdx.x] = sum;
}

int main() {
  Floats a(1), b(2);
  Buffer out, zeros, bits(2), random(4000), noise(1 << 24), distances(100);
  RowStarts short_rows(24), long_rows(200);
  dim3 square(16, 16);
  saxpy_strided<<<4, 128>>>(5003, 2, a, out);
  copy_strided<<<4, 128>>>(a, out, 5003);
  sum_strided<<<4, 128, 512>>>(a, out, 5003);
  sum_interleaved<<<4, 256>>>(a, out);
  dot_product<<<2, 256>>>(a, b, out, 4000);
  arg_max<<<4, 128>>>(a, out, out);
  layer_norm<<<4, 256>>>(a, b, out, 1000);
  blelloch_scan<<<4, 128, 1024>>>(random, out, 256);
  brent_kung_scan<<<4, 256>>>(a, out);
  multiply_naively<<<dim3(2, 2), square>>>(a, b, out, 30);
  multiply_tiles<16><<<dim3(3, 3), square>>>(a, b, out, 40);
  multiply_tiles<32><<<dim3(2, 2), dim3(32, 32)>>>(a, b, out, 64);
  multiply_dynamic_tiles<<<dim3(2, 2), square, 2048>>>(a, b, out, 32, 16);
  multiply_in_registers<<<1, 256>>>(a, b, out, 64);
  multiply_with_vectors<<<1, 64>>>(a, b, out, 64);
  matrix_vector<<<2, 128>>>(a, b, out, 256);
  transpose_rows<<<dim3(4, 3), dim3(32, 8)>>>(a, out, 100, 70);
  convolve_globally<<<dim3(3, 3), square>>>(a, b, out, 45, 2);
  convolve_tile<<<dim3(3, 3), square>>>(a, b, out, 48);
  box_blur<<<dim3(3, 3), square>>>(noise, out, 48);
  invert_colors<<<8, 128>>>(out, 1000);
  to_gray<<<8, 128>>>(noise, out);
  jacobi_with_halo<<<dim3(3, 3), square>>>(a, out, 48);
  heat_step<<<dim3(3, 3), square>>>(a, out, 45);
  march_restricted<<<1, square>>>(a, out, 18);
  game_of_life<<<dim3(3, 3), square>>>(bits, out, 48);
  histogram_bytes<<<4, 128>>>(noise, out, 9000);
  histogram_weights<<<4, 256>>>(random, a, out);
  histogram_per_thread<<<4, 64>>>(random, out, 3000);
  move_fields<<<4, 128>>>(out, 0.1F);
  move_copies<<<4, 128>>>(out, 0.1F);
  move_aligned_fields<<<4, 128>>>(out, 0.1F);
  gather_bodies<<<4, 128>>>(a, random, out);
  copy_records<<<1, 64>>>(a, out);
  clear_rows<<<2, 64>>>(out, 37);
  clear_chunks<<<2, 64>>>(out);
  copy_chunks<<<2, 64>>>(a, out);
  gravity_tiles<<<2, 64, 1024>>>(a, out, 128);
  gravity_triples<<<2, 64>>>(a, out, 128);
  gravity_directly<<<2, 64>>>(a, out, 128);
  csr_by_thread<<<4, 128>>>(short_rows, random, a, b, out);
  csr_by_warp<<<16, 128>>>(long_rows, random, a, b, out);
  segment_sums<<<4, 128>>>(long_rows, a, out);
  ell_multiply<<<4, 128>>>(random, a, b, out, 512, 9);
  expand_frontier<<<4, 128>>>(short_rows, random, bits, out);
  bitonic_sort<<<4, 128>>>(random, out);
  rank_sort<<<2, 256>>>(random, out);
  assign_clusters<<<2, 128, 1024>>>(a, b, out, 10, 8);
  polynomial<<<2, 128>>>(a, out, 21);
  choose_source<<<4, 128>>>(random, a, b, out);
  choose_target<<<4, 128>>>(a, out, zeros);
  odd_and_even<<<4, 128>>>(a, out);
  relu_backward<<<4, 128>>>(a, b, out);
  max_pool<<<dim3(1, 8), 64>>>(a, out, 128);
  floyd_warshall<<<dim3(1, 64), 64>>>(distances, 64, 5);
  sum_by_groups<<<4, 256>>>(random, out);
  return finish();
}
