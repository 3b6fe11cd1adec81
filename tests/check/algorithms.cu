// Textbook kernels, each with the mistakes that are usually made in it.

#include <cooperative_groups.h>

#include "cases.h"

namespace cg = cooperative_groups;

constexpr int kTile = 16;

template <bool kPadsWithZeros>
__global__ void matmul(const float* a, const float* b, float* c, int n) {
  __shared__ float a_tile[kTile][kTile], b_tile[kTile][kTile];
  int x = threadIdx.x, y = threadIdx.y;
  int row = blockIdx.y * kTile + y, column = blockIdx.x * kTile + x;
  float sum = 0;
  for (int first = 0; first < n; first += kTile) {
    if (kPadsWithZeros) a_tile[y][x] = b_tile[y][x] = 0;
    if (row < n && first + x < n) a_tile[y][x] = a[row * n + first + x];
    if (column < n && first + y < n) b_tile[y][x] = b[(first + y) * n + column];
    __syncthreads();
    for (int k = 0; k < kTile; ++k)
      sum += a_tile[y][k] * b_tile[k][x];  // matmul_unpadded: uninitialized
    __syncthreads();
  }
  if (row < n && column < n) c[row * n + column] = sum;
}
template <bool kPadsWithZeros>
void multiply(int n) {
  Array<float> a(n * n), b(n * n), c(n * n);
  unsigned tiles = (n + kTile - 1) / kTile;
  matmul<kPadsWithZeros><<<dim3(tiles, tiles), dim3(kTile, kTile)>>>(a, b, c, n);
}
CASE(matmul_unpadded) { multiply<false>(12); }
CASE(matmul_padded) { multiply<true>(20); }

template <int kColumns>
__global__ void transpose(const float* in, float* out) {
  __shared__ float tile[32][kColumns];
  int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = in[y * 32 + x];  // rows_too_short: out-of-bounds, rows_too_short: race
  __syncthreads();
  if (y == 0) out[x] = tile[x % 8][0];
}
CASE(rows_too_short) { transpose<31><<<1, dim3(32, 8)>>>(Array<float>(256), Array<float>(32)); }
CASE(rows_padded) { transpose<33><<<1, dim3(32, 8)>>>(Array<float>(256), Array<float>(32)); }

__global__ void clear_as_one_row(float* out) {
  __shared__ float tile[4][16];
  tile[0][threadIdx.x] = 0;
  __syncthreads();
  out[TID] = (&tile[1][0])[threadIdx.x % 48];
}
CASE(rows_flattened) { clear_as_one_row<<<1, 64>>>(Array<float>(64)); }

struct Bins {
  unsigned counts[16];
  float weights[16];
  int overflow[1];
};
__global__ void bin(Bins* bins, int last) {
  int index = min(threadIdx.x, last);
  atomicAdd(&bins->counts[index], 1);  // member_into_next: out-of-bounds
  bins->overflow[threadIdx.x] = 1;
}
CASE(member_into_next) { bin<<<1, 32>>>(Array<Bins>(2), 16); }
CASE(trailing_member) { bin<<<1, 32>>>(Array<Bins>(2), 15); }

__global__ void blur(const unsigned char* in, unsigned char* out, int width, int height, int edge) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  int sum = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      int row = min(max(y + dy, 0), height - edge), column = min(max(x + dx, 0), width - 1);
      sum += in[row * width + column];  // clamped_too_far: out-of-bounds, blur_in_place: race
    }
  }
  out[y * width + x] = sum / 9;
}
void blur_image(int edge, bool is_in_place) {
  Array<unsigned char> in(30 * 21), out(30 * 21);
  blur<<<dim3(2, 2), dim3(16, 16)>>>(in, is_in_place ? in : out, 30, 21, edge);
}
CASE(clamped_too_far) { blur_image(0, false); }
CASE(blur_in_place) { blur_image(1, true); }
CASE(blurred) { blur_image(1, false); }

__global__ void stencil(const float* in, float* out, bool loads_halo) {
  __shared__ float tile[64 + 4];
  int at = threadIdx.x + 2;
  tile[at] = in[TID + 2];
  if (threadIdx.x < 2) tile[at - 2] = in[TID];
  if (threadIdx.x < 2 && loads_halo) tile[at + 64] = in[TID + 66];
  __syncthreads();
  float highest = -INFINITY;
  for (int i = -2; i <= 2; ++i)
    highest = fmaxf(highest, tile[at + i]);  // halo_not_loaded: uninitialized
  out[TID] = highest;
}
CASE(halo_not_loaded) { stencil<<<2, 64>>>(Array<float>(132), Array<float>(128), false); }
CASE(halo_loaded) { stencil<<<2, 64>>>(Array<float>(132), Array<float>(128), true); }

