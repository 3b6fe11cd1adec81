// The inputs of the cases: edge values, then random ones. They are the same on every machine.
#pragma once

#include "instructions/cases.h"

namespace heddle::test {

inline constexpr unsigned kThreads = 2048;
/// Each thread has this many words of input, one for each operand, and two of output.
inline constexpr unsigned kMaxOperands = 5;
/// Each operand of a matrix instruction has this much of the input, and each lane 64 bytes of that.
inline constexpr unsigned kMatrixBytes = 8192;

const Words& input_of(const Case& test);

/// Of a float that is not packed.
double decode_float(ptx::Type type, uint64_t bits);

}  // namespace heddle::test
