// The limits that the driver both reports and enforces. They are an H100's, so that a launch is
// accepted here exactly if it is accepted there.
#pragma once

#include <climits>

#include "support/dim3.h"

namespace heddle::driver {

inline constexpr int kCapability = 90;

inline constexpr Dim3 kMaxBlockSize = {1024, 1024, 64};
inline constexpr Dim3 kMaxGridSize = {INT_MAX, 65535, 65535};

inline constexpr int kProcessorCount = 132;
inline constexpr int kThreadsPerProcessor = 2048;
inline constexpr int kBlocksPerProcessor = 32;
inline constexpr int kRegistersPerProcessor = 65536;
inline constexpr int kSharedBytesPerProcessor = 228 * 1024;
inline constexpr int kReservedSharedBytes = 1024;
/// What a block may use unless its function asks for more.
inline constexpr int kDefaultSharedBytes = 48 * 1024;

inline constexpr int kLeastPriority = 0;
inline constexpr int kGreatestPriority = -5;

inline constexpr int kMaxPitch = INT_MAX;
inline constexpr int kTextureAlignment = 512;
inline constexpr int kTexturePitchAlignment = 32;

}  // namespace heddle::driver
