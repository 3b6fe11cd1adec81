#pragma once

#include "simd/lane_shapes.h"

namespace heddle::simd {

/// The start of the frame holds, for each warp, the lanes that are under way: those that have
/// neither exited nor stopped at a barrier. The block's dispatcher keeps it up to date.
inline constexpr uint64_t kLanesUnderWayBytes = kMaxBlockThreads / kWarpSize * sizeof(uint32_t);

/// Lanes that leave a waiting loop may reach a warp operation while others of its mask are still in
/// the loop: suspended, or a round behind, since a region that starts within nested loops sees them
/// as one. This makes the first ones suspend just before the operation, until all are there.
///
///   shuffle(members, ...)   =>   while (members & under_way & ~active) suspend();
///                                shuffle(members, ...)
///
/// Before: suspend_waiting_loops and assign_threads_to_lanes; `shapes` are a warp's.
/// After:  the control flow must be normalised again, if it gives true.
bool park_lanes(llvm::Function& kernel, const LaneShapes& shapes);

}  // namespace heddle::simd
