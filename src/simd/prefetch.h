#pragma once

#include <llvm/ADT/StringRef.h>

#include "simd/lane_shapes.h"

namespace heddle::simd {

/// Metadata on a load or store: if it is contiguous, a later gang will want the bytes that follow.
inline constexpr llvm::StringLiteral kPrefetchAhead = "heddle.prefetch_ahead";

/// Marks the global accesses that stream through memory in pieces too short for the processor to
/// notice: those of a grid-stride loop, and those of a block that covers a tile of an image.
void mark_prefetches(llvm::Function& kernel, const llvm::LoopInfo& loops, const GangLayout& layout);

}  // namespace heddle::simd
