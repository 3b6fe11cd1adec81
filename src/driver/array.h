// CUDA arrays. Their texels lie in plain rows and slices, with no padding.
#pragma once

#include <algorithm>

#include "driver/memory.h"
#include "driver/operation.h"
#include "ptx/image.h"

namespace heddle::driver {

struct Format {
  ptx::ChannelKind kind;
  uint32_t channel_bytes;
  uint32_t channel_count;

  size_t element_bytes() const { return channel_bytes * channel_count; }
};

/// Throws CUDA_ERROR_INVALID_VALUE.
Format make_format(CUarray_format channel, unsigned channel_count);

struct Array : ObjectWith<CUarray> {
  CUDA_ARRAY3D_DESCRIPTOR shape;
  Format format;
  std::shared_ptr<Block> block;
  bool is_mipmap_level = false;

  size_t element_bytes() const { return format.element_bytes(); }

  Extent extent() const {
    return {shape.Width * element_bytes(), std::max<size_t>(shape.Height, 1),
            std::max<size_t>(shape.Depth, 1)};
  }

  Region region() const {
    return {block->begin, extent().width, extent().width * extent().height, block};
  }
};

struct MipmappedArray : ObjectWith<CUmipmappedArray> {
  std::vector<std::shared_ptr<Array>> levels;
};

}  // namespace heddle::driver
