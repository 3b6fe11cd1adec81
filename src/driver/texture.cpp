// Texture and surface objects. The handle of each is the device address of its descriptor.

#include <bit>
#include <cstring>

#include "driver/array.h"
#include "driver/attributes.h"
#include "driver/context.h"
#include "driver/limits.h"
#include "driver/transfer.h"

namespace heddle::driver {
namespace {

template <class Kind>
struct Image : ObjectWith<unsigned long long> {
  CUDA_RESOURCE_DESC resource;
  CUDA_TEXTURE_DESC sampling;
  std::shared_ptr<Block> descriptor;
};

using Texture = Image<struct TextureKind>;
using Surface = Image<struct SurfaceKind>;

ptx::ImageDescriptor describe(Format format, const Region& region, Extent extent) {
  ptx::ImageDescriptor image = {format.kind, format.channel_bytes, format.channel_count};
  image.levels[0] = {address_of(region.begin),
                     region.row_pitch,
                     region.slice_pitch,
                     {static_cast<uint32_t>(extent.width / format.element_bytes()),
                      static_cast<uint32_t>(extent.height), static_cast<uint32_t>(extent.depth)}};
  return image;
}

ptx::ImageDescriptor describe(const Array& array) {
  return describe(array.format, array.region(), array.extent());
}

ptx::ImageDescriptor describe(const MipmappedArray& mipmap) {
  ptx::ImageDescriptor image = describe(*mipmap.levels.front());
  image.level_count = mipmap.levels.size();
  for (uint32_t i = 1; i < image.level_count; ++i)
    image.levels[i] = describe(*mipmap.levels[i]).levels[0];
  return image;
}

ptx::ImageDescriptor describe_memory(CUdeviceptr address, Format format, size_t pitch,
                                     Extent extent) {
  ensure(address % kTextureAlignment == 0 && extent.width >= format.element_bytes() &&
         extent.height != 0);
  Region region = {pointer_to(address), pitch};
  locate(region, extent, Pageable::Refused);
  return describe(format, region, extent);
}

ptx::ImageDescriptor describe(const CUDA_RESOURCE_DESC& resource) {
  ensure(resource.flags == 0);
  switch (resource.resType) {
    case CU_RESOURCE_TYPE_ARRAY: return describe(find<Array>(resource.res.array.hArray));
    case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY:
      return describe(find<MipmappedArray>(resource.res.mipmap.hMipmappedArray));
    case CU_RESOURCE_TYPE_LINEAR: {
      const auto& [address, channel, count, bytes] = resource.res.linear;
      Format format = make_format(channel, count);
      ensure(is_at_most(bytes / format.element_bytes(),
                        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH));
      // A GPU accepts a size that overruns the allocation, and NVIDIA's own samples give one.
      std::shared_ptr<Block> block = find_block(pointer_to(address));
      size_t readable =
          block ? std::min<size_t>(bytes, block->begin + block->size - pointer_to(address)) : bytes;
      return describe_memory(address, format, readable, {readable});
    }
    case CU_RESOURCE_TYPE_PITCH2D: {
      const auto& [address, channel, count, width, height, pitch] = resource.res.pitch2D;
      Format format = make_format(channel, count);
      ensure(is_at_most(width, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH) &&
             is_at_most(height, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT) &&
             is_at_most(pitch, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_PITCH));
      ensure(pitch % kTexturePitchAlignment == 0 && width * format.element_bytes() <= pitch);
      return describe_memory(address, format, pitch, {width * format.element_bytes(), height});
    }
  }
  throw Failure{CUDA_ERROR_INVALID_VALUE};
}

void set_sampling(ptx::ImageDescriptor& image, const CUDA_TEXTURE_DESC& sampling,
                  bool is_linear_memory) {
  bool is_integer = image.channel_kind != ptx::ChannelKind::Float;
  image.normalized_values =
      is_integer && image.channel_bytes < 4 && !(sampling.flags & CU_TRSF_READ_AS_INTEGER);
  image.srgb = (sampling.flags & CU_TRSF_SRGB) != 0;
  if (is_linear_memory) {
    // It can only be fetched by index, and reads as zero beyond its ends.
    std::ranges::fill(image.address_modes, ptx::AddressMode::Border);
    return;
  }
  if (sampling.flags & CU_TRSF_SEAMLESS_CUBEMAP) refuse("seamless cubemap filtering");
  ensure(sampling.filterMode <= CU_TR_FILTER_MODE_LINEAR &&
         sampling.mipmapFilterMode <= CU_TR_FILTER_MODE_LINEAR);
  image.normalized_coordinates = (sampling.flags & CU_TRSF_NORMALIZED_COORDINATES) != 0;
  image.linear_filter = sampling.filterMode;
  image.linear_level_filter = sampling.mipmapFilterMode;
  std::ranges::transform(sampling.addressMode, image.address_modes, [](CUaddress_mode mode) {
    ensure(mode <= CU_TR_ADDRESS_MODE_BORDER);
    return static_cast<ptx::AddressMode>(mode);
  });
  std::ranges::transform(sampling.borderColor, image.border, std::bit_cast<uint32_t, float>);
  image.level_bias = sampling.mipmapLevelBias;
  image.min_level = sampling.minMipmapLevelClamp;
  image.max_level = sampling.maxMipmapLevelClamp;
}

template <class T>
void create_image(unsigned long long& handle, const ptx::ImageDescriptor& descriptor,
                  const CUDA_RESOURCE_DESC& resource, const CUDA_TEXTURE_DESC& sampling) {
  auto image = std::make_shared<T>();
  image->context = &current_context();
  image->resource = resource;
  image->sampling = sampling;
  image->descriptor = allocate_block(sizeof descriptor, image->context->device);
  std::memcpy(image->descriptor->begin, &descriptor, sizeof descriptor);
  handle = image->id = address_of(image->descriptor->begin);
  publish(std::move(image));
}

template <class T>
T& find_image(unsigned long long handle) {
  current_context();
  return find<T>(handle, CUDA_ERROR_INVALID_VALUE);
}

template <class T>
void destroy_image(unsigned long long handle) {
  if (handle == 0) return;
  const T& image = find_image<T>(handle);
  release_when_idle(image.descriptor);
  withdraw(image);
}

}  // namespace
}  // namespace heddle::driver

