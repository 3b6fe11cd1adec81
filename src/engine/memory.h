// The memory that kernels may touch. Every function may be called from any thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace heddle::engine {

inline constexpr size_t kAllocationAlignment = 512;

struct Allocation {
  std::byte* begin = nullptr;
  size_t size = 0;
  /// The caller's own note of what the memory is. The engine tags what it allocates with 0:
  /// modules' variables, and the heap of device-side malloc.
  uint64_t tag = 0;
  /// The program's own memory, from register_host_memory.
  bool is_registered = false;
};

/// Memory in the arena, which the host can touch too, so it also serves as pinned and managed
/// memory. Null if there is not enough. Throws a UserError if the arena cannot be reserved.
std::byte* allocate(size_t size, uint64_t tag, size_t alignment = kAllocationAlignment);

/// False unless an allocation begins at `address`. Does not wait for queued work.
bool deallocate(const void* address);

/// Lets kernels touch the program's own memory. False if that overlaps any known memory.
bool register_host_memory(void* begin, size_t size, uint64_t tag);

/// False unless a registered range begins at `address`.
bool unregister_host_memory(const void* address);

/// The allocation or registered range that contains `address`.
std::optional<Allocation> find_allocation(const void* address);

/// Whether `address` is in the arena or its guards, allocated or not: it is no host pointer.
bool is_arena_address(const void* address);

struct MemoryUsage {
  size_t total = 0;  ///< What the machine or the process's cgroup has.
  size_t free = 0;
};

MemoryUsage memory_usage();

bool has_registered_memory();

/// Whether any allocation or registered range reaches 4 GiB.
bool has_large_allocations();

}  // namespace heddle::engine
