#pragma once

namespace llvm {
class Function;
}

namespace heddle::simd {

/// For processors without mask registers, keeps lane masks as vectors of 32-bit integers, which is
/// what their compares produce and their blends consume. LLVM would pack a `<32 x i1>` into bytes
/// at each logical operation and block boundary, and unpack it again at each use.
///
/// It must run last, since instcombine undoes it.
void spread_masks(llvm::Function& function, unsigned register_bytes);

}  // namespace heddle::simd