__global__ void histogram(const int* in, unsigned* bins, int cleared, bool is_atomic) {
  __shared__ unsigned own[128];
  for (int i = threadIdx.x; i < cleared; i += blockDim.x) own[i] = 0;
  __syncthreads();
  atomicAdd(&own[in[TID]], 1);
  __syncthreads();
  for (int i = threadIdx.x; i < 128; i += blockDim.x) {
    unsigned count = own[i];  // half_the_bins_cleared: uninitialized
    if (is_atomic) {
      atomicAdd(&bins[i], count);
    } else {
      bins[i] += count;  // bins_merged_plainly: race
    }
  }
}
void count_values(int cleared, bool is_atomic) {
  histogram<<<3, 64>>>(Array<int>(192), Array<unsigned>(128), cleared, is_atomic);
}
CASE(half_the_bins_cleared) { count_values(64, true); }
CASE(bins_merged_plainly) { count_values(128, false); }
CASE(bins_merged) { count_values(128, true); }

__device__ float block_sum(float value, bool waits_after) {
  __shared__ float sums[32];
  for (int step = 16; step > 0; step /= 2) value += __shfl_xor_sync(kAllLanes, value, step);
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = value;  // scratch_reused: race
  __syncthreads();
  value = threadIdx.x % 32 < blockDim.x / 32 ? sums[threadIdx.x % 32] : 0;
  if (waits_after) __syncthreads();
  for (int step = 16; step > 0; step /= 2) value += __shfl_xor_sync(kAllLanes, value, step);
  return value;
}
__global__ void normalize(float* x, bool waits) {
  float mean = block_sum(x[TID], waits) / blockDim.x;
  float variance = block_sum((x[TID] - mean) * (x[TID] - mean), waits) / blockDim.x;
  x[TID] = (x[TID] - mean) * rsqrtf(variance + 1e-5F);
}
CASE(scratch_reused) { normalize<<<2, 128>>>(Array<float>(256), false); }
CASE(scratch_released) { normalize<<<2, 128>>>(Array<float>(256), true); }

__global__ void reduce_in_step(const float* in, float* out) {
  __shared__ float sums[128];
  unsigned t = threadIdx.x;
  sums[t] = in[TID];
  __syncthreads();
  if (t < 64) sums[t] += sums[t + 64];
  __syncthreads();
  if (t < 32) {
    volatile float* last = sums;
    for (int step = 32; step > 0; step /= 2) last[t] += last[t + step];
  }
  if (t == 0) out[blockIdx.x] = sums[0];
}
CASE(volatile_warp_reduction) { reduce_in_step<<<2, 128>>>(Array<float>(256), Array<float>(2)); }

__global__ void reduce_with_barrier_inside(float* x) {
  __shared__ float sums[128];
  sums[threadIdx.x] = x[TID];
  __syncthreads();
  for (unsigned step = 64; step > 0; step /= 2) {
    if (threadIdx.x >= step) break;
    sums[threadIdx.x] += sums[threadIdx.x + step];
    __syncthreads();  // break_before_barrier: barrier
  }
  if (threadIdx.x == 0) x[TID] = sums[0];
}
CASE(break_before_barrier) { reduce_with_barrier_inside<<<1, 128>>>(Array<float>(128)); }

__global__ void skip_zeros(const int* in, int* out, int n) {
  for (int round = 0; round < 4; ++round) {
    if (round == 2 && threadIdx.x >= n) continue;
    out[TID] += in[round];
    __syncthreads();  // continue_before_barrier: barrier
  }
}
CASE(continue_before_barrier) { skip_zeros<<<1, 64>>>(Array<int>(4), Array<int>(64), 40); }
CASE(continue_together) { skip_zeros<<<1, 64>>>(Array<int>(4), Array<int>(64), 0); }

__device__ void settle(int* x, int n) {
  if (threadIdx.x >= n) return;
  x[threadIdx.x] = 1;
  __syncthreads();  // helper_returns_early: barrier
}
__global__ void settle_and_go_on(int* x, int* out, int n) {
  settle(x, n);
  out[TID] = 2;
}
CASE(helper_returns_early) { settle_and_go_on<<<1, 64>>>(Array<int>(64), Array<int>(64), 32); }
CASE(helper_stays) { settle_and_go_on<<<1, 64>>>(Array<int>(64), Array<int>(64), 64); }

