// The one range of addresses that holds everything a kernel may touch:
//
//   | guard | workspaces | gap | heap | guard |
//
// Only what is in use is mapped. Workspaces hold stacks, which are the engine's too, so the gap
// keeps them out of reach of a wild index into the heap.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace heddle::engine {

inline constexpr uint64_t kHugePageBytes = 2 << 20;

struct AddressRange {
  uint64_t begin = 0;
  uint64_t size = 0;

  uint64_t end() const { return begin + size; }
  bool contains(uint64_t address) const { return address - begin < size; }
};

struct Arena {
  /// Throws a UserError if the addresses cannot be reserved.
  Arena();

  /// How much of the heap may be allocated at once.
  uint64_t capacity;
  AddressRange reserved;
  /// All but the outer half of each guard.
  AddressRange accepted;
  AddressRange workspaces;
  AddressRange heap;
};

const Arena& arena();

/// Makes whole pages usable. They read as zeros, and take memory only once they are touched.
[[nodiscard]] bool commit(AddressRange pages);

/// Gives pages back to the system. Touching them faults.
void decommit(AddressRange pages);

/// Memory for a running block, with readable and writable margins, and a wide gap beyond them.
class Workspace {
 public:
  Workspace() = default;
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() { release(); }

  /// Grows to at least `size` bytes, losing the contents. False if there is no room.
  [[nodiscard]] bool reserve(uint64_t size);

  std::span<std::byte> bytes() const {
    return {reinterpret_cast<std::byte*>(usable_.begin), usable_.size};
  }
  bool contains(uint64_t address) const { return usable_.contains(address); }

 private:
  void release();

  AddressRange whole_;
  AddressRange usable_;
};

}  // namespace heddle::engine
