// nvcc: -arch=sm_80
// The integer, memory and library functions of device code. `zero` hides operands from the
// compiler.
#include <cuda_pipeline.h>

#include <cstring>

#include "check.h"

static_assert(alignof(char3) == 1 && alignof(short4) == 8 && alignof(float3) == 4);
static_assert(alignof(double2) == 16 && alignof(double4_32a) == 32 && sizeof(dim3) == 12);

__global__ void integers(int zero) {
  auto u = [=](unsigned value) { return value + zero; };
  auto s = [=](int value) { return value + zero; };
  DEVICE_CHECK(__clz(s(0)) == 32 && __clzll(s(1)) == 63 && __ffs(s(0)) == 0 && __ffsll(s(8)) == 4);
  DEVICE_CHECK(__popcll(s(-1)) == 64 && __brev(u(6)) == 0x60000000 && __fns(u(0xf0), 0, 2) == 5);
  DEVICE_CHECK(__byte_perm(u(0x83828180), 0x87868584, u(0xf0a5)) == 0x87808285);
  DEVICE_CHECK(__funnelshift_l(u(0x80000000), 1, u(33)) == 3 && __funnelshift_lc(7, 1, u(33)) == 7);
  DEVICE_CHECK(__funnelshift_r(2, u(1), u(33)) == 0x80000001 && __funnelshift_rc(7, 1, u(40)) == 1);
  DEVICE_CHECK(__mulhi(s(-1), 2) == -1 && __umulhi(u(~0u), 2) == 1 && __umul64hi(s(-1), 4) == 3);
  DEVICE_CHECK(__mul24(s(0x1800000), 0x300) == INT_MIN && __umul24(u(0x1000002), 3) == 6);
  DEVICE_CHECK(__sad(s(-3), 4, 1) == 8 && __usad(u(3), ~0u, 4) == 0);
  DEVICE_CHECK(__hadd(s(INT_MAX), INT_MAX - 1) == INT_MAX - 1 && __rhadd(s(-3), 0) == -1);
  DEVICE_CHECK(__dp4a(s(0x01ff0203), 0x01010101, 10) == 15);
  DEVICE_CHECK(__dp2a_hi(make_ushort2(u(2), 3), make_uchar4(0, 0, 200, 1), 1u) == 404);
  DEVICE_CHECK(min(s(-1), 1u) == 1 && max(s(-1), 1) == 1 && llmin(s(-1), 1) == -1);
  DEVICE_CHECK(abs(s(INT_MIN)) == INT_MIN && std::abs(long{s(-2)}) == 2);

  DEVICE_CHECK(__vadd4(u(0xff017f80), 0x01010180) == 0x00028000);
  DEVICE_CHECK(__vaddss4(u(0xff017f80), 0x01010180) == 0x00027f80);
  DEVICE_CHECK(__vsubus2(u(0x00010005), 0x00020002) == 3 && __vabsss2(u(0x8000ffff)) == 0x7fff0001);
  DEVICE_CHECK(__vavgs4(u(0x00ff01fe), 0x010002ff) == 0x01ff02fe && __vneg2(u(0x8000)) == 0x8000);
  DEVICE_CHECK(__vcmpgts4(u(0x01ff), 0) == 0xff00 && __vsetgtu4(u(0x01ff), 0) == 0x0101);
  DEVICE_CHECK(__vsadu4(u(0xff000102), 0x00ff0201) == 512 && __vsads2(u(0xffff0003), 0x10001) == 4);
  DEVICE_CHECK(__vimax3_s32_relu(s(-1), -2, -3) == 0 && __viaddmin_u32(u(~0u), 2, 5) == 1);
  DEVICE_CHECK(__viaddmax_s16x2(u(0xffff0005), 0xffff0001, 0xfffd0009) == 0xfffe0009);
  bool is_high_first, is_low_first;
  DEVICE_CHECK(__vibmin_u16x2(u(0x20002), 0x10002, &is_high_first, &is_low_first) == 0x10002);
  DEVICE_CHECK(!is_high_first && is_low_first);
}

struct Totals {
  int sum, lowest, swapped;
  unsigned wrapped, bits;
  unsigned short small;
  long long highest;
  double real;
};

