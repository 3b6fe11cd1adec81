#include "check/objects.h"

#include <fmt/core.h>
#include <unistd.h>

#include "events/observer.h"
#include "host/resources.h"

namespace heddle::check {
namespace {

uint64_t footprint(const Object& object) { return end_of_gap(object) - object.begin; }

std::string_view name_of(events::MemoryKind kind) {
  if (kind == events::MemoryKind::Device) return "device";
  return kind == events::MemoryKind::Managed ? "managed" : "pinned host";
}

}  // namespace

uint64_t host_page_bytes() {
  static const uint64_t bytes = sysconf(_SC_PAGESIZE);
  return bytes;
}

uint64_t end_of_gap(const Object& allocation) {
  uint64_t page = host_page_bytes();
  return (allocation.end() + 2 * page - 1) / page * page + events::isolation_gap(allocation.size);
}

std::string Object::describe() const {
  switch (sort) {
    case Sort::Heap: return "the heap of device-side malloc";
    case Sort::Allocation:
      if (allocation.is_array) return fmt::format("a {}-byte CUDA array", size);
      return fmt::format("a {}-byte {} allocation", size, name_of(allocation.kind));
    case Sort::DynamicShared:
      return fmt::format("the launch's {} bytes of dynamic shared memory", size);
    default: return fmt::format("'{}' ({} bytes)", name, size);
  }
}

std::string Object::describe(uint64_t address) const {
  if (static_cast<int64_t>(address - begin) < 0)
    return fmt::format("{} bytes before {}", begin - address, describe());
  return fmt::format("byte {} of {}", address - begin, describe());
}

void Object::add_notes(Finding& finding) {
  if (sort != Sort::Allocation) return;
  std::scoped_lock lock(mutex);
  if (freed != nullptr && finding.kind == Kind::UseAfterFree)
    finding.locations.push_back(host_location(freed->stack, "the memory was freed here"));
  finding.locations.push_back(host_location(allocated, "the memory was allocated here"));
}

void AddressSpace::add(const ObjectPointer& object) {
  std::scoped_lock lock(mutex_);
  auto first = objects_.lower_bound(object->begin);
  if (first != objects_.begin() && std::prev(first)->second->end() > object->begin) --first;
  objects_.erase(first, objects_.lower_bound(object->end()));
  objects_[object->begin] = object;
}

void AddressSpace::retire(const ObjectPointer& object) {
  static const uint64_t most = host::usable_memory_bytes() / 4;
  std::scoped_lock lock(mutex_);
  if (object->allocation.is_registered) {
    objects_.erase(object->begin);
    return;
  }
  retired_.push_back(object);
  for (retired_bytes_ += footprint(*object); retired_bytes_ > most; retired_.pop_front()) {
    auto found = objects_.find(retired_.front()->begin);
    if (found != objects_.end() && found->second == retired_.front()) objects_.erase(found);
    retired_bytes_ -= footprint(*retired_.front());
  }
}

std::array<ObjectPointer, 2> AddressSpace::around(uint64_t address) {
  std::shared_lock lock(mutex_);
  auto after = objects_.upper_bound(address);
  return {after == objects_.begin() ? nullptr : std::prev(after)->second,
          after == objects_.end() ? nullptr : after->second};
}

ObjectPointer AddressSpace::find(uint64_t address) {
  ObjectPointer object = around(address).front();
  return object != nullptr && object->holds(address, 1) ? object : nullptr;
}

std::vector<ObjectPointer> AddressSpace::all() {
  std::shared_lock lock(mutex_);
  std::vector<ObjectPointer> objects;
  objects.reserve(objects_.size());
  for (const auto& [begin, object] : objects_) objects.push_back(object);
  return objects;
}

}  // namespace heddle::check
