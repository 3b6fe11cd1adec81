#pragma once

#include <array>
#include <cstdint>

namespace heddle {

/// An extent or a position in x, y and z.
using Dim3 = std::array<uint32_t, 3>;

constexpr uint64_t volume(const Dim3& extent) {
  return uint64_t{extent[0]} * extent[1] * extent[2];
}

inline constexpr uint32_t kWarpSize = 32;
inline constexpr uint32_t kMaxBlockThreads = 1024;

}  // namespace heddle
