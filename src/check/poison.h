// New memory is filled with events::kPoison, which copies of any kind carry along by themselves.
#pragma once

#include "check/regions.h"
#include "check/stream_order.h"

namespace heddle::check {

/// A program may allocate far more than it touches, and poison would make all of it resident.
inline constexpr size_t kMostPoisonedBytes = size_t{256} << 20;

inline constexpr std::string_view kUndefinedGlobalAdvice =
    "new memory is undefined: clear it with cudaMemset, or check the size of the copy or the "
    "kernel that should fill it";

void poison(std::span<std::byte> memory);
void poison_allocation(const events::Allocation& allocation);

/// Whole words of poison, within one row of a region.
struct PoisonRun {
  uint64_t address;
  /// The count of the region's bytes before it.
  uint64_t offset;
  uint64_t bytes;
};

void for_each_poison_run(const events::Region& region,
                         const std::function<void(const PoisonRun&)>& visit);

/// For a library's call, which has no probes: it computes with every element of the region.
void check_defined(const Operation& call, const events::Region& region);

}  // namespace heddle::check
