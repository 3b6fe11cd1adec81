// Texture and surface objects.

#include <algorithm>

#include "runtime/array.h"

namespace heddle::runtime {
namespace {

using runtime::from_driver;
using runtime::to_driver;

CUDA_RESOURCE_DESC to_driver(const cudaResourceDesc& resource) {
  CUDA_RESOURCE_DESC out;
  std::memset(&out, 0, sizeof out);  // The union's unused bytes too.
  out.resType = alike<CUresourcetype>(resource.resType);
  switch (resource.resType) {
    case cudaResourceTypeArray: out.res.array = {to_driver(resource.res.array.array)}; return out;
    case cudaResourceTypeMipmappedArray:
      out.res.mipmap = {to_driver(resource.res.mipmap.mipmap)};
      return out;
    case cudaResourceTypeLinear: {
      const auto& [data, format, bytes] = resource.res.linear;
      auto [channel, count] = to_driver(format);
      out.res.linear = {address_of(data), channel, count, bytes};
      return out;
    }
    case cudaResourceTypePitch2D: {
      const auto& [data, format, width, height, pitch] = resource.res.pitch2D;
      auto [channel, count] = to_driver(format);
      out.res.pitch2D = {address_of(data), channel, count, width, height, pitch};
      return out;
    }
  }
  throw Failure{cudaErrorInvalidValue};
}

cudaResourceDesc from_driver(const CUDA_RESOURCE_DESC& resource) {
  cudaResourceDesc out = {alike<cudaResourceType>(resource.resType)};
  switch (resource.resType) {
    case CU_RESOURCE_TYPE_ARRAY: out.res.array = {from_driver(resource.res.array.hArray)}; break;
    case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY:
      out.res.mipmap = {
          reinterpret_cast<cudaMipmappedArray_t>(resource.res.mipmap.hMipmappedArray)};
      break;
    case CU_RESOURCE_TYPE_LINEAR: {
      const auto& [data, channel, count, bytes] = resource.res.linear;
      out.res.linear = {pointer_to(data), from_driver({channel, count}), bytes};
      break;
    }
    case CU_RESOURCE_TYPE_PITCH2D: {
      const auto& [data, channel, count, width, height, pitch] = resource.res.pitch2D;
      out.res.pitch2D = {pointer_to(data), from_driver({channel, count}), width, height, pitch};
      break;
    }
  }
  return out;
}

cudaChannelFormatDesc format_of(const CUDA_RESOURCE_DESC& resource) {
  if (resource.resType == CU_RESOURCE_TYPE_LINEAR) return from_driver(resource).res.linear.desc;
  if (resource.resType == CU_RESOURCE_TYPE_PITCH2D) return from_driver(resource).res.pitch2D.desc;
  CUarray array = resource.res.array.hArray;
  if (resource.resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY) {
    check(cuMipmappedArrayGetLevel(&array, resource.res.mipmap.hMipmappedArray, 0));
  }
  CUDA_ARRAY3D_DESCRIPTOR shape = shape_of(array);
  return from_driver({shape.Format, shape.NumChannels});
}

CUDA_TEXTURE_DESC to_driver(const cudaTextureDesc& sampling, const cudaChannelFormatDesc& format) {
  bool is_float = format.f == cudaChannelFormatKindFloat;
  bool reads_elements = sampling.readMode == cudaReadModeElementType;
  ensure(reads_elements || (!is_float && format.x <= 16), cudaErrorInvalidNormSetting);
  ensure(is_float || !reads_elements || sampling.filterMode != cudaFilterModeLinear,
         cudaErrorInvalidFilterSetting);

  CUDA_TEXTURE_DESC out = {
      .filterMode = alike<CUfilter_mode>(sampling.filterMode),
      .maxAnisotropy = sampling.maxAnisotropy,
      .mipmapFilterMode = alike<CUfilter_mode>(sampling.mipmapFilterMode),
      .mipmapLevelBias = sampling.mipmapLevelBias,
      .minMipmapLevelClamp = sampling.minMipmapLevelClamp,
      .maxMipmapLevelClamp = sampling.maxMipmapLevelClamp,
  };
  std::ranges::transform(sampling.addressMode, out.addressMode,
                         alike<CUaddress_mode, cudaTextureAddressMode>);
  std::ranges::copy(sampling.borderColor, out.borderColor);
  if (reads_elements && !is_float) out.flags |= CU_TRSF_READ_AS_INTEGER;
  if (sampling.normalizedCoords) out.flags |= CU_TRSF_NORMALIZED_COORDINATES;
  if (sampling.sRGB) out.flags |= CU_TRSF_SRGB;
  if (sampling.disableTrilinearOptimization) out.flags |= CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION;
  if (sampling.seamlessCubemap) out.flags |= CU_TRSF_SEAMLESS_CUBEMAP;
  return out;
}

cudaTextureDesc from_driver(const CUDA_TEXTURE_DESC& sampling,
                            const cudaChannelFormatDesc& format) {
  auto has = [&](unsigned flag) { return (sampling.flags & flag) != 0; };
  bool reads_elements =
      has(CU_TRSF_READ_AS_INTEGER) || format.f == cudaChannelFormatKindFloat || format.x > 16;
  cudaTextureDesc out = {
      .filterMode = alike<cudaTextureFilterMode>(sampling.filterMode),
      .readMode = reads_elements ? cudaReadModeElementType : cudaReadModeNormalizedFloat,
      .sRGB = has(CU_TRSF_SRGB),
      .normalizedCoords = has(CU_TRSF_NORMALIZED_COORDINATES),
      .maxAnisotropy = sampling.maxAnisotropy,
      .mipmapFilterMode = alike<cudaTextureFilterMode>(sampling.mipmapFilterMode),
      .mipmapLevelBias = sampling.mipmapLevelBias,
      .minMipmapLevelClamp = sampling.minMipmapLevelClamp,
      .maxMipmapLevelClamp = sampling.maxMipmapLevelClamp,
      .disableTrilinearOptimization = has(CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION),
      .seamlessCubemap = has(CU_TRSF_SEAMLESS_CUBEMAP),
  };
  std::ranges::transform(sampling.addressMode, out.addressMode,
                         alike<cudaTextureAddressMode, CUaddress_mode>);
  std::ranges::copy(sampling.borderColor, out.borderColor);
  return out;
}

}  // namespace
}  // namespace heddle::runtime

using namespace heddle::runtime;

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling,
                                    const cudaResourceViewDesc* view) {
  return call([&] {
    CUDA_RESOURCE_DESC source = to_driver(required(resource));
    CUDA_TEXTURE_DESC sampler = to_driver(required(sampling), format_of(source));
    return cuTexObjectCreate(&required(texture), &source, &sampler,
                             reinterpret_cast<const CUDA_RESOURCE_VIEW_DESC*>(view));
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return call([&] { return cuTexObjectDestroy(texture); });
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaTextureObject_t texture) {
  return call([&] {
    CUDA_RESOURCE_DESC source;
    check(cuTexObjectGetResourceDesc(&source, texture));
    required(resource) = from_driver(source);
  });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampling,
                                            cudaTextureObject_t texture) {
  return call([&] {
    CUDA_RESOURCE_DESC source;
    CUDA_TEXTURE_DESC sampler;
    check(cuTexObjectGetResourceDesc(&source, texture));
    check(cuTexObjectGetTextureDesc(&sampler, texture));
    required(sampling) = from_driver(sampler, format_of(source));
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface,
                                    const cudaResourceDesc* resource) {
  return call([&] {
    CUDA_RESOURCE_DESC source = to_driver(required(resource));
    return cuSurfObjectCreate(&required(surface), &source);
  });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return call([&] { return cuSurfObjectDestroy(surface); });
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaSurfaceObject_t surface) {
  return call([&] {
    CUDA_RESOURCE_DESC source;
    check(cuSurfObjectGetResourceDesc(&source, surface));
    required(resource) = from_driver(source);
  });
}
