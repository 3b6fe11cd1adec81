#include "check/leaks.h"

#include <fmt/core.h>

#include "check/device_heap.h"

namespace heddle::check {
namespace {

std::string_view function_that_frees(const events::Allocation& allocation) {
  if (allocation.is_array) return "cudaFreeArray";
  return allocation.kind == events::MemoryKind::Pinned ? "cudaFreeHost" : "cudaFree";
}

}  // namespace

void report_leaks() {
  report_heap_leaks();
  std::map<observe::HostStack, std::vector<ObjectPointer>> leaks;
  for (const ObjectPointer& object : lasting<AddressSpace>().all()) {
    const events::Allocation& allocation = object->allocation;
    std::scoped_lock lock(object->mutex);
    if (object->sort == Object::Sort::Allocation &&
        (object->freed == nullptr || object->is_abandoned) && !allocation.is_registered &&
        !allocation.belongs_to_graph)
      leaks[object->allocated].push_back(object);
  }
  for (const auto& [stack, objects] : leaks) {
    uint64_t bytes = 0;
    for (const ObjectPointer& object : objects) bytes += object->size;
    add_finding({Kind::Leak, static_cast<uint64_t>(stack)}, [&] {
      return Finding{
          .message = "memory that is never freed",
          .detail = objects.size() == 1
                        ? objects.front()->describe()
                        : fmt::format("{} allocations, of {} bytes in all", objects.size(), bytes),
          .locations = {host_location(stack)},
          .help = fmt::format("call {} on every path, before the pointer is overwritten or lost",
                              function_that_frees(objects.front()->allocation))};
    });
  }
}

}  // namespace heddle::check
