// The kinds of group.
#pragma once

#include <type_traits>

#include "barriers.h"

namespace cooperative_groups {
namespace details {

/// Makes groups, whose constructors are not for programs, and sees into them.
struct Access;

/// Moves a value of any plain type between lanes, a word at a time.
template <class T, class ShuffleWord>
__HEDDLE_GROUP_FUNCTION__ T shuffle_words(T value, ShuffleWord shuffle_word) {
  unsigned words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
#pragma unroll
  for (unsigned& word : words) word = shuffle_word(word);
  __builtin_memcpy(static_cast<void*>(&value), words, sizeof(T));
  return value;
}

/// A value of each warp, for tiles of several warps to exchange.
template <class T>
__HEDDLE_GROUP_FUNCTION__ T* warp_slots() {
  __shared__ __align__(alignof(T)) char bytes[32 * sizeof(T)];
  return reinterpret_cast<T*>(bytes);
}

/// The lanes of the aligned `size` neighbors that include this one.
__HEDDLE_GROUP_FUNCTION__ unsigned tile_mask(unsigned size) {
  return size >= 32 ? ~0u : ((1u << size) - 1) << (lane() & ~(size - 1));
}

}  // namespace details

/// Any group. Where the optimizer sees which kind it is, the choices below cost nothing.
class thread_group {
 public:
  __HEDDLE_GROUP_FUNCTION__ unsigned long long size() const { return size_; }
  __HEDDLE_GROUP_FUNCTION__ unsigned long long num_threads() const { return size_; }
  __HEDDLE_GROUP_FUNCTION__ unsigned long long thread_rank() const { return rank_; }
  __HEDDLE_GROUP_FUNCTION__ void sync() const;

 protected:
  friend struct details::Access;
  enum class Kind { kLanes, kWarps, kBlock, kGrid };

  __HEDDLE_GROUP_FUNCTION__ thread_group(Kind kind, unsigned long long size,
                                         unsigned long long rank, unsigned mask = 0)
      : kind_(kind), mask_(mask), size_(size), rank_(rank) {}

  Kind kind_;
  unsigned mask_;  ///< For Kind::kLanes.
  unsigned long long size_;
  unsigned long long rank_;
};

class thread_block : public thread_group {
 public:
  struct arrival_token {};

  static __HEDDLE_GROUP_FUNCTION__ void sync() { __syncthreads(); }
  static __HEDDLE_GROUP_FUNCTION__ arrival_token barrier_arrive() { return {}; }
  static __HEDDLE_GROUP_FUNCTION__ void barrier_wait(arrival_token&&) { sync(); }

  static __HEDDLE_GROUP_FUNCTION__ unsigned size() { return details::block_threads(); }
  static __HEDDLE_GROUP_FUNCTION__ unsigned num_threads() { return size(); }
  static __HEDDLE_GROUP_FUNCTION__ unsigned thread_rank() { return details::rank_in_block(); }
  static __HEDDLE_GROUP_FUNCTION__ dim3 group_index() { return blockIdx; }
  static __HEDDLE_GROUP_FUNCTION__ dim3 thread_index() { return threadIdx; }
  static __HEDDLE_GROUP_FUNCTION__ dim3 group_dim() { return blockDim; }
  static __HEDDLE_GROUP_FUNCTION__ dim3 dim_threads() { return blockDim; }

 private:
  friend struct details::Access;
  __HEDDLE_GROUP_FUNCTION__ thread_block() : thread_group(Kind::kBlock, size(), thread_rank()) {}
};

class grid_group : public thread_group {
 public:
  struct arrival_token {
    details::GridBarrier::State round;
  };

  /// No documented register tells a kernel whether its launch was cooperative.
  static __HEDDLE_GROUP_FUNCTION__ bool is_valid() { return true; }

  static __HEDDLE_GROUP_FUNCTION__ void sync() { barrier_wait(barrier_arrive()); }
  static __HEDDLE_GROUP_FUNCTION__ arrival_token barrier_arrive() {
    __syncthreads();
    if (details::rank_in_block() != 0) return {};
    return {details::GridBarrier::of_this_launch().arrive()};
  }
  static __HEDDLE_GROUP_FUNCTION__ void barrier_wait(arrival_token&& token) {
    if (details::rank_in_block() == 0) details::GridBarrier::of_this_launch().wait(token.round);
    __syncthreads();
  }

