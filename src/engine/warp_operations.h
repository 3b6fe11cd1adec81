// What the warp operations compute on the single-thread path.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "engine/service_request.h"
#include "support/dim3.h"

namespace heddle::engine {

using LaneRequests = std::array<const ServiceRequest*, kWarpSize>;
using LaneResults = std::array<uint32_t, kWarpSize>;

constexpr uint32_t lowest_bits(uint64_t count) { return count >= 32 ? ~0U : (1U << count) - 1; }

template <class Visit>
void for_each_bit(uint32_t set, Visit visit) {
  for (; set != 0; set &= set - 1) visit(static_cast<unsigned>(std::countr_zero(set)));
}

/// The `lanes` have all requested the same service. The other lanes' requests are null.
LaneResults perform_warp_operation(uint32_t lanes, const LaneRequests& requests);

}  // namespace heddle::engine