__global__ void atomics(Totals* totals) {
  __shared__ unsigned in_block;
  int rank = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0) in_block = 0;
  __syncthreads();
  atomicAdd_block(&in_block, 2);
  DEVICE_CHECK(__syncthreads_count(rank % 2) == 25 && in_block == 100);
  DEVICE_CHECK(__syncthreads_or(threadIdx.x == 49) && !__syncthreads_and(threadIdx.x != 49));

  atomicSub_system(&totals->sum, 2 * rank);
  __nv_atomic_add(&totals->sum, rank, __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_DEVICE);
  atomicMin(&totals->lowest, -rank);
  atomicInc(&totals->wrapped, 6);
  atomicXor_system(&totals->bits, 1u << rank % 32);
  atomicMax(&totals->highest, (long long)rank << 32);
  atomicAdd(&totals->real, 0.5);
  if (atomicCAS(&totals->small, 0, rank + 1) == 0) atomicAdd(&totals->swapped, 1);
}

__global__ void warps() {
  int lane = threadIdx.x;
  DEVICE_CHECK(__shfl_sync(~0u, lane, 9, 8) == (lane & 24) + 1);
  DEVICE_CHECK(__shfl_up_sync(~0u, 1.5 * lane, 2, 16) == 1.5 * (lane % 16 < 2 ? lane : lane - 2));
  DEVICE_CHECK(__shfl_down_sync(~0u, 1ll << (lane + 20), 1) == 1ll << (min(lane + 1, 31) + 20));
  DEVICE_CHECK(__match_any_sync(~0u, 0.5 * (lane / 16)) == (lane < 16 ? 0xffffu : 0xffff0000));
  int all_equal;
  DEVICE_CHECK(__match_all_sync(~0u, 3.f, &all_equal) == ~0u && all_equal);
  DEVICE_CHECK(__reduce_min_sync(~0u, lane - 5) == -5 && __reduce_min_sync(~0u, lane - 5u) == 0);
}

__constant__ int constant_value;

__global__ void memory(float4* global) {
  __shared__ float4 shared;
  int local = 0;
  DEVICE_CHECK(__isGlobal(global) && __isShared(&shared) && __isLocal(&local));
  DEVICE_CHECK(__isConstant(&constant_value) && !__isShared(global));
  DEVICE_CHECK(__cvta_shared_to_generic(__cvta_generic_to_shared(&shared)) == &shared);

  DEVICE_CHECK(__ldg(global).w == 4 && __ldg(&global->y) == 2);
  DEVICE_CHECK(__ldg(reinterpret_cast<float3*>(global)).z == 3);
  __stcg(global + 1, __ldcs(global));
  __stwt(reinterpret_cast<signed char*>(global + 1), -7);
  DEVICE_CHECK(__ldcv(reinterpret_cast<signed char*>(global + 1)) == -7);
  DEVICE_CHECK(__ldcg(reinterpret_cast<float2*>(global) + 3).y == 4);

  __pipeline_memcpy_async(&shared, global, 16, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  DEVICE_CHECK(shared.z == 3 && shared.w == 0);
}

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int corners() const = 0;
};
template <int Corners>
struct Polygon : Shape {
  __device__ int corners() const override { return Corners; }
};

__global__ void library(int zero) {
  long long start = clock64();
  Shape* shape = threadIdx.x % 2 == 0 ? static_cast<Shape*>(new Polygon<3>) : new Polygon<4>;
  DEVICE_CHECK(shape->corners() == 3 + threadIdx.x % 2);
  delete shape;

  char* text = static_cast<char*>(std::malloc(8));
  std::memset(text, '-', 8 + zero);
  std::memcpy(text + 1, "abc", 3 + zero);
  DEVICE_CHECK(text[3] == 'c' && text[4] == '-' && clock64() >= start);
  free(text);
}

int main() {
  integers<<<1, 1>>>(0);
  warps<<<1, 32>>>();
  library<<<1, 4>>>(0);
  DeviceArray<float4> vectors({make_float4(1, 2, 3, 4), float4{}});
  memory<<<1, 1>>>(vectors.data());

  DeviceArray<Totals> on_device(1);
  atomics<<<2, 50>>>(on_device.data());
  Totals totals = on_device.to_host()[0];
  CHECK_EQ(totals.sum, -4950);
  CHECK_EQ(totals.lowest, -99);
  CHECK_EQ(totals.wrapped, 100u % 7);
  CHECK_EQ(totals.bits, 0xfffffff0);
  CHECK_EQ(totals.highest, 99ll << 32);
  CHECK_EQ(totals.real, 50);
  CHECK_EQ(totals.swapped, 1);
}
