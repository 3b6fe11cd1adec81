// What the texture and surface instructions know of an object. The driver writes it; code from the
// lifter reads it.
#pragma once

#include <cstdint>

namespace heddle::ptx {

enum class ChannelKind : uint32_t { Unsigned, Signed, Float };

/// In the order of CUaddress_mode.
enum class AddressMode : uint32_t { Wrap, Clamp, Mirror, Border };

/// Texel (x, y, z) is at `data + z * slice_pitch + y * row_pitch + x * texel size`. A layer is a
/// slice; so is a face of a cubemap, at `6 * layer + face`.
struct ImageLevel {
  uint64_t data = 0;  ///< A device address, aligned to the size of a texel.
  uint64_t row_pitch = 0;
  uint64_t slice_pitch = 0;
  /// In texels, and at least 1. The depth counts all slices.
  uint32_t extent[3] = {1, 1, 1};
};

inline constexpr uint32_t kMaxImageLevels = 18;

/// The handle of a texture or surface object is the device address of one of these. It does not
/// change while a kernel runs. A surface needs only the format and the first level.
struct ImageDescriptor {
  ChannelKind channel_kind = ChannelKind::Unsigned;
  uint32_t channel_bytes = 4;  ///< 1, 2 or 4; a Float of 2 is a half.
  uint32_t channel_count = 1;  ///< 1, 2 or 4.

  // Each of these is 0 or 1.
  uint32_t normalized_values = 0;  ///< Integers of 1 or 2 bytes are read as floats in [-1, 1].
  uint32_t srgb = 0;
  uint32_t normalized_coordinates = 0;
  uint32_t linear_filter = 0;
  uint32_t linear_level_filter = 0;

  /// As the user gave them. Without normalised coordinates, Wrap and Mirror act as Clamp.
  AddressMode address_modes[3] = {};
  uint32_t border[4] = {};  ///< The bits of each channel as a fetch returns them.

  float level_bias = 0;
  float min_level = 0;
  float max_level = 0;
  uint32_t level_count = 1;
  ImageLevel levels[kMaxImageLevels];
};

}  // namespace heddle::ptx
