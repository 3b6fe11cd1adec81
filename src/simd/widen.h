#pragma once

#include "simd/gang_layout.h"
#include "simd/vectorize.h"

namespace heddle::simd {

/// Rewrites a function of one thread as a function of one gang.
///
///   %i = add %base, gang_lane()         %i = add %base, 0                 ; strided: lane 0 only
///   %v = load float, a[%i]        =>    %v = load <32 x float>, a[%i]
///   %w = fmul %v, %scale                %w = fmul %v, splat(%scale)
///
/// Before: linearize_branches. The function has no allocas, and its arguments are uniform.
/// After:  no builtin is left that means something different to each lane.
void widen_to_gang(llvm::Function& function, const GangLayout& layout, const Options& options,
                   std::vector<Remark>& remarks);

}  // namespace heddle::simd
