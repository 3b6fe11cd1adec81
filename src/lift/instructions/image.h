// Reads a texture's or a surface's descriptor (ptx/image.h), for texture.cpp and surface.cpp.
#pragma once

#include <cstddef>

#include "lift/operation.h"
#include "ptx/image.h"

namespace heddle::lift {

class Image {
 public:
  /// One level of a mipmap.
  struct Level {
    Expr data, row_pitch, slice_pitch;
    /// As s32.
    Expr extent[3];

    /// `bytes` is the offset within the row. A null `y` or `z` is zero.
    Expr address(Expr bytes, Expr y, Expr z) const {
      Expr result = data + bytes.as_unsigned().to(kU64);
      if (y.value() != nullptr) result = result + y.as_unsigned().to(kU64) * row_pitch;
      if (z.value() != nullptr) result = result + z.as_unsigned().to(kU64) * slice_pitch;
      return result;
    }
  };

  /// The image whose handle comes first in the operand `[image, ...]`.
  explicit Image(const Operation& in)
      : descriptor_(Pointer::from_address(in.frame().read(in.operand("image").parts.front(), kU64),
                                          ir::kGlobal)) {}

  Expr field(size_t offset, Type type = kU32) const {
    return load(descriptor_ + offset, type, Access::Invariant);
  }
  Expr flag(size_t offset) const { return field(offset) != 0; }

  Expr channel_bytes() const { return field(offsetof(ptx::ImageDescriptor, channel_bytes)); }
  Expr channel_count() const { return field(offsetof(ptx::ImageDescriptor, channel_count)); }
  Expr texel_bytes() const { return channel_bytes() * channel_count(); }

  Level level(Expr index) const {
    using ptx::ImageLevel;
    Pointer entry =
        descriptor_ + (index * sizeof(ImageLevel) + offsetof(ptx::ImageDescriptor, levels));
    auto read = [&](size_t offset, Type type) {
      return load(entry + offset, type, Access::Invariant);
    };
    auto extent = [&](size_t axis) { return read(offsetof(ImageLevel, extent) + 4 * axis, kS32); };
    return {read(offsetof(ImageLevel, data), kU64),
            read(offsetof(ImageLevel, row_pitch), kU64),
            read(offsetof(ImageLevel, slice_pitch), kU64),
            {extent(0), extent(1), extent(2)}};
  }

 private:
  Pointer descriptor_;
};

/// The second part of the operand `[image, {layer, x, y}]`.
struct Coordinates {
  Coordinates(const Operation& in, Type type) {
    std::span<const ptx::Operand> parts = in.operand("image").parts;
    bool is_layered = in.has("a1d") || in.has("a2d") || in.has("acube");
    size_t count = in.has("1d") || in.has("a1d") ? 1 : in.has("2d") || in.has("a2d") ? 2 : 3;
    if (parts.size() != 2 || elements_of(parts[1]).size() < count + is_layered) {
      throw UserError("the address must be a handle and {} coordinates", count + is_layered);
    }
    std::span<const ptx::Operand> given = elements_of(parts[1]);
    if (is_layered) layer = in.frame().read(given.front(), kU32);
    for (const ptx::Operand& operand : given.subspan(is_layered, count))
      axes.push_back(in.frame().read(operand, type));
  }

  std::optional<Expr> layer;
  Exprs axes;
};

}  // namespace heddle::lift
