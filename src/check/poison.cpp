#include "check/poison.h"

#include <fmt/core.h>

#include <algorithm>

#include "check/objects.h"

namespace heddle::check {

using events::kPoison;

void poison(std::span<std::byte> memory) {
  std::fill_n(reinterpret_cast<uint32_t*>(memory.data()), (memory.size() + 3) / 4, kPoison);
}

void poison_allocation(const events::Allocation& allocation) {
  if (allocation.is_registered) return;
  // The word after it gives the last one a neighbour.
  poison({allocation.begin, std::min(allocation.size, kMostPoisonedBytes) + sizeof kPoison});
  if (allocation.size > kMostPoisonedBytes)
    add_warning("only the first 256 MiB of an allocation are checked for uninitialized values");
}

void for_each_poison_run(const events::Region& region,
                         const std::function<void(const PoisonRun&)>& visit) {
  uint64_t offset = 0;
  any_row(region, [&](uint64_t address, uint64_t bytes) {
    const auto* next = reinterpret_cast<const uint32_t*>((address + 3) / 4 * 4);
    const auto* end = std::max(next, reinterpret_cast<const uint32_t*>((address + bytes) / 4 * 4));
    for (const uint32_t* first = nullptr; (first = std::find(next, end, kPoison)) != end;) {
      next = std::find_if(first, end, [](uint32_t word) { return word != kPoison; });
      visit({address_of(first), offset + address_of(first) - address,
             address_of(next) - address_of(first)});
    }
    offset += bytes;
    return false;
  });
}

void check_defined(const Operation& call, const events::Region& region) {
  uint64_t address = 0;
  // Real data may hold one word of poison, but hardly two in a row.
  for_each_poison_run(region, [&](const PoisonRun& run) {
    if (address == 0 && run.bytes > sizeof kPoison) address = run.address;
  });
  ObjectPointer object = lasting<AddressSpace>().find(address);
  if (object == nullptr) return;
  add_finding({Kind::Uninitialized, static_cast<uint64_t>(call.stack)}, [&] {
    Finding finding = {
        .message = "use of global memory that was never written",
        .detail = fmt::format("the {} reads {}", call.name, object->describe(address)),
        .locations = {host_location(call.stack)},
        .help = std::string(kUndefinedGlobalAdvice)};
    object->add_notes(finding);
    return finding;
  });
}

}  // namespace heddle::check
