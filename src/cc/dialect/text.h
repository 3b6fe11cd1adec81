#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace heddle::cc {

/// Mends what nvcc accepts and Clang's parser does not, without moving any other token:
///
///   kernel<< <1, 2>> >()           as editors that know only C++ write a launch
///   __device__ __shared__ int x;   the first qualifier is redundant
///   #pragma unroll                 before something that is not a loop
///
/// Gives nothing if the source needs none of it.
std::optional<std::string> mend_source(std::string_view source);

}  // namespace heddle::cc