__global__ void relax(int* x, bool votes) {
  bool is_active = true;
  for (int left = threadIdx.x / 16; is_active; --left) {
    x[TID] += 1;
    __syncthreads();  // own_convergence_test: barrier
    is_active = votes ? __syncthreads_or(left > 0) : left > 0;
  }
}
CASE(own_convergence_test) { relax<<<1, 64>>>(Array<int>(64), false); }
CASE(voted_convergence_test) { relax<<<1, 64>>>(Array<int>(64), true); }

__global__ void scan(int* x, bool waits) {
  __shared__ int sums[64];
  sums[threadIdx.x] = x[TID];
  for (unsigned step = 1; step < 64; step *= 2) {
    __syncthreads();
    int lower = threadIdx.x >= step ? sums[threadIdx.x - step] : 0;
    if (waits) __syncthreads();
    sums[threadIdx.x] += lower;  // scan_in_place: race
  }
  x[TID] = sums[threadIdx.x];
}
CASE(scan_in_place) { scan<<<1, 64>>>(Array<int>(64), false); }
CASE(scan_in_two_phases) { scan<<<1, 64>>>(Array<int>(64), true); }

__global__ void scan_by_warps(int* x, bool writes_total) {
  __shared__ int totals[32];
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  if (warp.thread_rank() == 0) totals[threadIdx.x / 32] = x[TID];
  __syncthreads();
  if (threadIdx.x < 32) {
    int sum = totals[threadIdx.x];  // total_from_last_slot: uninitialized
    for (unsigned step = 1; step < 32; step *= 2) {
      int lower = warp.shfl_up(sum, step);
      if (threadIdx.x >= step) sum += lower;
    }
    totals[threadIdx.x] = sum;
  }
  __syncthreads();
  x[TID] = totals[writes_total ? 31 : threadIdx.x / 32];
}
CASE(total_from_last_slot) { scan_by_warps<<<1, 128>>>(Array<int>(128), true); }
CASE(undefined_slots_ignored) { scan_by_warps<<<1, 128>>>(Array<int>(128), false); }

__global__ void reduce_tail(const double* in, double* out, int n) {
  __shared__ double sums[64];
  if (TID < n) sums[threadIdx.x] = in[TID];
  for (unsigned step = 32; step > 0; step /= 2) {
    __syncthreads();
    if (threadIdx.x < step)
      sums[threadIdx.x] += sums[threadIdx.x + step];  // tail_not_padded: uninitialized
  }
  if (threadIdx.x == 0) out[blockIdx.x] = sums[0];
}
CASE(tail_not_padded) { reduce_tail<<<2, 64>>>(Array<double>(128), Array<double>(2), 127); }

__global__ void compact(int* out, int* count, bool uses_ticket) {
  int ticket = atomicAdd(count, 1);
  out[uses_ticket ? ticket : *count - 1] = TID;  // counter_read_again: race
}
CASE(counter_read_again) { compact<<<2, 64>>>(Array<int>(128), Array<int>(1), false); }
CASE(tickets) { compact<<<2, 64>>>(Array<int>(128), Array<int>(1), true); }

__global__ void compact_by_warp(int* out, int* count) {
  if (TID % 3 != 0) return;
  auto group = cg::coalesced_threads();
  int first = 0;
  if (group.thread_rank() == 0) first = atomicAdd(count, group.size());
  out[group.shfl(first, 0) + group.thread_rank()] = TID;
}
CASE(aggregated_tickets) { compact_by_warp<<<2, 80>>>(Array<int>(160), Array<int>(1)); }

__global__ void dot(const float* x, float* total, bool clears) {
  if (clears && TID == 0) *total = 0;  // cleared_in_same_kernel: race
  __syncthreads();
  atomicAdd(total, x[TID] * x[TID]);
}
CASE(cleared_in_same_kernel) { dot<<<4, 64>>>(Array<float>(256), Fresh<float>(1), true); }
CASE(cleared_by_only_block) { dot<<<1, 64>>>(Array<float>(64), Fresh<float>(1), true); }

