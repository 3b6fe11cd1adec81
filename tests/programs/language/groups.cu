// nvcc: -arch=sm_80
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "check.h"

namespace cg = cooperative_groups;

/// The collectives that tiles and coalesced groups have in common.
template <class Group>
__device__ void check_collectives(const Group& group) {
  int rank = group.thread_rank(), size = group.size();
  DEVICE_CHECK(cg::reduce(group, rank, cg::plus<int>()) == size * (size - 1) / 2);
  DEVICE_CHECK(cg::reduce(group, 0.5 * rank, cg::greater<double>()) == 0.5 * (size - 1));
  DEVICE_CHECK(cg::inclusive_scan(group, rank) == rank * (rank + 1) / 2);
  DEVICE_CHECK(cg::exclusive_scan(group, rank + 1) == rank * (rank + 1) / 2);
  DEVICE_CHECK(cg::inclusive_scan(group, rank + 7, [](int first, int) { return first; }) == 7);
  DEVICE_CHECK(group.shfl(make_short3(1, 2, rank), size - 1).z == size - 1);
  DEVICE_CHECK(group.any(rank == size - 1) && !group.all(rank != size - 1));
  DEVICE_CHECK(cg::invoke_one_broadcast(group, [=] { return size; }) == size);
}

__device__ int sum_through_memory(cg::thread_group group, int* slots) {
  slots[group.thread_rank()] = 1;
  group.sync();
  int sum = 0;
  for (unsigned i = 0; i < group.size(); ++i) sum += slots[i];
  group.sync();
  return sum;
}

__global__ void tiles() {
  cg::thread_block block = cg::this_thread_block();
  unsigned rank = block.thread_rank();
  cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
  auto eight = cg::tiled_partition<8>(warp);
  DEVICE_CHECK(warp.meta_group_rank() == rank / 32 && eight.meta_group_rank() == rank % 32 / 8);
  DEVICE_CHECK(warp.meta_group_size() == 4 && eight.ballot(rank % 2) == 0xaa);
  check_collectives(warp);
  check_collectives(eight);

  __shared__ int slots[128];
  DEVICE_CHECK(sum_through_memory(block, slots) == 128);
  DEVICE_CHECK(sum_through_memory(cg::tiled_partition(block, 4), slots + rank / 4 * 4) == 4);
}

__global__ void tiles_of_several_warps() {
  auto large = cg::tiled_partition<128>(cg::this_thread_block());
  auto small = cg::tiled_partition<64>(large);
  check_collectives(large);
  if (small.meta_group_rank() == 1) check_collectives(small);
  check_collectives(large);
}

__global__ void partitions() {
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  unsigned lane = warp.thread_rank();
  cg::coalesced_group thirds = cg::labeled_partition(warp, lane % 3);
  DEVICE_CHECK(thirds.thread_rank() == lane / 3 && thirds.size() == (lane % 3 == 2 ? 10 : 11));
  DEVICE_CHECK(thirds.ballot(lane < 6) == 3 && thirds.meta_group_size() == 3);
  check_collectives(thirds);
  cg::coalesced_group halves = cg::binary_partition(thirds, lane < 15);
  if (lane < 15)
    DEVICE_CHECK(halves.size() == 5 && halves.shfl_down(lane, 1) == (lane < 12 ? lane + 3 : lane));
}

__global__ void copy(const short* from) {
  __shared__ short to[101];
  cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, to, from, sizeof to);
  cg::wait(block);
  DEVICE_CHECK(to[100 - threadIdx.x] == 3);
}

/// Each round moves every value one block along.
__global__ void rotate(unsigned* values, unsigned* spare, int rounds) {
  cg::grid_group grid = cg::this_grid();
  for (int round = 0; round < rounds; ++round) {
    spare[(grid.thread_rank() + blockDim.x) % grid.size()] = values[grid.thread_rank()] + 1;
    grid.sync();
    values[grid.thread_rank()] = spare[grid.thread_rank()];
    cg::sync(grid);
  }
}

void test_grids_at_once() {
  constexpr unsigned kBlocks = 5, kThreads = 48;
  std::vector<unsigned> start(kBlocks * kThreads);
  start[0] = 100;
  DeviceArray<unsigned> first(start), second(start), spare(2 * start.size());
  int rounds = 7;
  unsigned* scratch = spare.data();
  for (unsigned* values : {first.data(), second.data()}) {
    cudaStream_t stream;
    CHECK_CUDA(cudaStreamCreate(&stream));
    void* arguments[] = {&values, &scratch, &rounds};
    CHECK_CUDA(cudaLaunchCooperativeKernel(rotate, kBlocks, kThreads, arguments, 0, stream));
    scratch += start.size();
  }
  std::vector<unsigned> expected(start.size(), rounds);
  expected[rounds % kBlocks * kThreads] += 100;
  CHECK(first.to_host() == expected && second.to_host() == expected);
}

int main() {
  tiles<<<2, dim3(16, 8)>>>();
  tiles_of_several_warps<<<2, 256>>>();
  partitions<<<1, 64>>>();
  DeviceArray<short> threes(std::vector<short>(101, 3));
  copy<<<1, 32>>>(threes.data());
  CHECK_KERNELS();
  test_grids_at_once();
}