  static __HEDDLE_GROUP_FUNCTION__ unsigned long long size() {
    return num_blocks() * details::block_threads();
  }
  static __HEDDLE_GROUP_FUNCTION__ unsigned long long num_threads() { return size(); }
  static __HEDDLE_GROUP_FUNCTION__ unsigned long long thread_rank() {
    return block_rank() * details::block_threads() + details::rank_in_block();
  }
  static __HEDDLE_GROUP_FUNCTION__ unsigned long long num_blocks() {
    return details::grid_blocks();
  }
  static __HEDDLE_GROUP_FUNCTION__ unsigned long long block_rank() {
    return details::block_in_grid();
  }
  static __HEDDLE_GROUP_FUNCTION__ dim3 group_dim() { return gridDim; }
  static __HEDDLE_GROUP_FUNCTION__ dim3 dim_blocks() { return gridDim; }
  static __HEDDLE_GROUP_FUNCTION__ dim3 block_index() { return blockIdx; }
  static __HEDDLE_GROUP_FUNCTION__ dim3 dim_threads() {
    return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
  }
  static __HEDDLE_GROUP_FUNCTION__ dim3 thread_index() {
    return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
            blockIdx.z * blockDim.z + threadIdx.z};
  }

 private:
  friend struct details::Access;
  __HEDDLE_GROUP_FUNCTION__ grid_group() : thread_group(Kind::kGrid, size(), thread_rank()) {}
};

__HEDDLE_GROUP_FUNCTION__ void thread_group::sync() const {
  switch (kind_) {
    case Kind::kLanes: return __syncwarp(mask_);
    case Kind::kWarps: return details::sync_warps(size_);
    case Kind::kBlock: return thread_block::sync();
    case Kind::kGrid: return grid_group::sync();
  }
}

namespace details {

/// A group's place among those that its parent was split into.
struct Siblings {
  unsigned rank;
  unsigned count;
};

class Subgroup : public thread_group {
 public:
  __HEDDLE_GROUP_FUNCTION__ unsigned meta_group_rank() const { return siblings_.rank; }
  __HEDDLE_GROUP_FUNCTION__ unsigned meta_group_size() const { return siblings_.count; }

 protected:
  friend struct Access;
  __HEDDLE_GROUP_FUNCTION__ Subgroup(Kind kind, unsigned size, unsigned rank, unsigned mask,
                                     Siblings siblings)
      : thread_group(kind, size, rank, mask), siblings_(siblings) {}

  Siblings siblings_;
};

/// What all groups within one warp share. `Group` turns a set of lanes into a set of ranks.
template <class Group>
class LaneGroup : public Subgroup {
 public:
  __HEDDLE_GROUP_FUNCTION__ void sync() const { __syncwarp(mask_); }
  __HEDDLE_GROUP_FUNCTION__ int any(int predicate) const { return __any_sync(mask_, predicate); }
  __HEDDLE_GROUP_FUNCTION__ int all(int predicate) const { return __all_sync(mask_, predicate); }
  __HEDDLE_GROUP_FUNCTION__ unsigned ballot(int predicate) const {
    return ranks_of(__ballot_sync(mask_, predicate));
  }

  template <class T>
  __HEDDLE_GROUP_FUNCTION__ unsigned match_any(T value) const {
    return ranks_of(__match_any_sync(mask_, value));
  }
  template <class T>
  __HEDDLE_GROUP_FUNCTION__ unsigned match_all(T value, int& all_equal) const {
    return ranks_of(__match_all_sync(mask_, value, &all_equal));
  }

 protected:
  __HEDDLE_GROUP_FUNCTION__ LaneGroup(unsigned size, unsigned rank, unsigned mask,
                                      Siblings siblings)
      : Subgroup(Kind::kLanes, size, rank, mask, siblings) {}

