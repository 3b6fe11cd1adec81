// The allocations and variables that a pointer may point into.
#pragma once

#include <deque>
#include <map>
#include <shared_mutex>
#include <span>

#include "check/findings.h"
#include "check/shadow.h"
#include "check/stream_order.h"

namespace heddle::check {

/// An access to an object by a copy, a fill, a free or a library.
struct Transfer {
  std::shared_ptr<const Operation> operation;
  events::Region region;
  bool writes = false;
};

/// Where a kernel has stored an undefined value, which is a finding only if someone uses it.
struct CopiedPoison {
  uint64_t address;
  uint64_t launch;
  Finding read;
};

struct Object {
  enum class Sort : uint8_t { Allocation, Variable, Constant, Heap, Shared, DynamicShared };

  Object(Sort sort, uint64_t begin, uint64_t size) : sort(sort), begin(begin), size(size) {}

  const Sort sort;
  /// In shared memory, an offset.
  const uint64_t begin;
  const uint64_t size;
  std::string name;
  events::Allocation allocation;
  observe::HostStack allocated = {};

  /// Not for shared memory, which has one shadow for all its objects.
  std::vector<ShadowPage> shadow;

  /// Guards what follows.
  std::mutex mutex;
  std::shared_ptr<const Operation> freed;
  /// It was freed with its context, and so has leaked.
  bool is_abandoned = false;
  /// Those that the host has not yet waited for.
  std::vector<Transfer> transfers;
  /// From the first to the last byte that any copy or fill has written.
  uint64_t copied_begin = UINT64_MAX;
  uint64_t copied_end = 0;
  /// The lowest of the latest launch that has stored any.
  std::optional<CopiedPoison> copied_poison;
  /// How often it has been searched for a result that the host must not use.
  unsigned searches = 0;

  uint64_t end() const { return begin + size; }
  bool is_shared() const { return sort >= Sort::Shared; }
  bool holds(uint64_t address, uint64_t bytes) const {
    return address - begin < size && bytes <= end() - address;
  }
  /// Whether a pointer to the object could have this value.
  bool is_anchor(uint64_t pointer) const { return pointer - begin <= std::max<uint64_t>(size, 1); }
  bool is_host_visible() const { return allocation.kind != events::MemoryKind::Device; }

  /// "'tile'", or "a 400-byte device allocation".
  std::string describe() const;
  /// "byte 8 of 'tile'", or "4 bytes past the end of ...".
  std::string describe(uint64_t address) const;
  /// Adds where it was allocated and freed.
  void add_notes(Finding& finding);
};

using ObjectPointer = std::shared_ptr<Object>;

/// The objects in global memory. Every method may be called from any thread.
class AddressSpace {
 public:
  /// It replaces those that it overlaps.
  void add(const ObjectPointer& object);

  /// A freed object stays known, for less long than the engine keeps its addresses unused.
  void retire(const ObjectPointer& object);

  /// The last object that begins at or before `address`, and the first that begins after it.
  std::array<ObjectPointer, 2> around(uint64_t address);

  ObjectPointer find(uint64_t address);
  std::vector<ObjectPointer> all();

 private:
  std::shared_mutex mutex_;
  std::map<uint64_t, ObjectPointer> objects_;
  std::deque<ObjectPointer> retired_;
  uint64_t retired_bytes_ = 0;
};

inline uint64_t address_of(const void* pointer) { return reinterpret_cast<uint64_t>(pointer); }

/// Where the addresses end that an allocation has to itself, its gap included.
uint64_t end_of_gap(const Object& allocation);

/// The unit of the host's memory protection.
uint64_t host_page_bytes();

}  // namespace heddle::check
