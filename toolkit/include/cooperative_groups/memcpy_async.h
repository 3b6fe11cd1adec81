// Copies that a group makes together. Each thread finishes its part at once, so waiting for a copy
// is waiting for the group. libcu++ has the forms that take a barrier or a pipeline.
#pragma once

#include "../cooperative_groups.h"

namespace cooperative_groups {
namespace details {

template <class Unit, class Group>
__HEDDLE_GROUP_FUNCTION__ void copy_units(const Group& group, void* to, const void* from,
                                          size_t bytes) {
  typedef Unit __attribute__((may_alias)) AnyUnit;
  for (size_t i = group.thread_rank(); i < bytes / sizeof(Unit); i += group.size()) {
    static_cast<AnyUnit*>(to)[i] = static_cast<const AnyUnit*>(from)[i];
  }
}

}  // namespace details

/// `bytes` may be a cuda::aligned_size_t.
template <class Group, class T, class Size>
__HEDDLE_GROUP_FUNCTION__ void memcpy_async(const Group& group, T* to, const T* from,
                                            const Size& bytes) {
  size_t count = static_cast<size_t>(bytes);
  if ((reinterpret_cast<size_t>(to) | reinterpret_cast<size_t>(from) | count) % 4 == 0) {
    details::copy_units<unsigned>(group, to, from, count);
  } else {
    details::copy_units<unsigned char>(group, to, from, count);
  }
}

/// Copies as many elements as both sides have.
template <class Group, class T, class ToCount, class FromCount>
__HEDDLE_GROUP_FUNCTION__ void memcpy_async(const Group& group, T* to, const ToCount& to_count,
                                            const T* from, const FromCount& from_count) {
  size_t count = min(static_cast<size_t>(to_count), static_cast<size_t>(from_count));
  cooperative_groups::memcpy_async(group, to, from, count * sizeof(T));
}

template <class Group>
__HEDDLE_GROUP_FUNCTION__ void wait(const Group& group) {
  group.sync();
}

template <unsigned Stages, class Group>
__HEDDLE_GROUP_FUNCTION__ void wait_prior(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups
