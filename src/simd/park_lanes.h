#pragma once

#include <llvm/IR/IRBuilder.h>

#include "simd/lane_shapes.h"

namespace heddle::simd {

/// The frame starts with one of these for each warp, which the block's dispatcher clears.
struct ParkingRecord {
  /// The lanes that have neither exited nor stopped at a barrier. The dispatcher keeps this.
  uint32_t under_way;
  uint32_t parked;
  /// How often all those under way have been found parked, since any last got through.
  uint32_t stalls;
};

inline constexpr uint64_t kParkingBytes = kMaxBlockThreads / kWarpSize * sizeof(ParkingRecord);

/// The address of the word at `offset` in a gang's record.
llvm::Value* parking_word(llvm::IRBuilderBase& builder, llvm::Value* gang, size_t offset);

/// Lanes that leave a waiting loop may reach a warp operation while others of its mask are still in
/// the loop: suspended, or a round behind, since a region that starts within nested loops sees them
/// as one. This makes the first ones suspend just before the operation, until all are there.
///
///   shuffle(members, ...)   =>   while (members & under_way & ~active) suspend();
///                                shuffle(members, ...)
///
/// Lanes that wait for each other at different operations end the launch.
///
/// Before: suspend_waiting_loops and assign_threads_to_lanes; `shapes` are a warp's.
/// After:  the control flow must be normalised again, if it gives true.
bool park_lanes(llvm::Function& kernel, const LaneShapes& shapes);

}  // namespace heddle::simd
