#pragma once

#include "simd/gang_emitter.h"

namespace heddle::simd {

/// The vector form of a varying instruction without side effects, or null if it has none.
llvm::Value* widen_arithmetic(GangEmitter& gang, llvm::Instruction& instruction);

}  // namespace heddle::simd
