#include "engine/range_allocator.h"

namespace heddle::engine {

RangeAllocator::RangeAllocator(uint64_t begin, uint64_t size) : capacity_(size) {
  add_hole(begin, size);
}

std::optional<uint64_t> RangeAllocator::allocate(uint64_t size, uint64_t alignment) {
  if (size > capacity_) return std::nullopt;
  // The smallest hole that is large enough may be misaligned; the second candidate always fits.
  for (uint64_t wanted : {size, size + alignment - 1}) {
    auto hole = holes_by_size_.lower_bound({wanted, 0});
    if (hole == holes_by_size_.end()) break;
    auto [hole_size, hole_begin] = *hole;
    uint64_t hole_end = hole_begin + hole_size;
    uint64_t begin = round_up(hole_begin, alignment);
    if (begin + size > hole_end) continue;

    remove_hole(hole_begin, hole_size);
    add_hole(hole_begin, begin - hole_begin);
    add_hole(begin + size, hole_end - (begin + size));
    sizes_[begin] = size;
    return begin;
  }
  return std::nullopt;
}

std::optional<uint64_t> RangeAllocator::release(uint64_t begin) {
  auto record = sizes_.extract(begin);
  if (record.empty()) return std::nullopt;
  uint64_t end = begin + record.mapped();

  if (auto after = holes_.find(end); after != holes_.end()) {
    end += after->second;
    remove_hole(after->first, after->second);
  }
  if (auto after = holes_.lower_bound(begin); after != holes_.begin()) {
    auto [before, size] = *std::prev(after);
    if (before + size == begin) {
      begin = before;
      remove_hole(before, size);
    }
  }
  add_hole(begin, end - begin);
  return record.mapped();
}

void RangeAllocator::add_hole(uint64_t begin, uint64_t size) {
  if (size == 0) return;
  holes_[begin] = size;
  holes_by_size_.emplace(size, begin);
}

void RangeAllocator::remove_hole(uint64_t begin, uint64_t size) {
  holes_.erase(begin);
  holes_by_size_.erase({size, begin});
}

}  // namespace heddle::engine
