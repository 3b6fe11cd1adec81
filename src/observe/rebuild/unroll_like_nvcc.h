#pragma once

namespace llvm {
class Function;
class TargetMachine;
}  // namespace llvm

namespace heddle::observe {

/// Before optimization: notes the additions that the source lets wrap, such as `i += blockDim.x`.
/// LLVM may prove that they do not, but nvcc cannot count the trips of a loop that steps so.
void mark_wrapping_sums(llvm::Function& function);

/// After it: unrolls the innermost loops that have no pragma, as an H100's counters show that nvcc
/// and the GPU's assembler do. This decides which shared loads can merge, and which iterations run
/// together when the lanes of a warp have different trip counts.
///
///   Trip count   Body                    Copies
///   any          up to 25 instructions   4
///   any          up to 50                2
///   known        up to 72, no branch     4
///   unknown      a few accesses          4, and those again into loops of 16, 8 and 4
void unroll_like_nvcc(llvm::Function& function, llvm::TargetMachine& machine);

}  // namespace heddle::observe
