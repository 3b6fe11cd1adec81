// Kernels that wait, and that must finish even with one worker thread.
#include "cases.h"

__global__ void chain(volatile int* ready, int* sums) {
  __shared__ int before;
  if (threadIdx.x == 0) {
    while (blockIdx.x > 0 && !ready[blockIdx.x - 1]) continue;
    __threadfence();
    before = blockIdx.x > 0 ? ((volatile int*)sums)[blockIdx.x - 1] : 0;
  }
  __syncthreads();
  if (threadIdx.x == blockDim.x - 1) {
    sums[blockIdx.x] = before + blockIdx.x;
    __threadfence();
    ready[blockIdx.x] = 1;
  }
}

CASE(block_waits_on_an_earlier_block) {
  constexpr int kBlocks = 500;
  Array<int> ready(kBlocks), sums(kBlocks);
  chain<<<kBlocks, 96>>>(ready, sums);
  const auto got = sums.to_host();
  for (int i = 0; i < kBlocks; ++i) CHECK_EQ(got[i], i * (i + 1) / 2);
}

__global__ void meet(int* arrived, int* seen) {
  __shared__ int mine;
  if (threadIdx.x == 0) {
    mine = blockIdx.x;
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < gridDim.x) continue;
  }
  __syncthreads();
  seen[blockIdx.x * blockDim.x + threadIdx.x] = mine;
}

CASE(blocks_wait_for_the_whole_grid) {
  Array<int> arrived(1), seen(8 * 64);
  meet<<<8, 64>>>(arrived, seen);
  const auto got = seen.to_host();
  for (int i = 0; i < 8 * 64; ++i) CHECK_EQ(got[i], i / 64);
}

// The warps take turns from the last to the first, three times over.
__global__ void relay(int* order) {
  __shared__ volatile int turn;
  if (threadIdx.x == 0) turn = 0;
  __syncthreads();
  const int warps = blockDim.x / 32, warp = threadIdx.x / 32;
  for (int mine = warps - 1 - warp; mine < 3 * warps; mine += warps) {
    while (turn != mine) continue;
    __syncwarp();
    if (threadIdx.x % 32 == 0) {
      order[mine] = warp;
      turn = mine + 1;
    }
  }
}

CASE(warp_waits_on_a_later_warp) {
  Array<int> order(12);
  relay<<<1, 128>>>(order);
  const auto got = order.to_host();
  for (int i = 0; i < 12; ++i) CHECK_EQ(got[i], 3 - i % 4);
}

__global__ void count_under_lock(int* lock, volatile int* count) {
  while (atomicCAS(lock, 0, 1) != 0) continue;
  __threadfence();
  *count = *count + 1;
  __threadfence();
  atomicExch(lock, 0);
}

CASE(lanes_share_a_spin_lock) {
  Array<int> lock(1), count(1);
  count_under_lock<<<3, 40>>>(lock, count);
  CHECK_EQ(count.to_host()[0], 120);
}

__global__ void echo(volatile int* question, volatile int* answer, int rounds) {
  for (int round = 1; round <= rounds; ++round) {
    while (*question != round) continue;
    *answer = 10 * round;
    __threadfence_system();
  }
}

CASE(kernel_waits_on_the_host) {
  int *flags, *mapped;
  CHECK_CUDA(cudaHostAlloc(&flags, 2 * sizeof(int), cudaHostAllocMapped));
  CHECK_CUDA(cudaHostGetDevicePointer(&mapped, flags, 0));
  volatile int &question = flags[0], &answer = flags[1];
  question = 0;
  answer = 0;
  echo<<<1, 1>>>(mapped, mapped + 1, 3);
  for (int round = 1; round <= 3; ++round) {
    CHECK_EQ(cudaStreamQuery(nullptr), cudaErrorNotReady);
    question = round;
    while (answer != 10 * round) continue;
  }
  CHECK_CUDA(cudaDeviceSynchronize());
  CHECK_CUDA(cudaFreeHost(flags));
}

__global__ void await(volatile int* flag, int* out) {
  while (*flag == 0) continue;
  out[threadIdx.x] = *flag;
}

__global__ void announce(volatile int* flag, int value) { *flag = value; }

template <class Release>
void expect_release(int* flag, Release release) {
  Array<int> out(64);
  cudaStream_t waiting, releasing;
  CHECK_CUDA(cudaStreamCreateWithFlags(&waiting, cudaStreamNonBlocking));
  CHECK_CUDA(cudaStreamCreateWithFlags(&releasing, cudaStreamNonBlocking));
  await<<<1, 64, 0, waiting>>>(flag, out);
  release(releasing);
  CHECK_EQ(out.to_host()[63], 7);
  CHECK_CUDA(cudaStreamDestroy(waiting));
  CHECK_CUDA(cudaStreamDestroy(releasing));
}

