#pragma once

#include "cc/lower_device.h"

namespace heddle::observe {

/// Optimized PTX that makes the accesses which nvcc's code makes, as far as an H100's counters show
/// them. LLVM must have been given kProfilingOptions.
cc::LoweredModule lower_for_profiling(llvm::Module& module, unsigned target);

inline constexpr const char* kProfilingOptions[] = {
    // The passes in unroll_like_nvcc.h and access_like_nvcc.h do these.
    "-unroll-allow-partial=false",
    "-unroll-runtime=false",
    "-hoist-common-insts=false",
    "-sink-common-insts=false",
    // nvcc unrolls larger loops completely.
    "-unroll-threshold=600",
    // These steps would hide an address's alignment from the merging of shared accesses. The last,
    // which makes `p + 8x` into `(p + 4x) + 4x`, has no switch but a count that is never reached.
    "-disable-lsr",
    "-join-liveintervals=false",
    "-debug-counter=slsr-counter=999999999",
};

}  // namespace heddle::observe
