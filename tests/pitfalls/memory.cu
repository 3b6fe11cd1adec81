// Addresses, atomics and aggregates.
#include "cases.h"

__global__ void scatter(const int* index, int* out, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[index[i]] = i;
}

CASE(scatter_then_copy) {
  constexpr int kCount = 1001;
  Array<int> index(kCount, [](int i) { return i * 100 % kCount; }), out(kCount), copy(kCount);
  scatter<<<8, 128>>>(index, out, kCount);
  CHECK_CUDA(cudaMemcpy(copy, out, kCount * sizeof(int), cudaMemcpyDeviceToDevice));
  const auto got = copy.to_host();
  for (int i = 0; i < kCount; ++i) CHECK_EQ(got[i * 100 % kCount], i);
}

__constant__ int constants[4] = {40, 41, 42, 43};

__device__ __noinline__ int read(const int* values, int index) { return values[index]; }

__device__ __noinline__ int space_of(const void* p) {
  return __isGlobal(p) ? 0 : __isShared(p) ? 1 : __isLocal(p) ? 2 : -1;
}

__global__ void read_each_space(const int* global, int* out) {
  __shared__ int shared[4];
  const int t = threadIdx.x;
  const int local[4] = {30 + t, 31 + t, 32 + t, 33 + t};
  shared[t] = 20 + t;
  __syncthreads();
  out[t] = read(global, 3 - t);
  out[4 + t] = read(shared, 3 - t);
  out[8 + t] = read(local, 3 - t);
  out[12 + t] = read(constants, 3 - t);
  // Now the lanes of one warp point into different spaces.
  const int* mine = t == 0 ? global : t == 1 ? shared : t == 2 ? local : constants;
  out[16 + t] = read(mine, 1);
  if (t < 3) out[20 + t] = space_of(mine);
}

CASE(generic_pointers_reach_every_space) {
  Array<int> global(4, [](int i) { return 10 + i; }), out(23);
  read_each_space<<<1, 4>>>(global, out);
  const int want[] = {13, 12, 11, 10, 23, 22, 21, 20, 33, 33, 33, 33,
                      43, 42, 41, 40, 11, 21, 33, 41, 0,  1,  2};
  const auto got = out.to_host();
  for (int i = 0; i < 23; ++i) CHECK_EQ(got[i], want[i]);
}

__global__ void take_tickets(int* counter, int* holders) {
  __shared__ int shared_counter;
  if (threadIdx.x == 0) shared_counter = 64;
  __syncthreads();
  atomicAdd(&holders[atomicAdd(counter, 1)], 1);
  atomicAdd(&holders[atomicAdd(&shared_counter, 1)], 1);
}

CASE(atomics_return_the_previous_value) {
  Array<int> counter(1), holders(128);
  take_tickets<<<1, 64>>>(counter, holders);
  const auto got = holders.to_host();
  for (int ticket = 0; ticket < 128; ++ticket) CHECK_EQ(got[ticket], 1);
}

__device__ int from_lane(u32 mask, int value, int lane) { return __shfl_sync(mask, value, lane); }

// Only the leader gives `first` a value.
__global__ void take_tickets_by_warp(int* counter, int* holders) {
  if (threadIdx.x % 3 == 0) return;
  const u32 mask = __activemask(), lane = threadIdx.x % 32, leader = __ffs(mask) - 1;
  int first;
  if (lane == leader) first = atomicAdd(counter, __popc(mask));
  atomicAdd(&holders[from_lane(mask, first, leader) + __popc(mask & ((1u << lane) - 1))], 1);
}

CASE(a_leader_takes_tickets_for_its_warp) {
  Array<int> counter(1), holders(64);
  take_tickets_by_warp<<<1, 96>>>(counter, holders);
  CHECK_EQ(counter.to_host()[0], 64);
  CHECK(holders.to_host() == std::vector<int>(64, 1));
}

__global__ void add_by_retrying(float* sum) {
  int seen = *(volatile int*)sum, assumed;
  do {
    assumed = seen;
    seen = atomicCAS((int*)sum, assumed, __float_as_int(__int_as_float(assumed) + threadIdx.x));
  } while (seen != assumed);
}

CASE(compare_and_swap_retry_loop) {
  Array<float> sum(1);
  add_by_retrying<<<6, 50>>>(sum);
  CHECK(sum.to_host()[0] == 6 * (49 * 50 / 2));
}

struct Padded {
  char tag;
  double value;
  short count;
};

__global__ void fill_and_copy(float4* vectors, const Padded* in, Padded* out) {
  const int t = threadIdx.x;
  float4 v;
  for (int i = 0; i < 4; ++i) (&v.x)[(i + t) % 4] = 4 * t + (i + t) % 4;
  vectors[t] = v;
  out[t] = in[39 - t];
}

CASE(vectors_by_component_and_padded_structs) {
  Array<float4> vectors(40);
  Array<Padded> in(40, [](int i) { return Padded{char(i), i + 0.5, short(-i)}; }), out(40);
  fill_and_copy<<<1, 40>>>(vectors, in, out);
  const auto filled = vectors.to_host();
  const float* floats = &filled[0].x;
  for (int i = 0; i < 160; ++i) CHECK(floats[i] == i);
  const auto got = out.to_host();
  for (int i = 0; i < 40; ++i) {
    CHECK(got[39 - i].tag == i && got[39 - i].value == i + 0.5 && got[39 - i].count == -i);
  }
}
