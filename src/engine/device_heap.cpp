#include "engine/device_heap.h"

#include <algorithm>
#include <deque>
#include <map>
#include <mutex>

#include "engine/device.h"
#include "engine/immortal.h"
#include "engine/memory.h"
#include "engine/range_allocator.h"
#include "events/observer.h"

namespace heddle::engine {
namespace {

constexpr uint64_t kAlignment = 16;

/// For a checker: a gap follows each piece, and freed pieces are reused only when all else is.
class IsolatedPieces {
 public:
  static constexpr uint64_t kSpread = 3;

  uint64_t allocate(RangeAllocator& ranges, uint64_t size, uint64_t capacity) {
    if (size > capacity - used_) return 0;
    std::optional<uint64_t> begin;
    for (; !(begin = ranges.allocate(size + kAlignment, kAlignment)); freed_.pop_front()) {
      if (freed_.empty()) return 0;
      ranges.release(freed_.front());
    }
    used_ += sizes_[*begin] = size;
    return *begin;
  }

  bool release(uint64_t begin) {
    auto piece = sizes_.extract(begin);
    if (piece.empty()) return false;
    used_ -= piece.mapped();
    freed_.push_back(begin);
    return true;
  }

 private:
  std::map<uint64_t, uint64_t> sizes_;
  std::deque<uint64_t> freed_;
  uint64_t used_ = 0;
};

struct DeviceHeap {
  std::mutex mutex;
  std::byte* memory = nullptr;
  std::optional<RangeAllocator> ranges;
  std::optional<IsolatedPieces> isolated;
};

}  // namespace

uint64_t device_malloc(uint64_t size) {
  auto& heap = immortal<DeviceHeap>();
  std::scoped_lock lock(heap.mutex);
  size_t capacity = limit(Limit::HeapBytes);
  if (size > capacity) return 0;
  if (!heap.ranges) {
    if (events::needs().isolated_allocations) heap.isolated.emplace();
    size_t bytes = capacity * (heap.isolated ? IsolatedPieces::kSpread : 1);
    heap.memory = allocate(bytes, 0);
    if (heap.memory == nullptr) return 0;
    heap.ranges.emplace(reinterpret_cast<uint64_t>(heap.memory), bytes);
    if (heap.isolated) events::observer()->on_device_heap({heap.memory, bytes});
  }
  size = round_up(std::max<uint64_t>(size, 1), kAlignment);
  if (heap.isolated) return heap.isolated->allocate(*heap.ranges, size, capacity);
  return heap.ranges->allocate(size, kAlignment).value_or(0);
}

bool device_free(uint64_t address) {
  if (address == 0) return true;
  auto& heap = immortal<DeviceHeap>();
  std::scoped_lock lock(heap.mutex);
  if (heap.isolated) return heap.isolated->release(address);
  return heap.ranges && heap.ranges->release(address);
}

bool is_device_heap_in_use() {
  auto& heap = immortal<DeviceHeap>();
  std::scoped_lock lock(heap.mutex);
  return heap.ranges.has_value();
}

void reset_device_heap() {
  auto& heap = immortal<DeviceHeap>();
  std::scoped_lock lock(heap.mutex);
  if (heap.ranges) deallocate(heap.memory);
  heap.ranges.reset();
  heap.isolated.reset();
}

}  // namespace heddle::engine