__global__ void sum_tail(const float* x, float* total, int n, bool computes_mask) {
  for (int first = 0; first < n; first += 32) {
    int i = first + threadIdx.x;
    unsigned mask = computes_mask ? __ballot_sync(kAllLanes, i < n) : kAllLanes;
    if (i >= n) continue;
    unsigned signs = __ballot_sync(mask, x[i] >= 0);  // vote_in_tail: barrier
    if (threadIdx.x == 0) *total += __popc(signs);
  }
}
CASE(vote_in_tail) { sum_tail<<<1, 32>>>(Array<float>(50), Array<float>(1), 50, false); }
CASE(vote_with_mask) { sum_tail<<<1, 32>>>(Array<float>(50), Array<float>(1), 50, true); }

__global__ void sum_after_returns(const float* x, float* total, int n) {
  if (TID >= n) return;
  float sum = x[TID];
  for (int step = 16; step > 0; step /= 2)
    sum += __shfl_down_sync(kAllLanes, sum, step);  // shuffle_after_return: barrier
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}
CASE(shuffle_after_return) { sum_after_returns<<<1, 64>>>(Array<float>(64), Array<float>(1), 50); }
CASE(whole_warps_return) { sum_after_returns<<<1, 64>>>(Array<float>(64), Array<float>(1), 32); }

__global__ void exchange_in_tiles(int* out, int distance) {
  __shared__ int slots[64];
  auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  slots[threadIdx.x] = threadIdx.x;
  tile.sync();
  out[TID] = tile.shfl_xor(slots[threadIdx.x ^ distance], 1);  // beyond_own_tile: race
}
CASE(beyond_own_tile) { exchange_in_tiles<<<1, 64>>>(Array<int>(64), 32); }
CASE(within_own_tile) { exchange_in_tiles<<<1, 64>>>(Array<int>(64), 15); }

__device__ unsigned arrivals;
__global__ void meet_by_hand(int* x, int* out, unsigned expected) {
  x[TID] = TID;
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(&arrivals, 1);
    while (atomicAdd(&arrivals, 0) < expected) continue;  // waits_for_too_many: barrier
    __threadfence();
  }
  __syncthreads();
  out[TID] = x[(TID + 64) % (64 * gridDim.x)];
}
CASE(waits_for_too_many) { meet_by_hand<<<4, 64>>>(Array<int>(256), Array<int>(256), 5); }
CASE(grid_barrier_by_hand) { meet_by_hand<<<4, 64>>>(Array<int>(256), Array<int>(256), 4); }

__global__ void chain(int* sums, volatile int* is_ready, bool fences) {
  if (threadIdx.x != 0) return;
  int before = 0;
  if (blockIdx.x > 0) {
    while (is_ready[blockIdx.x - 1] == 0) continue;
    __threadfence();
    before = sums[blockIdx.x - 1];  // flag_without_fence: race
  }
  sums[blockIdx.x] = before + 1;
  if (fences) __threadfence();
  is_ready[blockIdx.x] = 1;
}
CASE(flag_without_fence) { chain<<<40, 32>>>(Array<int>(40), Array<int>(40), false); }
CASE(flag_after_fence) { chain<<<40, 32>>>(Array<int>(40), Array<int>(40), true); }

__global__ void insert(int* locks, int* sizes, bool reads_first) {
  int bucket = TID % 4;
  int size = reads_first ? sizes[bucket] : 0;  // read_before_lock: race
  for (bool is_done = false; !is_done;) {
    if (atomicCAS(&locks[bucket], 0, 1) != 0) continue;
    __threadfence();
    sizes[bucket] = (reads_first ? size : sizes[bucket]) + 1;
    __threadfence();
    atomicExch(&locks[bucket], 0);
    is_done = true;
  }
}
CASE(read_before_lock) { insert<<<2, 64>>>(Array<int>(4), Array<int>(4), true); }
CASE(lock_for_each_bucket) { insert<<<2, 64>>>(Array<int>(4), Array<int>(4), false); }

__device__ __noinline__ void keep_nearest(float* best, int count, float distance) {
  int i = count;
  for (; i > 0 && best[i - 1] > distance; --i)
    best[i] = best[i - 1];  // insertion_past_end: out-of-bounds
  best[i] = distance;
}
__global__ void nearest(float* out, int kept) {
  float best[4] = {9, 9, 9, 9};
  for (int i = 0; i < 8; ++i) keep_nearest(best, kept, 8 - i);
  out[TID] = best[0];
}
CASE(insertion_past_end) { nearest<<<1, 32>>>(Array<float>(32), 4); }
CASE(insertion_within) { nearest<<<1, 32>>>(Array<float>(32), 3); }

struct Stack {
  __device__ void push(int node) {
    nodes[depth++] = node;  // stack_overflows: out-of-bounds
  }

