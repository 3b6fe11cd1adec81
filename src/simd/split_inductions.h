#pragma once

#include "simd/lane_shapes.h"

namespace heddle::simd {

/// Separates what a loop variable starts from, which differs between threads, from how far it has
/// moved, which does not.
///
///   %p = phi [%start, entry], [%p + %step, latch]    =>    %moved = phi [0], [%moved + %step]
///                                                          %p = %start + %moved
///
/// The loop then carries one scalar rather than a vector, `%start` stays visible to the address
/// analysis, and a barrier has nothing to save for each thread.
///
/// Before: normalize_control_flow; `shapes` are a block's. After: `shapes` is stale.
void split_inductions(const LaneShapes& shapes);

}  // namespace heddle::simd
