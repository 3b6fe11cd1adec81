// barrier.

#include "cases.h"

__global__ void guarded_barrier(int* out, int n) {
  int i = TID;
  if (i < n) {
    out[i] = 1;
    __syncthreads();  // barrier_in_branch: barrier
    out[i] += 1;
  }
}
CASE(barrier_in_branch) { guarded_barrier<<<2, 64>>>(Array<int>(128), 100); }
CASE(barrier_in_uniform_branch) { guarded_barrier<<<2, 64>>>(Array<int>(128), 64); }

__global__ void strided_barrier(int* out, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    out[i] = i;
    __syncthreads();  // barrier_in_uneven_loop: barrier
  }
}
CASE(barrier_in_uneven_loop) { strided_barrier<<<1, 64>>>(Array<int>(128), 100); }
CASE(barrier_in_even_loop) { strided_barrier<<<1, 64>>>(Array<int>(128), 128); }

__global__ void barrier_in_each_arm(int* out) {
  if (threadIdx.x % 2 == 0) {
    out[TID] = 1;
    __syncthreads();  // two_barriers: barrier
  } else {
    __syncthreads();
    out[TID] = 2;
  }
}
CASE(two_barriers) { barrier_in_each_arm<<<1, 64>>>(Array<int>(64)); }

__global__ void leave_early(int* out, int n) {
  __shared__ int tile[64];
  int i = TID;
  if (i >= n) return;
  tile[i] = i;
  __syncthreads();
  out[i] = tile[n - 1 - i] + __popc(__ballot_sync(kAllLanes, true));
}
CASE(return_before_barrier) { leave_early<<<1, 64>>>(Array<int>(64), 20); }

__global__ void broadcast(int* out, unsigned mask, int lanes) {
  int value = threadIdx.x;
  if (threadIdx.x < lanes) {
    value = __shfl_sync(mask, value, 0);  // mask_too_wide: barrier, mask_too_narrow: barrier
  }
  out[TID] = value;
}
CASE(mask_too_wide) { broadcast<<<1, 32>>>(Array<int>(32), kAllLanes, 16); }
CASE(mask_too_narrow) { broadcast<<<1, 32>>>(Array<int>(32), 0xff, 16); }
CASE(mask_exact) { broadcast<<<1, 32>>>(Array<int>(32), 0xffff, 16); }

__global__ void sum_warps(int* out, bool tests_source) {
  int sum = 1;
  for (int step = 16; step > 0; step /= 2) {
    int other = __shfl_down_sync(kAllLanes, sum, step);  // shuffle_beyond_block: barrier
    if (!tests_source || threadIdx.x + step < blockDim.x) sum += other;
  }
  if (threadIdx.x % 32 == 0) atomicAdd(out, sum);
}
CASE(shuffle_beyond_block) { sum_warps<<<1, 48>>>(Array<int>(1), false); }
CASE(shuffle_result_ignored) { sum_warps<<<1, 48>>>(Array<int>(1), true); }

__global__ void mismatched_barriers() {
  if (threadIdx.x < 32) {
    asm volatile("bar.sync 1, 64;");  // named_barrier_deadlock: barrier
  } else {
    asm volatile("bar.sync 2, 64;");
  }
}
CASE(named_barrier_deadlock) { mismatched_barriers<<<1, 64>>>(); }

struct Counted {
  int& count;
  __device__ ~Counted() { ++count; }
};
#define LEAVE_IF(condition) \
  do {                      \
    if (condition) return;  \
  } while (false)

/// The compiler makes a different jump of each of these returns.
template <int kForm>
__global__ void leave(int* out, int n) {
  int i = TID;
  if constexpr (kForm == 0) {
    LEAVE_IF(i >= n);
  } else if constexpr (kForm == 1) {
    if (i >= n) {
      int neutral[2] = {0, i};
      out[i] = neutral[n % 2];
      return;
    }
  } else if constexpr (kForm == 2) {
    if (i >= n) {
      Counted counted{out[i]};
      return;
    }
  } else if constexpr (kForm == 3) {
    for (int round = 0;; ++round) {
      Counted counted{out[i]};
      if (round == i / n) return;
      __syncthreads();
    }
  } else if constexpr (kForm == 4) {
    switch (i / n) {
      case 0: break;
      default: return;
    }
  } else {
    return [&] {
      if (i >= n) return;
      __syncthreads();
    }();
  }
  __syncthreads();
}
CASE(return_in_macro) { leave<0><<<1, 64>>>(Array<int>(64), 40); }
CASE(return_past_locals) { leave<1><<<1, 64>>>(Array<int>(64), 40); }
CASE(return_past_destructor) { leave<2><<<1, 64>>>(Array<int>(64), 40); }
CASE(return_from_endless_loop) { leave<3><<<1, 64>>>(Array<int>(64), 40); }
CASE(return_from_switch) { leave<4><<<1, 64>>>(Array<int>(64), 40); }
CASE(return_from_lambda) { leave<5><<<1, 64>>>(Array<int>(64), 40); }

__global__ void barrier_after_macro(int* out, int n) {
  LEAVE_IF(n == 0);
  out[TID] = 0;
  if (TID < n) __syncthreads();  // return_not_taken: barrier
}
CASE(return_not_taken) { barrier_after_macro<<<1, 64>>>(Array<int>(64), 40); }

__global__ void barrier_in_else(int* out, int n) {
  if (TID >= n) {
    out[TID] = 0;
  } else {
    __syncthreads();  // barrier_in_last_arm: barrier
  }
}
CASE(barrier_in_last_arm) { barrier_in_else<<<1, 64>>>(Array<int>(64), 40); }
