#include "engine/memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <vector>

#include "engine/arena.h"
#include "engine/immortal.h"
#include "engine/kernel_abi.h"
#include "engine/range_allocator.h"
#include "events/observer.h"

namespace heddle::engine {
namespace {

constexpr uint64_t kLargeBytes = uint64_t{1} << 32;

uint64_t address_of(const void* pointer) { return reinterpret_cast<uint64_t>(pointer); }

uint64_t page_size() { return sysconf(_SC_PAGESIZE); }

/// The end of one array is never the start of another, so a launch can tell which of them is meant.
/// Large ones are skewed, as those of one size would compete for the same cache sets.
uint64_t padded_size(uint64_t size) {
  if (events::needs().isolated_allocations) return round_up(size, page_size()) + page_size();
  constexpr uint64_t kSkew = 4096 + kAllocationAlignment;
  return round_up(size + 1, kAllocationAlignment) + (size >= 65536 ? kSkew : 0);
}

/// The addresses that an allocation takes.
uint64_t span_of(uint64_t size) {
  return padded_size(size) +
         (events::needs().isolated_allocations ? events::isolation_gap(size) : 0);
}

/// The heap is mapped a huge page at a time, as a GPU's is. A page stays mapped while some
/// allocation or its margins touch it.
class HeapPages {
 public:
  HeapPages() : users_(arena().heap.size / kHugePageBytes) {
    // The first page is kept, so that a loop of small allocations makes no system calls.
    users_.front() = 1;
  }

  bool add_user(AddressRange range) {
    auto [first, end] = pages_of(range);
    bool is_mapped = has_mapped_first_ && std::all_of(users_.begin() + first, users_.begin() + end,
                                                      [](uint32_t users) { return users != 0; });
    if (!is_mapped && !commit(range_of(first, end))) return false;
    has_mapped_first_ |= first == 0;
    for (size_t page = first; page < end; ++page) ++users_[page];
    return true;
  }

  void remove_user(AddressRange range) {
    auto [first, end] = pages_of(range);
    for (size_t page = first; page < end; ++page) --users_[page];
    while (first < end && users_[first] != 0) ++first;
    while (first < end && users_[end - 1] != 0) --end;
    if (first < end) decommit(range_of(first, end));
  }

 private:
  static std::pair<size_t, size_t> pages_of(AddressRange range) {
    uint64_t offset = range.begin - arena().heap.begin;
    return {(offset - kReadableMarginBytes) / kHugePageBytes,
            (offset + range.size + kReadableMarginBytes - 1) / kHugePageBytes + 1};
  }

  static AddressRange range_of(size_t first, size_t end) {
    return {arena().heap.begin + first * kHugePageBytes, (end - first) * kHugePageBytes};
  }

  std::vector<uint32_t> users_;
  bool has_mapped_first_ = false;
};

struct Memory {
  void add(const Allocation& allocation) {
    allocations[address_of(allocation.begin)] = allocation;
    count(allocation, 1);
  }

  bool remove(const void* address, bool is_registered) {
    auto found = allocations.find(address_of(address));
    if (found == allocations.end() || found->second.is_registered != is_registered) return false;
    count(found->second, -1);
    allocations.erase(found);
    return true;
  }

  void count(const Allocation& allocation, int change) {
    if (allocation.is_registered) registered_count += change;
    if (allocation.size >= kLargeBytes) large_count += change;
  }

  /// The last allocation that overlaps `range`.
  const Allocation* find(AddressRange range) const {
    auto after = allocations.lower_bound(range.end());
    if (after == allocations.begin()) return nullptr;
    const auto& [begin, allocation] = *std::prev(after);
    return begin + allocation.size > range.begin ? &allocation : nullptr;
  }

  void release(AddressRange range) {
    ranges.release(range.begin);
    pages.remove_user(range);
  }

