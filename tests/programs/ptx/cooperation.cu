// nvcc: -arch=sm_90
// Inline PTX with which threads share data: matrix moves, asynchronous copies, mbarriers, named
// barriers and the rarer warp operations.
#include <cstdint>
#include <numeric>

#include "check.h"

__device__ uint32_t shared_address(const void* pointer) {
  return __cvta_generic_to_shared(pointer);
}

__global__ void move_matrices() {
  // Row r of matrix m holds 64 m + 8 r and the seven numbers after it. The rows are padded.
  __shared__ __align__(16) uint16_t rows[32][24];
  unsigned lane = threadIdx.x;
  for (unsigned i = 0; i < 8; ++i) rows[lane][i] = 8 * lane + i;
  __syncwarp();
  uint32_t plain[4];
  uint32_t turned[2];
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(plain[0]), "=r"(plain[1]), "=r"(plain[2]), "=r"(plain[3])
               : "r"(shared_address(rows[lane]))
               : "memory");
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.b16 {%0, %1}, [%2];"
               : "=r"(turned[0]), "=r"(turned[1])
               : "l"(rows[lane])
               : "memory");
  for (unsigned m = 0; m < 4; ++m)
    DEVICE_CHECK(plain[m] == (64 * m + 2 * lane) * 0x10001 + 0x10000);
  for (unsigned m = 0; m < 2; ++m)
    DEVICE_CHECK(turned[m] == (64 * m + 16 * (lane % 4) + lane / 4) * 0x10001 + 0x80000);

  uint32_t moved;
  asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(moved) : "r"(plain[1]));
  DEVICE_CHECK(moved == turned[1]);

  asm volatile("stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [%0], {%1, %2};" ::"r"(
                   shared_address(&rows[lane][8])),
               "r"(turned[0]), "r"(turned[1])
               : "memory");
  __syncwarp();
  if (lane < 16) DEVICE_CHECK(rows[lane][8 + lane % 8] == 8 * lane + lane % 8);
}

__global__ void copy_with_zero_fill(const uint8_t* source) {
  __shared__ __align__(16) uint8_t tile[17][16];
  unsigned size = threadIdx.x;
  for (uint8_t& byte : tile[size]) byte = 0xFF;
  asm volatile(
      "cp.async.cg.shared.global [%0], [%1], 16, %2; cp.async.commit_group; cp.async.wait_group "
      "0;" ::"r"(shared_address(tile[size])),
      "l"(source + 16 * size), "r"(size)
      : "memory");
  for (unsigned i = 0; i < 16; ++i)
    DEVICE_CHECK(tile[size][i] == (i < size ? source[16 * size + i] : 0));
}

__device__ void wait_for_phase(uint32_t barrier, unsigned parity) {
  asm volatile(
      "{ .reg .pred done; again: mbarrier.try_wait.parity.shared.b64 done, [%0], %1; @!done bra "
      "again; }" ::"r"(barrier),
      "r"(parity)
      : "memory");
}

/// In each round the last thread fetches a tile, and every thread checks a byte of it.
__global__ void fetch_tiles(const uint8_t* source) {
  __shared__ __align__(16) uint8_t tile[96];
  __shared__ uint64_t barriers[2];
  uint32_t filled = shared_address(&barriers[0]);
  uint32_t drained = shared_address(&barriers[1]);
  if (threadIdx.x == 0) {
    asm volatile(
        "mbarrier.init.shared.b64 [%0], 1; mbarrier.init.shared.b64 [%1], 96; fence.proxy.async;" ::
            "r"(filled),
        "r"(drained)
        : "memory");
  }
  __syncthreads();
#pragma unroll 1
  for (unsigned round = 0; round < 5; ++round) {
    if (threadIdx.x == 95) {
      asm volatile(
          "mbarrier.arrive.expect_tx.shared.b64 _, [%0], 96;"
          "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%1], [%2], 96, "
          "[%0];" ::"r"(filled),
          "r"(shared_address(tile)), "l"(source + 96 * round)
          : "memory");
    }
    wait_for_phase(filled, round % 2);
    DEVICE_CHECK(tile[threadIdx.x] == source[96 * round + threadIdx.x]);
    asm volatile(
        "{ .reg .b64 state; .reg .pred done; mbarrier.arrive.shared.b64 state, [%0];"
        "again: mbarrier.test_wait.shared.b64 done, [%0], state; @!done bra again; }" ::"r"(drained)
        : "memory");
  }
}

