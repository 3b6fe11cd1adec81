#include "driver/array.h"

#include <bit>

#include "driver/attributes.h"
#include "driver/capture.h"
#include "driver/context.h"
#include "driver/observed.h"

namespace heddle::driver {
namespace {

constexpr size_t kCubemapFaces = 6;

bool is_valid(const CUDA_ARRAY3D_DESCRIPTOR& shape) {
  const auto& [width, height, depth, channel, channel_count, flags] = shape;
  bool is_layered = flags & CUDA_ARRAY3D_LAYERED;
  if (width == 0 || !has_only(flags, CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_SURFACE_LDST |
                                         CUDA_ARRAY3D_CUBEMAP | CUDA_ARRAY3D_TEXTURE_GATHER))
    return false;
  if ((flags & CUDA_ARRAY3D_TEXTURE_GATHER) && (height == 0 || depth != 0)) return false;
  if (flags & CUDA_ARRAY3D_CUBEMAP) {
    return width == height && is_at_most(width, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_WIDTH) &&
           depth != 0 && depth % kCubemapFaces == 0 &&
           (is_layered
                ? is_at_most(depth, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_LAYERED_LAYERS)
                : depth == kCubemapFaces);
  }
  size_t side = std::max(width, height);
  if (is_layered) {
    return is_at_most(side, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_WIDTH) && depth != 0 &&
           is_at_most(depth, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_LAYERS);
  }
  if (depth == 0) {
    return is_at_most(width, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH) &&
           is_at_most(height, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_HEIGHT);
  }
  return height != 0 &&
         (is_at_most(std::max(side, depth), CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH) ||
          (is_at_most(side, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH_ALTERNATE) &&
           is_at_most(depth, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH_ALTERNATE)));
}

/// It has no valid handle yet.
std::shared_ptr<Array> allocate_array(const CUDA_ARRAY3D_DESCRIPTOR& shape) {
  auto array = std::make_shared<Array>();
  array->context = &current_context();
  forbid_unsafe_call();
  ensure(is_valid(shape));
  array->shape = shape;
  array->format = make_format(shape.Format, shape.NumChannels);
  array->block = allocate_block(array->extent().bytes(), array->context->device);
  note_array(*array->block);
  return array;
}

void destroy(const Array& array) {
  if (events::needs().isolated_allocations) note_free(*array.block);
  release_when_idle(array.block);
  withdraw(array);
}

bool has_slices_of_space(const CUDA_ARRAY3D_DESCRIPTOR& shape) {
  return !(shape.Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP));
}

CUDA_ARRAY3D_DESCRIPTOR next_level(CUDA_ARRAY3D_DESCRIPTOR shape) {
  auto halve = [](size_t& size) { size = size > 1 ? size / 2 : size; };
  halve(shape.Width);
  halve(shape.Height);
  if (has_slices_of_space(shape)) halve(shape.Depth);
  return shape;
}

}  // namespace

Format make_format(CUarray_format channel, unsigned channel_count) {
  using enum ptx::ChannelKind;
  ensure(channel_count == 1 || channel_count == 2 || channel_count == 4);
  switch (channel) {
    case CU_AD_FORMAT_UNSIGNED_INT8: return {Unsigned, 1, channel_count};
    case CU_AD_FORMAT_UNSIGNED_INT16: return {Unsigned, 2, channel_count};
    case CU_AD_FORMAT_UNSIGNED_INT32: return {Unsigned, 4, channel_count};
    case CU_AD_FORMAT_SIGNED_INT8: return {Signed, 1, channel_count};
    case CU_AD_FORMAT_SIGNED_INT16: return {Signed, 2, channel_count};
    case CU_AD_FORMAT_SIGNED_INT32: return {Signed, 4, channel_count};
    case CU_AD_FORMAT_HALF: return {Float, 2, channel_count};
    case CU_AD_FORMAT_FLOAT: return {Float, 4, channel_count};
  }
  throw Failure{CUDA_ERROR_INVALID_VALUE};
}

}  // namespace heddle::driver

using namespace heddle;
using namespace heddle::driver;

CUresult cuArrayCreate(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* shape) {
  if (!shape) return cuArray3DCreate(array, nullptr);
  CUDA_ARRAY3D_DESCRIPTOR flat = {shape->Width, shape->Height, 0, shape->Format,
                                  shape->NumChannels};
  return cuArray3DCreate(array, &flat);
}

CUresult cuArray3DCreate(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* shape) {
  return call([&] {
    std::shared_ptr<Array> created = allocate_array(required(shape));
    required(array) = created->handle();
    publish(std::move(created));
  });
}

CUresult cuArrayDestroy(CUarray array) {
  return call([&] {
    current_context();
    const auto& doomed = find<Array>(array);
    if (!doomed.is_mipmap_level) destroy(doomed);
  });
}

CUresult cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR* shape, CUarray array) {
  return call([&] {
    const CUDA_ARRAY3D_DESCRIPTOR& full = find<Array>(array).shape;
    ensure(full.Depth == 0);
    required(shape) = {full.Width, full.Height, full.Format, full.NumChannels};
  });
}

CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR* shape, CUarray array) {
  return call([&] { required(shape) = find<Array>(array).shape; });
}

CUresult cuMipmappedArrayCreate(CUmipmappedArray* mipmap, const CUDA_ARRAY3D_DESCRIPTOR* shape,
                                unsigned int levels) {
  return call([&] {
    CUmipmappedArray& out = required(mipmap);
    std::vector<std::shared_ptr<Array>> arrays = {allocate_array(required(shape))};
    size_t longest =
        std::max({shape->Width, shape->Height, has_slices_of_space(*shape) ? shape->Depth : 0});
    size_t count = std::min<size_t>(levels, std::bit_width(longest));
    while (arrays.size() < count)
      arrays.push_back(allocate_array(next_level(arrays.back()->shape)));
    for (const auto& array : arrays) {
      array->is_mipmap_level = true;
      publish(array);
    }
    auto created = create<MipmappedArray>(&current_context());
    created->levels = std::move(arrays);
    out = created->handle();
  });
}

CUresult cuMipmappedArrayGetLevel(CUarray* array, CUmipmappedArray mipmap, unsigned int level) {
  return call([&] {
    const auto& levels = find<MipmappedArray>(mipmap).levels;
    ensure(level < levels.size());
    required(array) = levels[level]->handle();
  });
}

CUresult cuMipmappedArrayDestroy(CUmipmappedArray mipmap) {
  return call([&] {
    const auto& doomed = find<MipmappedArray>(mipmap);
    for (const auto& level : doomed.levels) destroy(*level);
    withdraw(doomed);
  });
}
