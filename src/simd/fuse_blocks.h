// One call may run several blocks that are neighbours along x.
#pragma once

#include "simd/gang_layout.h"

namespace heddle::simd {

struct Fusion {
  /// The most blocks in one call.
  unsigned blocks = 1;
  /// The first gang of every block runs before the second gang of any. Tiles of an image are then
  /// swept in long rows, which the processor prefetches; one tile's rows are too short for that.
  bool goes_by_rows = false;
};

/// Blocks are fused for as long as their threads share nothing and do not meet: to the end, or
/// through the grid-stride loop with which a reduction begins. In that case a barrier is put after
/// the loop. The kernel's first region is then fused, and the others run one block at a time.
///
/// Before: pause_marching_loops.
Fusion plan_fusion(llvm::Function& kernel, const GangLayout& layout);

}  // namespace heddle::simd
