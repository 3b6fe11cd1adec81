// The geometry of what a copy, a fill or a library touches.
#pragma once

#include <functional>

#include "events/host_events.h"

namespace heddle::check {

/// From the first byte to just past the last.
uint64_t span_of(const events::Region& region);

/// Of the byte that has `offset` of the region's bytes before it.
uint64_t address_at(const events::Region& region, uint64_t offset);

bool overlaps(const events::Region& region, uint64_t address, uint64_t bytes);

/// Calls `visit(address, bytes)` for each row, until that gives true.
bool any_row(const events::Region& region, const std::function<bool(uint64_t, uint64_t)>& visit);

}  // namespace heddle::check
