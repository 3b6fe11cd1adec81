// The ways to get a group.
#pragma once

#include "groups.h"

namespace cooperative_groups {
namespace details {

struct Access {
  template <class Group, class... Args>
  static __HEDDLE_GROUP_FUNCTION__ Group make(Args... arguments) {
    return Group(arguments...);
  }

  static __HEDDLE_GROUP_FUNCTION__ bool is_within_warp(const thread_group& group) {
    return group.kind_ == thread_group::Kind::kLanes;
  }
  static __HEDDLE_GROUP_FUNCTION__ unsigned mask(const thread_group& group) { return group.mask_; }
};

template <class Parent>
__HEDDLE_GROUP_FUNCTION__ Siblings tile_siblings(const Parent& parent, unsigned size) {
  return {static_cast<unsigned>(parent.thread_rank() / size),
          static_cast<unsigned>((parent.size() + size - 1) / size)};
}

/// Shared memory starts with any content, and an earlier tile may still be leaving its barrier.
template <class Parent>
__HEDDLE_GROUP_FUNCTION__ void set_up_barriers(const Parent& parent, unsigned tile_threads) {
  if (tile_threads <= 32) return;
  bool is_whole_parent =
      !std::is_same<Parent, thread_block>::value && parent.size() == tile_threads;
  if (is_whole_parent) return;
  parent.sync();
  if (rank_in_block() % tile_threads == 0) tile_arrivals(tile_threads) = 0;
  parent.sync();
}

}  // namespace details

/// Heddle keeps the scratch space of large tiles itself, so this needs no room.
template <unsigned MaxBlockSize = 1024>
struct block_tile_memory {};

__HEDDLE_GROUP_FUNCTION__ grid_group this_grid() { return details::Access::make<grid_group>(); }
__HEDDLE_GROUP_FUNCTION__ thread_block this_thread_block() {
  return details::Access::make<thread_block>();
}
template <unsigned MaxBlockSize>
__HEDDLE_GROUP_FUNCTION__ thread_block this_thread_block(block_tile_memory<MaxBlockSize>&) {
  return this_thread_block();
}
__HEDDLE_GROUP_FUNCTION__ thread_block_tile<1> this_thread() {
  return details::Access::make<thread_block_tile<1>>(details::Siblings{0, 1});
}
__HEDDLE_GROUP_FUNCTION__ coalesced_group coalesced_threads() {
  return details::Access::make<coalesced_group>(__activemask(), details::Siblings{0, 1});
}

class cluster_group;
__device__ cluster_group this_cluster()
    __attribute__((unavailable("Heddle does not support thread block clusters")));

template <unsigned Size, class Parent>
__HEDDLE_GROUP_FUNCTION__ thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  static_assert(
      !std::is_same<Parent, coalesced_group>::value && !std::is_same<Parent, grid_group>::value,
      "only a block or a tile has tiles of a fixed size");
  details::set_up_barriers(parent, Size);
  return details::Access::make<thread_block_tile<Size, Parent>>(
      details::tile_siblings(parent, Size));
}

/// `size` is a power of two, up to 32.
__HEDDLE_GROUP_FUNCTION__ coalesced_group tiled_partition(const thread_group& parent,
                                                          unsigned size) {
  if (size == 0 || size > 32 || (size & (size - 1)) != 0) __trap();
  details::Siblings siblings = details::tile_siblings(parent, size);
  unsigned mask = details::tile_mask(size);
  if (details::Access::is_within_warp(parent)) {
    mask = __match_any_sync(details::Access::mask(parent), siblings.rank);
  } else {
    unsigned threads_from_warp = details::block_threads() - (details::rank_in_block() & ~31u);
    if (threads_from_warp < 32) mask &= (1u << threads_from_warp) - 1;
  }
  return details::Access::make<coalesced_group>(mask, siblings);
}

template <class Group, class Label>
__HEDDLE_GROUP_FUNCTION__ coalesced_group labeled_partition(const details::LaneGroup<Group>& parent,
                                                            Label label) {
  unsigned parent_mask = details::Access::mask(parent);
  unsigned mask = __match_any_sync(parent_mask, (unsigned long long)label);
  unsigned leader = __ffs(mask) - 1;
  unsigned leaders = __ballot_sync(parent_mask, details::lane() == leader);
  details::Siblings siblings = {static_cast<unsigned>(__popc(leaders & ((1u << leader) - 1))),
                                static_cast<unsigned>(__popc(leaders))};
  return details::Access::make<coalesced_group>(mask, siblings);
}

template <class Group>
__HEDDLE_GROUP_FUNCTION__ coalesced_group binary_partition(const details::LaneGroup<Group>& parent,
                                                           bool predicate) {
  unsigned parent_mask = details::Access::mask(parent);
  unsigned chosen = __ballot_sync(parent_mask, predicate);
  bool is_split = chosen != 0 && chosen != parent_mask;
  details::Siblings siblings = {is_split && predicate ? 1u : 0u, is_split ? 2u : 1u};
  return details::Access::make<coalesced_group>(predicate ? chosen : parent_mask & ~chosen,
                                                siblings);
}

template <class Group>
__HEDDLE_GROUP_FUNCTION__ void sync(const Group& group) {
  group.sync();
}
template <class Group>
__HEDDLE_GROUP_FUNCTION__ auto thread_rank(const Group& group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}
template <class Group>
__HEDDLE_GROUP_FUNCTION__ auto group_size(const Group& group) -> decltype(group.size()) {
  return group.size();
}

template <class Group, class Function, class... Args>
__HEDDLE_GROUP_FUNCTION__ void invoke_one(const Group& group, Function&& function,
                                          Args&&... arguments) {
  if (group.thread_rank() == 0) function(static_cast<Args&&>(arguments)...);
}

template <class Group, class Function, class... Args>
__HEDDLE_GROUP_FUNCTION__ auto invoke_one_broadcast(const Group& group, Function&& function,
                                                    Args&&... arguments) ->
    typename std::decay<decltype(function(static_cast<Args&&>(arguments)...))>::type {
  typename std::decay<decltype(function(static_cast<Args&&>(arguments)...))>::type result{};
  if (group.thread_rank() == 0) result = function(static_cast<Args&&>(arguments)...);
  return group.shfl(result, 0);
}

}  // namespace cooperative_groups