 private:
  __HEDDLE_GROUP_FUNCTION__ unsigned ranks_of(unsigned lanes) const {
    return static_cast<const Group*>(this)->lanes_to_ranks(lanes & mask_);
  }
};

template <unsigned Size>
class WarpTile : public LaneGroup<WarpTile<Size>> {
 public:
  static __HEDDLE_GROUP_FUNCTION__ unsigned thread_rank() { return rank_in_block() % Size; }

#define __HEDDLE_TILE_SHUFFLE(name, Lane)                                                         \
  template <class T>                                                                              \
  __HEDDLE_GROUP_FUNCTION__ T name(T value, Lane lane) const {                                    \
    unsigned mask = tile_mask(Size);                                                              \
    return shuffle_words(value,                                                                   \
                         [=](unsigned word) { return __##name##_sync(mask, word, lane, Size); }); \
  }
  __HEDDLE_TILE_SHUFFLE(shfl, int)
  __HEDDLE_TILE_SHUFFLE(shfl_up, unsigned)
  __HEDDLE_TILE_SHUFFLE(shfl_down, unsigned)
  __HEDDLE_TILE_SHUFFLE(shfl_xor, unsigned)
#undef __HEDDLE_TILE_SHUFFLE

 protected:
  __HEDDLE_GROUP_FUNCTION__ explicit WarpTile(Siblings siblings)
      : LaneGroup<WarpTile>(Size, thread_rank(), tile_mask(Size), siblings) {}

 private:
  friend class LaneGroup<WarpTile>;
  __HEDDLE_GROUP_FUNCTION__ unsigned lanes_to_ranks(unsigned lanes) const {
    return lanes >> (lane() & ~(Size - 1));
  }
};

template <unsigned Size>
class MultiWarpTile : public Subgroup {
 public:
  static __HEDDLE_GROUP_FUNCTION__ unsigned thread_rank() { return rank_in_block() % Size; }
  static __HEDDLE_GROUP_FUNCTION__ void sync() { sync_warps(Size); }

  /// All threads must name the same source.
  template <class T>
  __HEDDLE_GROUP_FUNCTION__ T shfl(T value, unsigned source) const {
    T* slot = warp_slots<T>() + first_warp();
    if (thread_rank() == source % Size) *slot = value;
    sync();
    value = *slot;
    sync();
    return value;
  }

  __HEDDLE_GROUP_FUNCTION__ int any(int predicate) const {
    return fold_warps(__any_sync(~0u, predicate), Size / 32, [](int a, int b) { return a | b; });
  }
  __HEDDLE_GROUP_FUNCTION__ int all(int predicate) const { return !any(!predicate); }

  /// Not part of CUDA's interface. Combines the values that the last lanes of the tile's first
  /// `count` warps hold; with a count of 0 the result means nothing.
  template <class T, class Operation>
  static __HEDDLE_GROUP_FUNCTION__ T fold_warps(T value, unsigned count, Operation operation) {
    T* slots = warp_slots<T>() + first_warp();
    if (lane() == 31) slots[thread_rank() / 32] = value;
    sync();
    T result = slots[0];
    for (unsigned warp = 1; warp < count; ++warp) result = operation(result, slots[warp]);
    sync();
    return result;
  }

 protected:
  __HEDDLE_GROUP_FUNCTION__ explicit MultiWarpTile(Siblings siblings)
      : Subgroup(Kind::kWarps, Size, thread_rank(), 0, siblings) {}

 private:
  static __HEDDLE_GROUP_FUNCTION__ unsigned first_warp() {
    return rank_in_block() / Size * (Size / 32);
  }
};

template <unsigned Size>
using TileBase = typename std::conditional<(Size > 32), MultiWarpTile<Size>, WarpTile<Size>>::type;

}  // namespace details

/// Any set of a warp's lanes, ranked in their order.
class coalesced_group : public details::LaneGroup<coalesced_group> {
 public:
  __HEDDLE_GROUP_FUNCTION__ unsigned size() const { return size_; }
  __HEDDLE_GROUP_FUNCTION__ unsigned num_threads() const { return size_; }
  __HEDDLE_GROUP_FUNCTION__ unsigned thread_rank() const { return rank_; }

  /// A thread keeps its own value if the group has no such rank.
  template <class T>
  __HEDDLE_GROUP_FUNCTION__ T shfl(T value, unsigned source) const {
    unsigned mask = mask_;
    unsigned lane = source == 0       ? __ffs(mask) - 1
                    : source < size() ? __fns(mask, 0, source + 1)
                                      : details::lane();
    return details::shuffle_words(value,
                                  [=](unsigned word) { return __shfl_sync(mask, word, lane); });
  }
  template <class T>
  __HEDDLE_GROUP_FUNCTION__ T shfl_up(T value, unsigned distance) const {
    return shfl(value, thread_rank() - distance);
  }
  template <class T>
  __HEDDLE_GROUP_FUNCTION__ T shfl_down(T value, unsigned distance) const {
    return shfl(value, thread_rank() + distance);
  }

 private:
  friend struct details::Access;
  friend class details::LaneGroup<coalesced_group>;

  __HEDDLE_GROUP_FUNCTION__ coalesced_group(unsigned mask, details::Siblings siblings)
      : LaneGroup(__popc(mask), __popc(mask & __nvvm_read_ptx_sreg_lanemask_lt()), mask, siblings) {
  }

  __HEDDLE_GROUP_FUNCTION__ unsigned lanes_to_ranks(unsigned lanes) const {
    unsigned ranks = 0;
    for (; lanes != 0; lanes &= lanes - 1) ranks |= 1u << __popc(mask_ & ((lanes & -lanes) - 1));
    return ranks;
  }
};

template <unsigned Size, class Parent = void>
class thread_block_tile;

template <unsigned Size>
class thread_block_tile<Size, void> : public details::TileBase<Size> {
  static_assert(Size >= 1 && Size <= 1024 && (Size & (Size - 1)) == 0,
                "a tile's size is a power of two, up to 1024");

 public:
  static __host__ __device__ constexpr unsigned size() { return Size; }
  static __host__ __device__ constexpr unsigned num_threads() { return Size; }

 protected:
  friend struct details::Access;
  __HEDDLE_GROUP_FUNCTION__ explicit thread_block_tile(details::Siblings siblings)
      : details::TileBase<Size>(siblings) {}
};

template <unsigned Size, class Parent>
class thread_block_tile : public thread_block_tile<Size, void> {
  friend struct details::Access;
  __HEDDLE_GROUP_FUNCTION__ explicit thread_block_tile(details::Siblings siblings)
      : thread_block_tile<Size, void>(siblings) {}
};

}  // namespace cooperative_groups
