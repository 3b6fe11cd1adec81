#include "engine/device_heap.h"

#include <algorithm>
#include <mutex>

#include "engine/device.h"
#include "engine/immortal.h"
#include "engine/memory.h"
#include "engine/range_allocator.h"

namespace heddle::engine {
namespace {

constexpr uint64_t kAlignment = 16;

struct DeviceHeap {
  std::mutex mutex;
  std::byte* memory = nullptr;
  std::optional<RangeAllocator> ranges;
};

}  // namespace

uint64_t device_malloc(uint64_t size) {
  auto& heap = immortal<DeviceHeap>();
  std::scoped_lock lock(heap.mutex);
  size_t capacity = limit(Limit::HeapBytes);
  if (size > capacity) return 0;
  if (!heap.ranges) {
    heap.memory = allocate(capacity, 0);
    if (heap.memory == nullptr) return 0;
    heap.ranges.emplace(reinterpret_cast<uint64_t>(heap.memory), capacity);
  }
  size = round_up(std::max<uint64_t>(size, 1), kAlignment);
  return heap.ranges->allocate(size, kAlignment).value_or(0);
}

bool device_free(uint64_t address) {
  if (address == 0) return true;
  auto& heap = immortal<DeviceHeap>();
  std::scoped_lock lock(heap.mutex);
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
}

}  // namespace heddle::engine
