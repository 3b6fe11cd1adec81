#pragma once

namespace llvm {
class Function;
}

namespace heddle::simd {

/// Does arithmetic on 8-bit and 16-bit data in narrow types for as long as it provably fits. A GPU
/// computes everything in 32 bits, but a vector register holds four times as many bytes as words.
///
///   abs(zext a - zext b)               =>   zext(umax(a, b) - umin(a, b))
///   total + zext a + zext b + zext c   =>   total + zext(a + b + c in 16 bits)
void narrow_integers(llvm::Function& function);

}  // namespace heddle::simd