using namespace heddle;
using namespace heddle::driver;

CUresult cuTexObjectCreate(CUtexObject* texture, const CUDA_RESOURCE_DESC* resource,
                           const CUDA_TEXTURE_DESC* sampling, const CUDA_RESOURCE_VIEW_DESC* view) {
  return call([&] {
    if (view) refuse("resource views");
    ptx::ImageDescriptor descriptor = describe(required(resource));
    set_sampling(descriptor, required(sampling), resource->resType == CU_RESOURCE_TYPE_LINEAR);
    create_image<Texture>(required(texture), descriptor, *resource, *sampling);
  });
}

CUresult cuTexObjectDestroy(CUtexObject texture) {
  return call([&] { destroy_image<Texture>(texture); });
}

CUresult cuTexObjectGetResourceDesc(CUDA_RESOURCE_DESC* resource, CUtexObject texture) {
  return call([&] { required(resource) = find_image<Texture>(texture).resource; });
}

CUresult cuTexObjectGetTextureDesc(CUDA_TEXTURE_DESC* sampling, CUtexObject texture) {
  return call([&] { required(sampling) = find_image<Texture>(texture).sampling; });
}

CUresult cuSurfObjectCreate(CUsurfObject* surface, const CUDA_RESOURCE_DESC* resource) {
  return call([&] {
    ensure(required(resource).resType == CU_RESOURCE_TYPE_ARRAY);
    create_image<Surface>(required(surface), describe(*resource), *resource, {});
  });
}

CUresult cuSurfObjectDestroy(CUsurfObject surface) {
  return call([&] { destroy_image<Surface>(surface); });
}

CUresult cuSurfObjectGetResourceDesc(CUDA_RESOURCE_DESC* resource, CUsurfObject surface) {
  return call([&] { required(resource) = find_image<Surface>(surface).resource; });
}
