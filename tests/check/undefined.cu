// uninitialized, in kernels.

#include "cases.h"

__global__ void accumulate(float* sums, const float* in) {
  sums[TID] += in[TID];  // sum_not_cleared: uninitialized, short_copy: uninitialized
}
CASE(sum_not_cleared) { accumulate<<<1, 64>>>(Fresh<float>(64).data, Array<float>(64)); }
void copy_and_accumulate(size_t bytes) {
  Fresh<float> in(64);
  float host[64] = {};
  cudaMemcpy(in.data, host, bytes, cudaMemcpyHostToDevice);
  accumulate<<<1, 64>>>(Array<float>(64), in.data);
}
CASE(short_copy) { copy_and_accumulate(63 * sizeof(float)); }
CASE(whole_copy) { copy_and_accumulate(64 * sizeof(float)); }
CASE(managed_set_by_host) {
  float* in = nullptr;
  cudaMallocManaged(&in, 64 * sizeof(float));
  for (int i = 0; i < 64; ++i) in[i] = i;
  accumulate<<<1, 64>>>(Array<float>(64), in);
  cudaFree(in);
}

__global__ void count(int* total) {
  atomicAdd(total, 1);  // counter_not_cleared: uninitialized
}
CASE(counter_not_cleared) { count<<<2, 64>>>(Fresh<int>(1).data); }
CASE(counter_cleared) { count<<<2, 64>>>(Array<int>(1)); }

__global__ void pair_sums(float* out, int filled) {
  __shared__ float tile[64];
  if (threadIdx.x < filled) tile[threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x < 32)
    out[TID] = tile[threadIdx.x] + tile[threadIdx.x + 32];  // partial_tile: uninitialized
}
CASE(partial_tile) { pair_sums<<<1, 64>>>(Array<float>(64), 50); }
CASE(full_tile) { pair_sums<<<1, 64>>>(Array<float>(64), 64); }

__global__ void add_bias(float* out) {
  __shared__ float bias;
  out[TID] += bias;  // shared_never_written: uninitialized
}
CASE(shared_never_written) { add_bias<<<1, 32>>>(Array<float>(32)); }

__global__ void count_flags(const unsigned char* flags, int* out) {
  if (flags[TID]) out[TID] = 1;  // bytes_never_written: uninitialized
}
CASE(bytes_never_written) { count_flags<<<1, 32>>>(Fresh<unsigned char>(32).data, Array<int>(32)); }

struct Padded {
  char tag;
  double value;
};
__global__ void move_structs(Padded* scratch, double* out) {
  __shared__ Padded tile[32];
  scratch[TID].tag = static_cast<char>(0xc5);
  scratch[TID].value = 2;
  tile[threadIdx.x] = scratch[TID];
  __syncthreads();
  Padded other = tile[31 - threadIdx.x];
  out[TID] = other.tag + other.value;
}
CASE(struct_padding) { move_structs<<<1, 32>>>(Fresh<Padded>(32).data, Array<double>(32)); }

__global__ void fill_three(float4* points) {
  float4 point = points[TID];
  point.x = 1;
  point.y = 2;
  point.z = point.x + point.y;
  points[TID] = point;
}
CASE(partly_filled_vector) { fill_three<<<1, 32>>>(Fresh<float4>(32).data); }

__global__ void copy(float* to, const float* from) { to[TID] = from[TID]; }
__global__ void square(float* x) {
  x[TID] *= x[TID];  // undefined_copy_used: uninitialized
}
CASE(undefined_copy) { copy<<<1, 32>>>(Array<float>(32), Fresh<float>(32).data); }
CASE(undefined_copy_used) {
  Array<float> x(32);
  copy<<<1, 32>>>(x, Fresh<float>(32).data);
  square<<<1, 32>>>(x);
}

__global__ void sum_first_lanes(float* out) {
  __shared__ float partial[32];
  if (threadIdx.x < 8) partial[threadIdx.x] = 1;
  __syncwarp();
  float sum = partial[threadIdx.x];
  for (int step = 4; step > 0; step /= 2) sum += __shfl_down_sync(kAllLanes, sum, step);
  if (threadIdx.x == 0) *out = sum;
}
CASE(undefined_lanes_ignored) { sum_first_lanes<<<1, 32>>>(Array<float>(1)); }

__global__ void rectify(float* out, const float* in) {
  out[TID] = in[TID] > 0 ? in[TID] : 0;  // undefined_choice_stored: uninitialized
}
CASE(undefined_choice_stored) { rectify<<<1, 32>>>(Array<float>(32), Fresh<float>(32).data); }

__global__ void activate(float* out, const float* in, unsigned count) {
  float x = in[TID];
  float y = x > 0 ? tanhf(x) : expf(x) - 1;
  if (TID < count) out[TID] = y;
}
CASE(undefined_choice_dropped) {
  Fresh<float> in(32);
  cudaMemset(in, 0, 20 * sizeof(float));
  activate<<<1, 32>>>(Array<float>(32), in.data, 20);
}

__global__ void print_first(const int* in) {
  printf("%d\n", *in);  // undefined_value_printed: uninitialized
}
CASE(undefined_value_printed) { print_first<<<1, 1>>>(Fresh<int>(1).data); }

__global__ void sum_bytes(unsigned char* bytes, int* out, int copied, int count) {
  int sum = 0;
  bytes[copied] = 1;
  for (int i = 0; i < count; ++i) sum += bytes[i];  // byte_beside_written_ones: uninitialized
  *out = sum;
}
/// Some of the values are those with which the checker marks new memory.
void sum_every_value(int extra) {
  Array<int> out(1);
  for (int value = 0; value < 256; ++value) {
    for (int copied : {1, 2, 5}) {
      unsigned char host[5];
      std::memset(host, value, sizeof host);
      Fresh<unsigned char> bytes(8);
      cudaMemcpy(bytes, host, copied, cudaMemcpyDefault);
      sum_bytes<<<1, 1>>>(bytes.data, out, copied, copied + 1 + extra);
    }
  }
}
CASE(bytes_of_every_value) { sum_every_value(0); }
CASE(byte_beside_written_ones) { sum_every_value(1); }
