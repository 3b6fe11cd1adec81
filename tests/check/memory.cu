// out-of-bounds, misaligned, use-after-free and host-pointer.

#include "cases.h"

__global__ void scale(float* x, int n) {
  if (TID <= n) x[TID] *= 2;  // off_by_one: out-of-bounds
}
CASE(off_by_one) { scale<<<4, 256>>>(Array<float>(1000), 1000); }
CASE(exact_length) { scale<<<4, 256>>>(Array<float>(1000), 999); }

__global__ void differences(const int* in, int* out) {
  int i = TID;
  out[i] = in[i] - in[i - 1];  // before_start: out-of-bounds
}
CASE(before_start) { differences<<<1, 64>>>(Array<int>(64), Array<int>(64)); }
CASE(interior_pointer) { differences<<<1, 64>>>(Array<int>(65).data + 1, Array<int>(64)); }

__global__ void store_at(int* a, long index) {
  a[index] = 1;  // into_another_allocation: out-of-bounds
}
CASE(into_another_allocation) {
  Array<int> a(64), b(64);
  store_at<<<1, 1>>>(a, b.data - a.data);
}
CASE(one_based_pointer) { store_at<<<1, 1>>>(Array<int>(64).data - 1, 64); }
CASE(from_the_end) { store_at<<<1, 1>>>(Array<int>(64).data + 64, -1); }

__global__ void clear(int* out) {
  out[TID] = 0;  // null_pointer: out-of-bounds, pageable: host-pointer, freed: use-after-free
}
CASE(null_pointer) { clear<<<1, 32>>>(nullptr); }
CASE(pageable) {
  int on_stack[32];
  clear<<<1, 32>>>(on_stack);
  cudaDeviceSynchronize();
}
CASE(registered) {
  int* host = new int[32];
  cudaHostRegister(host, 32 * sizeof(int), cudaHostRegisterMapped);
  clear<<<1, 32>>>(host);
  cudaHostUnregister(host);
  delete[] host;
}
CASE(freed) {
  int* stale = Array<int>(32);
  Array<int> fresh(32);
  clear<<<1, 32>>>(stale);
}

__global__ void increment(int* x) {
  x[TID] += 1;  // freed_in_stream: use-after-free
}
void use_pool(bool is_late) {
  int* x = nullptr;
  cudaMallocAsync(&x, 128, nullptr);
  cudaMemsetAsync(x, 0, 128);
  if (!is_late) increment<<<1, 32>>>(x);
  cudaFreeAsync(x, nullptr);
  if (is_late) increment<<<1, 32>>>(x);
}
CASE(freed_in_stream) { use_pool(true); }
CASE(freed_after_use_in_stream) { use_pool(false); }

__global__ void two_tiles(int* out, int shift) {
  __shared__ int first[64], second[64];
  second[threadIdx.x] = 2;
  first[threadIdx.x] = 1;
  __syncthreads();
  out[TID] =
      first[threadIdx.x + shift] + second[63 - threadIdx.x];  // shared_neighbor: out-of-bounds
}
CASE(shared_neighbor) { two_tiles<<<1, 64>>>(Array<int>(64), 1); }
CASE(shared_within) { two_tiles<<<1, 64>>>(Array<int>(64), 0); }

__global__ void double_buffered_scan(int* x) {
  __shared__ int ping[64], pong[64];
  int *from = ping, *to = pong;
  from[threadIdx.x] = x[TID];
  for (unsigned step = 1; step < 64; step *= 2) {
    __syncthreads();
    to[threadIdx.x] = from[threadIdx.x] + (threadIdx.x >= step ? from[threadIdx.x - step] : 0);
    int* other = from;
    from = to;
    to = other;
  }
  x[TID] = from[threadIdx.x];
}
CASE(swapped_shared_buffers) { double_buffered_scan<<<2, 64>>>(Array<int>(128)); }

__global__ void stage(float* x) {
  extern __shared__ float staged[];
  staged[threadIdx.x] = x[TID];  // dynamic_too_small: out-of-bounds, no_dynamic: out-of-bounds
}
CASE(dynamic_too_small) { stage<<<1, 64, 64>>>(Array<float>(64)); }
CASE(no_dynamic) { stage<<<1, 64>>>(Array<float>(64)); }
CASE(dynamic_in_bytes) { stage<<<1, 64, 64 * sizeof(float)>>>(Array<float>(64)); }

__global__ void count_digits(int* out, int last) {
  int counts[4], weights[4] = {1, 2, 3, 4};
  for (int i = 0; i <= last; ++i) counts[i] = i;  // local_overrun: out-of-bounds
  out[TID] = counts[TID % 4] * weights[TID % 4];
}
CASE(local_overrun) { count_digits<<<1, 32>>>(Array<int>(32), 4); }
CASE(local_within) { count_digits<<<1, 32>>>(Array<int>(32), 3); }