  /// Keeps the addresses from being reused, and gives the pages back to the system.
  void quarantine(AddressRange range) {
    madvise(reinterpret_cast<void*>(range.begin), range.size, MADV_DONTNEED);
    quarantined.push_back(range);
    quarantined_bytes += range.size;
    while (quarantined_bytes > arena().heap.size / 4) {
      quarantined_bytes -= quarantined.front().size;
      release(quarantined.front());
      quarantined.pop_front();
    }
  }

  std::mutex mutex;
  RangeAllocator ranges{arena().heap.begin + kReadableMarginBytes,
                        arena().heap.size - 2 * kReadableMarginBytes};
  HeapPages pages;
  std::map<uint64_t, Allocation> allocations;
  uint64_t used_bytes = 0;
  std::deque<AddressRange> quarantined;
  uint64_t quarantined_bytes = 0;
  // Every launch reads these, without the lock.
  std::atomic<int> registered_count = 0;
  std::atomic<int> large_count = 0;
};

}  // namespace

std::byte* allocate(size_t size, uint64_t tag, size_t alignment) {
  auto& memory = immortal<Memory>();
  std::scoped_lock lock(memory.mutex);
  uint64_t available = arena().capacity - memory.used_bytes;
  if (size > available || padded_size(size) > available) return nullptr;

  uint64_t span = span_of(size);
  if (events::needs().isolated_allocations) alignment = std::max(alignment, page_size());
  std::optional<uint64_t> begin =
      memory.ranges.allocate(span, std::max(alignment, kAllocationAlignment));
  if (!begin) return nullptr;
  if (!memory.pages.add_user({*begin, span})) {
    memory.ranges.release(*begin);
    return nullptr;
  }
  memory.used_bytes += padded_size(size);
  auto* result = reinterpret_cast<std::byte*>(*begin);
  memory.add({.begin = result, .size = size, .tag = tag});
  return result;
}

bool deallocate(const void* address) {
  auto& memory = immortal<Memory>();
  std::scoped_lock lock(memory.mutex);
  auto found = memory.allocations.find(address_of(address));
  if (found == memory.allocations.end() || found->second.is_registered) return false;
  AddressRange range = {found->first, span_of(found->second.size)};
  memory.used_bytes -= padded_size(found->second.size);
  memory.remove(address, /*is_registered=*/false);
  events::needs().isolated_allocations ? memory.quarantine(range) : memory.release(range);
  return true;
}

bool register_host_memory(void* begin, size_t size, uint64_t tag) {
  auto& memory = immortal<Memory>();
  std::scoped_lock lock(memory.mutex);
  AddressRange range = {address_of(begin), size};
  const AddressRange& reserved = arena().reserved;
  if (range.end() <= range.begin || memory.find(range) != nullptr) return false;
  if (range.begin < reserved.end() && reserved.begin < range.end()) return false;
  memory.add(
      {.begin = static_cast<std::byte*>(begin), .size = size, .tag = tag, .is_registered = true});
  return true;
}

bool unregister_host_memory(const void* address) {
  auto& memory = immortal<Memory>();
  std::scoped_lock lock(memory.mutex);
  return memory.remove(address, /*is_registered=*/true);
}

std::optional<Allocation> find_allocation(const void* address) {
  auto& memory = immortal<Memory>();
  std::scoped_lock lock(memory.mutex);
  const Allocation* found = memory.find({address_of(address), 1});
  return found == nullptr ? std::nullopt : std::optional(*found);
}

bool is_arena_address(const void* address) {
  return arena().reserved.contains(address_of(address));
}

MemoryUsage memory_usage() {
  auto& memory = immortal<Memory>();
  std::scoped_lock lock(memory.mutex);
  return {.total = arena().capacity, .free = arena().capacity - memory.used_bytes};
}

bool has_registered_memory() { return immortal<Memory>().registered_count != 0; }

bool has_large_allocations() { return immortal<Memory>().large_count != 0; }

}  // namespace heddle::engine