CASE(kernel_waits_on_another_streams_kernel) {
  Array<int> flag(1);
  announce<<<1, 1>>>(flag, 0);  // A GPU cannot load a kernel while another runs.
  CHECK_CUDA(cudaDeviceSynchronize());
  expect_release(flag, [&](cudaStream_t stream) { announce<<<1, 1, 0, stream>>>(flag, 7); });
}

CASE(kernel_waits_on_another_streams_copy) {
  Array<int> flag(1);
  int* seven;
  CHECK_CUDA(cudaMallocHost(&seven, sizeof(int)));
  *seven = 7;
  expect_release(flag, [&](cudaStream_t stream) {
    CHECK_CUDA(cudaMemcpyAsync(flag, seven, sizeof(int), cudaMemcpyHostToDevice, stream));
  });
  CHECK_CUDA(cudaFreeHost(seven));
}

CASE(kernel_waits_on_a_host_callback) {
  int* flag;
  CHECK_CUDA(cudaHostAlloc(&flag, sizeof(int), cudaHostAllocMapped));
  *flag = 0;
  expect_release(flag, [&](cudaStream_t stream) {
    CHECK_CUDA(cudaLaunchHostFunc(stream, [](void* p) { *(volatile int*)p = 7; }, flag));
  });
  CHECK_CUDA(cudaFreeHost(flag));
}

// As in a radix sort's look-back, each lane waits for a flag of its own in every row, and the warp
// then votes. The second warp releases a quarter of the lanes at a time.
__global__ void vote_after_waits(volatile int* flags, int rows, u32* votes) {
  const int lane = threadIdx.x % 32;
  if (threadIdx.x >= 32) {
    for (int step = 0; step < 4 * rows; ++step) {
      for (long long start = clock64(); clock64() - start < 100000;) continue;
      if (lane / 8 == step % 4) flags[step / 4 * 32 + lane] = step / 4 == lane % rows ? 2 : 1;
    }
    return;
  }
  u32 searching = ~0u;
  for (int row = 0; row < rows; ++row) {
    int flag = 0;
    while (flag == 0) flag = flags[row * 32 + lane];
    searching = __ballot_sync(searching, flag != 2);
    if (flag == 2) break;
  }
  votes[lane] = searching;
}

CASE(warp_meets_after_waits_in_a_loop) {
  Array<int> flags(4 * 32);
  Array<u32> votes(32);
  vote_after_waits<<<1, 64>>>(flags, 4, votes);
  const auto got = votes.to_host();
  for (int lane = 0; lane < 32; ++lane) CHECK_EQ(got[lane], (0xe << lane % 4 & 0xf) * 0x11111111u);
}

// The mask names the lanes that were together before the leader had to wait.
__global__ void broadcast_after_wait(volatile int* flag, int* out) {
  if (threadIdx.x >= 32) {
    for (long long start = clock64(); clock64() - start < 100000;) continue;
    *flag = 7;
    return;
  }
  const u32 members = __activemask();
  int seen = 0;
  if (threadIdx.x == __ffs(members) - 1) {
    while (seen == 0) seen = *flag;
  }
  out[threadIdx.x] = __shfl_sync(members, seen, __ffs(members) - 1);
}

CASE(active_lanes_meet_after_their_leader_waits) {
  Array<int> flag(1), out(32);
  broadcast_after_wait<<<1, 64>>>(flag, out);
  for (int seen : out.to_host()) CHECK_EQ(seen, 7);
}

// The last warp needs no barrier, because its lanes run in step.
__global__ void reduce(const int* in, int* sums) {
  extern __shared__ int partial[];
  const int t = threadIdx.x;
  partial[t] = in[blockIdx.x * blockDim.x + t];
  __syncthreads();
  for (int half = blockDim.x / 2; half > 32; half /= 2) {
    if (t < half) partial[t] += partial[t + half];
    __syncthreads();
  }
  if (t < 32) {
    volatile int* v = partial;
    v[t] += v[t + 32];
    v[t] += v[t + 16];
    v[t] += v[t + 8];
    v[t] += v[t + 4];
    v[t] += v[t + 2];
    v[t] += v[t + 1];
  }
  if (t == 0) sums[blockIdx.x] = partial[0];
}

CASE(textbook_volatile_reduction) {
  for (int threads : {64, 256, 1024}) {
    Array<int> in(3 * threads, [](int i) { return i * i; }), sums(3);
    reduce<<<3, threads, threads * sizeof(int)>>>(in, sums);
    const auto got = sums.to_host();
    for (int block = 0; block < 3; ++block) {
      u32 want = 0;
      for (int i = block * threads; i < (block + 1) * threads; ++i) want += i * i;
      CHECK_EQ(u32(got[block]), want);
    }
  }
}