__global__ void produce_and_consume() {
  __shared__ unsigned mailbox[32];
  unsigned lane = threadIdx.x % 32;
  if (threadIdx.x >= 32) {
    mailbox[lane] = lane * lane;
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  } else {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    DEVICE_CHECK(mailbox[31 - lane] == (31 - lane) * (31 - lane));
  }
  unsigned count;
  asm volatile("{ .reg .pred p; setp.lt.u32 p, %1, 5; bar.red.popc.u32 %0, 2, 64, !p; }"
               : "=r"(count)
               : "r"(lane));
  DEVICE_CHECK(count == 54);
}

__global__ void ask_the_warp() {
  unsigned lane = threadIdx.x;
  unsigned peers;
  int least;
  unsigned masks[5];
  asm volatile("match.any.sync.b64 %0, %1, -1;" : "=r"(peers) : "l"(uint64_t{lane % 2} << 40));
  DEVICE_CHECK(peers == 0x55555555U << lane % 2);
  asm volatile("redux.sync.min.s32 %0, %1, -1;" : "=r"(least) : "r"(7 - lane));
  DEVICE_CHECK(least == -24);
  asm("mov.u32 %0, %%lanemask_lt; mov.u32 %1, %%lanemask_le; mov.u32 %2, %%lanemask_eq; mov.u32 "
      "%3, %%lanemask_ge; mov.u32 %4, %%lanemask_gt;"
      : "=r"(masks[0]), "=r"(masks[1]), "=r"(masks[2]), "=r"(masks[3]), "=r"(masks[4]));
  DEVICE_CHECK(masks[2] == 1U << lane && masks[0] == masks[2] - 1 &&
               masks[1] == (masks[0] | masks[2]));
  DEVICE_CHECK(masks[3] == ~masks[0] && masks[4] == ~masks[1]);
  if (lane < 4) return;
  unsigned leader;
  asm volatile("{ .reg .pred p; elect.sync %0|p, 0xFFFFFFF0; }" : "=r"(leader));
  DEVICE_CHECK(leader == 4);
}

/// Blocks overwrite pairs of equal numbers, and must never see half of a store.
__global__ void keep_vectors_whole(uint64_t* wide, uint32_t* narrow) {
  for (uint32_t i = blockIdx.x; i < 100000; i += gridDim.x) {
    uint64_t a, b;
    uint32_t c, d;
    asm volatile(
        "st.relaxed.gpu.v2.u64 [%0], {%1, %1}; st.relaxed.gpu.v2.u32 [%2], {%3, %3};" ::"l"(
            wide + 2 * threadIdx.x),
        "l"(uint64_t{i}), "l"(narrow), "r"(i)
        : "memory");
    asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%4]; ld.volatile.v2.u32 {%2, %3}, [%5];"
                 : "=l"(a), "=l"(b), "=r"(c), "=r"(d)
                 : "l"(wide + 2 * (3 - threadIdx.x)), "l"(narrow)
                 : "memory");
    DEVICE_CHECK(a == b && c == d && a < 100000);
  }
}

__constant__ int constant_word;

__global__ void tell_spaces_apart(int* global) {
  __shared__ int shared;
  int local = 0;
  const int* volatile pointers[] = {global, &shared, &local, &constant_word};
  for (unsigned i = 0; i < 4; ++i) {
    const int* pointer = pointers[i];
    DEVICE_CHECK(__isGlobal(pointer) + 2 * __isShared(pointer) + 4 * __isLocal(pointer) +
                     8 * __isConstant(pointer) ==
                 1U << i);
  }
}

int main() {
  std::vector<uint8_t> bytes(512);
  std::iota(bytes.begin(), bytes.end(), 1);
  DeviceArray<uint8_t> source(bytes);
  DeviceArray<int> word(1);
  move_matrices<<<1, 32>>>();
  copy_with_zero_fill<<<1, 17>>>(source.data());
  fetch_tiles<<<2, 96>>>(source.data());
  produce_and_consume<<<2, 64>>>();
  ask_the_warp<<<1, 32>>>();
  DeviceArray<uint64_t> wide(8);
  DeviceArray<uint32_t> narrow(2);
  keep_vectors_whole<<<4, 4>>>(wide.data(), narrow.data());
  tell_spaces_apart<<<1, 1>>>(word.data());
  CHECK_KERNELS();
}
