#include "engine/warp_operations.h"

#include <algorithm>

namespace heddle::engine {
namespace {

uint32_t combine(ir::WarpReduction reduction, uint32_t a, uint32_t b) {
  using enum ir::WarpReduction;
  switch (reduction) {
    case Add: return a + b;
    case Min: return std::min<int32_t>(a, b);
    case Max: return std::max<int32_t>(a, b);
    case UMin: return std::min(a, b);
    case UMax: return std::max(a, b);
    case And: return a & b;
    case Or: return a | b;
    case Xor: return a ^ b;
  }
  return 0;
}

}  // namespace

LaneResults perform_warp_operation(uint32_t lanes, const LaneRequests& requests) {
  unsigned first = std::countr_zero(lanes);
  auto value = [&](unsigned lane) { return requests[lane]->arguments[1]; };
  auto lanes_with = [&](uint64_t wanted) {
    uint32_t found = 0;
    for_each_bit(lanes, [&](unsigned lane) { found |= value(lane) == wanted ? 1U << lane : 0; });
    return found;
  };

  LaneResults results = {};
  switch (requests[first]->service) {
    case ir::Service::Shuffle:
      for_each_bit(lanes, [&](unsigned lane) {
        unsigned source = requests[lane]->arguments[2] % kWarpSize;
        if (requests[source] != nullptr) results[lane] = value(source);
      });
      break;
    case ir::Service::Ballot: results.fill(lanes_with(1)); break;
    case ir::Service::Match:
      for_each_bit(lanes, [&](unsigned lane) { results[lane] = lanes_with(value(lane)); });
      break;
    case ir::Service::WarpReduce: {
      auto reduction = static_cast<ir::WarpReduction>(requests[first]->arguments[2]);
      uint32_t total = value(first);
      for_each_bit(lanes & (lanes - 1),
                   [&](unsigned lane) { total = combine(reduction, total, value(lane)); });
      results.fill(total);
      break;
    }
    default: break;
  }
  return results;
}

}  // namespace heddle::engine
