// Reductions and scans over tiles and coalesced groups.
#pragma once

#include "partitions.h"

namespace cooperative_groups {

// `member` is what does the same to a cuda::atomic.
#define __HEDDLE_GROUP_OPERATION(name, expression, member)                        \
  template <class T>                                                              \
  struct name {                                                                   \
    __HEDDLE_GROUP_FUNCTION__ T operator()(T a, T b) const { return expression; } \
  };                                                                              \
  namespace details {                                                             \
  template <class Atomic, class T, class U>                                       \
  __HEDDLE_GROUP_FUNCTION__ T fetch_update(Atomic& atomic, T value, name<U>) {    \
    return atomic.member(value);                                                  \
  }                                                                               \
  }
__HEDDLE_GROUP_OPERATION(plus, a + b, fetch_add)
__HEDDLE_GROUP_OPERATION(less, b < a ? b : a, fetch_min)
__HEDDLE_GROUP_OPERATION(greater, a < b ? b : a, fetch_max)
__HEDDLE_GROUP_OPERATION(bit_and, a& b, fetch_and)
__HEDDLE_GROUP_OPERATION(bit_or, a | b, fetch_or)
__HEDDLE_GROUP_OPERATION(bit_xor, a ^ b, fetch_xor)
#undef __HEDDLE_GROUP_OPERATION

namespace details {

template <class Atomic, class T, class Operation>
__HEDDLE_GROUP_FUNCTION__ T fetch_update(Atomic& atomic, T value, Operation operation) {
  T old = atomic.load();
  while (!atomic.compare_exchange_weak(old, operation(old, value))) {
  }
  return old;
}

__HEDDLE_GROUP_FUNCTION__ thread_block_tile<32> this_warp() {
  return Access::make<thread_block_tile<32>>(Siblings{0, 1});
}

template <class Group, class T, class Operation>
__HEDDLE_GROUP_FUNCTION__ T scan_lanes(const Group& group, T value, Operation operation) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    T earlier = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance) value = operation(earlier, value);
  }
  return value;
}

/// A thread's results of both scans. The first thread's exclusive one is T().
template <class T>
struct Scan {
  T inclusive;
  T exclusive;
};

template <class Group, class T, class Operation>
__HEDDLE_GROUP_FUNCTION__ Scan<T> scan(const Group& group, T value, Operation operation,
                                       std::true_type /*within_warp*/) {
  T inclusive = scan_lanes(group, value, operation);
  T exclusive = group.shfl_up(inclusive, 1);
  return {inclusive, group.thread_rank() == 0 ? T() : exclusive};
}

template <class Group, class T, class Operation>
__HEDDLE_GROUP_FUNCTION__ Scan<T> scan(const Group& group, T value, Operation operation,
                                       std::false_type /*within_warp*/) {
  Scan<T> own = scan(this_warp(), value, operation, std::true_type());
  unsigned earlier_warps = group.thread_rank() / 32;
  T earlier = group.fold_warps(own.inclusive, earlier_warps, operation);
  if (earlier_warps == 0) return own;
  return {operation(earlier, own.inclusive),
          lane() == 0 ? earlier : operation(earlier, own.exclusive)};
}

template <class Group>
__device__ std::true_type is_within_warp(const LaneGroup<Group>*);
template <unsigned Size>
__device__ std::false_type is_within_warp(const MultiWarpTile<Size>*);

template <class Group, class T, class Operation>
__HEDDLE_GROUP_FUNCTION__ Scan<T> scan(const Group& group, T value, Operation operation) {
  return scan(group, value, operation, decltype(is_within_warp(&group))());
}

/// Combines the group's total into `atomic`, and returns what that held before.
template <class Group, class Atomic, class T, class Operation>
__HEDDLE_GROUP_FUNCTION__ T update_with_total(const Group& group, Atomic& atomic, T inclusive,
                                              Operation operation) {
  unsigned last = group.size() - 1;
  if (group.thread_rank() == last) inclusive = fetch_update(atomic, inclusive, operation);
  return group.shfl(inclusive, last);
}

}  // namespace details

template <unsigned Size, class T, class Operation>
__HEDDLE_GROUP_FUNCTION__ T reduce(const details::WarpTile<Size>& tile, T value,
                                   Operation operation) {
#pragma unroll
  for (unsigned distance = Size / 2; distance > 0; distance /= 2) {
    value = operation(value, tile.shfl_xor(value, distance));
  }
  return value;
}

template <unsigned Size, class T, class Operation>
__HEDDLE_GROUP_FUNCTION__ T reduce(const details::MultiWarpTile<Size>& tile, T value,
                                   Operation operation) {
  return tile.fold_warps(cooperative_groups::reduce(details::this_warp(), value, operation),
                         Size / 32, operation);
}

template <class T, class Operation>
__HEDDLE_GROUP_FUNCTION__ T reduce(const coalesced_group& group, T value, Operation operation) {
  return group.shfl(details::scan_lanes(group, value, operation), group.size() - 1);
}

template <class Group, class Atomic, class T, class Operation>
__HEDDLE_GROUP_FUNCTION__ void reduce_update_async(const Group& group, Atomic&& atomic, T value,
                                                   Operation operation) {
  T total = cooperative_groups::reduce(group, value, operation);
  if (group.thread_rank() == 0) details::fetch_update(atomic, total, operation);
}

template <class Group, class Atomic, class T, class Operation>
__HEDDLE_GROUP_FUNCTION__ auto reduce_store_async(const Group& group, Atomic&& atomic, T value,
                                                  Operation operation)
    -> decltype(atomic.store(value)) {
  T total = cooperative_groups::reduce(group, value, operation);
  if (group.thread_rank() == 0) atomic.store(total);
}

template <class Group, class Result, class T, class Operation>
__HEDDLE_GROUP_FUNCTION__ void reduce_store_async(const Group& group, Result* result, T value,
                                                  Operation operation) {
  T total = cooperative_groups::reduce(group, value, operation);
  if (group.thread_rank() == 0) *result = total;
}

template <class Group, class T, class Operation = plus<T>>
__HEDDLE_GROUP_FUNCTION__ T inclusive_scan(const Group& group, T value, Operation operation = {}) {
  return details::scan(group, value, operation).inclusive;
}

template <class Group, class T, class Operation = plus<T>>
__HEDDLE_GROUP_FUNCTION__ T exclusive_scan(const Group& group, T value, Operation operation = {}) {
  return details::scan(group, value, operation).exclusive;
}

template <class Group, class Atomic, class T, class Operation = plus<T>>
__HEDDLE_GROUP_FUNCTION__ T inclusive_scan_update(const Group& group, Atomic&& atomic, T value,
                                                  Operation operation = {}) {
  T inclusive = details::scan(group, value, operation).inclusive;
  return operation(details::update_with_total(group, atomic, inclusive, operation), inclusive);
}

template <class Group, class Atomic, class T, class Operation = plus<T>>
__HEDDLE_GROUP_FUNCTION__ T exclusive_scan_update(const Group& group, Atomic&& atomic, T value,
                                                  Operation operation = {}) {
  details::Scan<T> own = details::scan(group, value, operation);
  T old = details::update_with_total(group, atomic, own.inclusive, operation);
  return group.thread_rank() == 0 ? old : operation(old, own.exclusive);
}

}  // namespace cooperative_groups