  int nodes[8];
  int depth = 0;
  int spare[8];
};
__global__ void descend(int* out, int levels) {
  Stack stack;
  for (int i = 0; i < levels; ++i) stack.push(i);
  out[TID] = stack.nodes[TID % 8];
}
CASE(stack_overflows) { descend<<<1, 32>>>(Array<int>(32), 9); }
CASE(stack_full) { descend<<<1, 32>>>(Array<int>(32), 8); }

__global__ void fill_range(int* x, int first) {
  x[first + TID] = 1;  // offset_in_bytes: out-of-bounds
}
CASE(offset_in_bytes) {
  Array<int> a(1 << 16), b(1 << 16), c(1 << 16);
  size_t half_in_bytes = (1 << 15) * sizeof(int);
  fill_range<<<1, 64>>>(a.data + half_in_bytes, 0);
}
CASE(chunks_with_global_indices) {
  constexpr int kChunk = 1 << 16;
  Array<int> chunks[3] = {Array<int>(kChunk), Array<int>(kChunk), Array<int>(kChunk)};
  for (int i = 0; i < 3; ++i) fill_range<<<1, 64>>>(chunks[i].data - i * kChunk, i * kChunk);
}

__global__ void sum_rows(float** rows, float* out) {
  out[TID] = rows[TID][0] + 1;  // shallow_copy: host-pointer, stale_row: use-after-free
}
void sum_table(float* row) {
  Array<float*> table(1);
  cudaMemcpy(table, &row, sizeof row, cudaMemcpyHostToDevice);
  sum_rows<<<1, 1>>>(table, Array<float>(1));
}
CASE(shallow_copy) { sum_table(new float[4]()); }
CASE(stale_row) {
  float* row = Array<float>(4);
  sum_table(row);
}
CASE(deep_copy) { sum_table(Array<float>(4)); }

struct Cell {
  unsigned kind : 4;
  unsigned neighbor : 28;
};
__global__ void classify(Cell* cells, int* out) {
  cells[TID].kind = TID % 16;
  cells[TID].neighbor = TID + 1;
  out[TID] = cells[TID].neighbor;
}
CASE(bit_fields) { classify<<<1, 32>>>(Fresh<Cell>(32), Array<int>(32)); }

__global__ void mark(unsigned* bits) {
  bits[TID] |= 1;  // bitmap_not_cleared: uninitialized
}
CASE(bitmap_not_cleared) { mark<<<1, 32>>>(Fresh<unsigned>(32)); }

__global__ void gather(const int* indices, const float* in, float* out) {
  out[TID] = in[indices[TID] % 64];  // indices_half_cleared: uninitialized
}
CASE(indices_half_cleared) {
  Fresh<int> indices(64);
  cudaMemset(indices, 0, 64);
  gather<<<1, 64>>>(indices, Array<float>(64), Array<float>(64));
}

__global__ void count_spaces(const char* text, int* count) {
  if (text[TID] == ' ') atomicAdd(count, 1);  // last_byte_not_copied: uninitialized
}
void count_in_text(size_t copied) {
  Fresh<char> text(32);
  cudaMemcpy(text, "a line of thirty-one characters", copied, cudaMemcpyHostToDevice);
  count_spaces<<<1, 32>>>(text, Array<int>(1));
}
CASE(last_byte_not_copied) { count_in_text(31); }
CASE(every_byte_copied) { count_in_text(32); }

__global__ void copy_tile_out(float* out, int filled) {
  __shared__ float tile[64];
  if (threadIdx.x < filled) tile[threadIdx.x] = 1;
  __syncthreads();
  float value = tile[63 - threadIdx.x] * 2;
  if (63 - threadIdx.x < filled) out[TID] = value;
}
CASE(undefined_result_dropped) { copy_tile_out<<<1, 64>>>(Array<float>(64), 40); }

__global__ void print_total(const float* total) {
  printf("%f\n", *total);  // undefined_printed: uninitialized
}
CASE(undefined_printed) { print_total<<<1, 1>>>(Fresh<float>(1)); }

__global__ void read_header(const char* record, int offset, double* out) {
  *out = *reinterpret_cast<const double*>(record + offset);  // packed_record: misaligned
}
CASE(packed_record) { read_header<<<1, 1>>>(Array<char>(64), 4, Array<double>(1)); }
__global__ void copy_header(const char* record, int offset, double* out) {
  memcpy(out, record + offset, sizeof *out);
}
CASE(packed_record_copied) { copy_header<<<1, 1>>>(Array<char>(64), 3, Array<double>(1)); }