__global__ void window_sum(int* out) {
  int window[3], sum = 0;
  for (int i = 0; i <= 3; ++i) window[i] = out[i];  // unrolled_local_overrun: out-of-bounds
  for (int value : window) sum += value;
  out[4] = sum;
}
CASE(unrolled_local_overrun) { window_sum<<<1, 1>>>(Array<int>(5)); }

__constant__ float taps[4] = {1, 2, 2, 1};
__constant__ float gains[4] = {1, 1, 1, 1};
__device__ int table[32];
__global__ void filter(float* out, int count) {
  float sum = 0;
  for (int i = 0; i < count; ++i) sum += taps[i] * gains[i % 4];  // constant_overrun: out-of-bounds
  out[TID] = sum + table[TID];                                    // variable_overrun: out-of-bounds
}
CASE(constant_overrun) { filter<<<1, 32>>>(Array<float>(32), 5); }
CASE(variable_overrun) { filter<<<1, 33>>>(Array<float>(33), 4); }
CASE(variables_within) { filter<<<1, 32>>>(Array<float>(32), 4); }

__global__ void sum_quads(const float* in, float* out, int offset) {
  float4 quad = reinterpret_cast<const float4*>(in + offset)[TID];  // float4_offset: misaligned
  out[TID] = quad.x + quad.y + quad.z + quad.w;
}
CASE(float4_offset) { sum_quads<<<1, 32>>>(Array<float>(132), Array<float>(32), 1); }
CASE(float4_aligned) { sum_quads<<<1, 32>>>(Array<float>(132), Array<float>(32), 4); }

__global__ void carve(int keys) {
  extern __shared__ int pool[];
  auto* values = reinterpret_cast<double*>(pool + keys);
  values[threadIdx.x] = 1;  // doubles_after_ints: misaligned
}
CASE(doubles_after_ints) { carve<<<1, 32, 512>>>(33); }
CASE(doubles_after_padded_ints) { carve<<<1, 32, 512>>>(34); }

CASE(host_reads_device) {
  Array<int> x(32);
  clear<<<1, 32>>>(x);
  cudaDeviceSynchronize();
  std::printf("%d\n", x.data[3]);  // host_reads_device: host-pointer
}
CASE(host_clears_device) {
  Array<int> x(32);
  std::memset(x.data, 1, 128);  // host_clears_device: host-pointer
}
CASE(host_reads_freed) {
  int* pinned = nullptr;
  cudaMallocHost(&pinned, 64);
  cudaFreeHost(pinned);
  std::printf("%d\n", pinned[0]);  // host_reads_freed: use-after-free
}

__global__ void read_quad(float* out, int first) {
  __shared__ char odd;
  __shared__ float tile[64];
  if (threadIdx.x == 0) odd = 1;
  tile[threadIdx.x] = 1;
  __syncthreads();
  float4 quad = *reinterpret_cast<float4*>(&tile[first]);  // shared_quad_offset: misaligned
  out[TID] = quad.x + quad.w + odd;
}
CASE(shared_quad_offset) { read_quad<<<1, 64>>>(Array<float>(64), 2); }
CASE(shared_quad_aligned) { read_quad<<<1, 64>>>(Array<float>(64), 4); }

struct Weights {
  float values[8];
};
__global__ void sum_weights(float* out, Weights weights) {
  float4 first = *reinterpret_cast<float4*>(weights.values);
  float4 own = reinterpret_cast<float4*>(weights.values)[TID % 2];
  out[TID] = first.x + first.w + own.y + own.z;
}
CASE(parameter_as_quads) { sum_weights<<<1, 32>>>(Array<float>(32), {}); }

CASE(freed_after_reset) {
  int* x = nullptr;
  cudaMalloc(&x, 128);
  cudaDeviceReset();
  cudaFree(x);  // freed_after_reset: use-after-free, freed_after_reset: api-error
}

CASE(used_after_reset) {
  int* x = nullptr;
  cudaMalloc(&x, 128);  // used_after_reset: leak
  cudaDeviceReset();
  clear<<<1, 32>>>(x);  // used_after_reset: use-after-free
}

CASE(host_overruns_managed) {
  volatile int* x = nullptr;
  cudaMallocManaged(&x, 4096);
  for (int i = 0; i < 4096; ++i) x[i] = i;  // host_overruns_managed: out-of-bounds
  cudaFree(const_cast<int*>(x));
}
