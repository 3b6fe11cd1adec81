#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

namespace heddle::engine {

constexpr uint64_t round_up(uint64_t value, uint64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

/// Hands out parts of a range of addresses by best fit. It keeps its records elsewhere, so that a
/// kernel which overruns its memory cannot damage them.
class RangeAllocator {
 public:
  RangeAllocator(uint64_t begin, uint64_t size);

  /// `size` must not be zero.
  std::optional<uint64_t> allocate(uint64_t size, uint64_t alignment);

  /// Gives the size that was allocated at `begin`, if any was.
  std::optional<uint64_t> release(uint64_t begin);

 private:
  void add_hole(uint64_t begin, uint64_t size);
  void remove_hole(uint64_t begin, uint64_t size);

  uint64_t capacity_;
  std::map<uint64_t, uint64_t> sizes_;                     // By beginning.
  std::map<uint64_t, uint64_t> holes_;                     // Likewise.
  std::set<std::pair<uint64_t, uint64_t>> holes_by_size_;  // Size and beginning.
};

}  // namespace heddle::engine
