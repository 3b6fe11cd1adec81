#pragma once

#include <llvm/ADT/StringRef.h>

#include "simd/lane_shapes.h"

namespace heddle::simd {

/// A core's own prefetchers follow about this many runs of addresses at once.
inline constexpr unsigned kMostFollowedStreams = 16;

/// Metadata on a load or store: if it is contiguous, a later gang will want the bytes that follow.
inline constexpr llvm::StringLiteral kPrefetchAhead = "heddle.prefetch_ahead";

/// Marks the global accesses outside loops, if the processor would not foresee them: there are too
/// many streams, or the blocks run one tile of an image at a time, whose rows are too short.
void mark_prefetches(llvm::Function& kernel, bool sweeps_tiles);

}  // namespace heddle::simd
