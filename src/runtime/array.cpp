#include "runtime/array.h"

#include <initializer_list>

namespace heddle::runtime {
namespace {

struct ChannelFormat {
  CUarray_format name;
  cudaChannelFormatKind kind;
  int bits;
};

constexpr ChannelFormat kChannelFormats[] = {
    {CU_AD_FORMAT_UNSIGNED_INT8, cudaChannelFormatKindUnsigned, 8},
    {CU_AD_FORMAT_UNSIGNED_INT16, cudaChannelFormatKindUnsigned, 16},
    {CU_AD_FORMAT_UNSIGNED_INT32, cudaChannelFormatKindUnsigned, 32},
    {CU_AD_FORMAT_SIGNED_INT8, cudaChannelFormatKindSigned, 8},
    {CU_AD_FORMAT_SIGNED_INT16, cudaChannelFormatKindSigned, 16},
    {CU_AD_FORMAT_SIGNED_INT32, cudaChannelFormatKindSigned, 32},
    {CU_AD_FORMAT_HALF, cudaChannelFormatKindFloat, 16},
    {CU_AD_FORMAT_FLOAT, cudaChannelFormatKindFloat, 32},
};

cudaChannelFormatDesc describe(const ChannelFormat& channel, unsigned count) {
  auto bits = [&](unsigned index) { return index < count ? channel.bits : 0; };
  return {bits(0), bits(1), bits(2), bits(3), channel.kind};
}

CUDA_ARRAY3D_DESCRIPTOR make_shape(const cudaChannelFormatDesc* format, cudaExtent extent,
                                   unsigned flags) {
  auto [channel, channel_count] = to_driver(required(format));
  return {extent.width, extent.height, extent.depth, channel, channel_count, flags};
}

}  // namespace

Format to_driver(const cudaChannelFormatDesc& format) {
  for (const ChannelFormat& channel : kChannelFormats) {
    for (unsigned count : {1, 2, 4}) {
      cudaChannelFormatDesc known = describe(channel, count);
      if (std::memcmp(&known, &format, sizeof format) == 0) return {channel.name, count};
    }
  }
  throw Failure{cudaErrorInvalidChannelDescriptor};
}

cudaChannelFormatDesc from_driver(Format format) {
  for (const ChannelFormat& channel : kChannelFormats) {
    if (channel.name == format.channel) return describe(channel, format.channel_count);
  }
  throw Failure{cudaErrorInvalidChannelDescriptor};
}

CUDA_ARRAY3D_DESCRIPTOR shape_of(CUarray array) {
  CUDA_ARRAY3D_DESCRIPTOR shape;
  check(cuArray3DGetDescriptor(&shape, array));
  return shape;
}

size_t element_bytes(const CUDA_ARRAY3D_DESCRIPTOR& shape) {
  return from_driver({shape.Format, shape.NumChannels}).x / 8 * shape.NumChannels;
}

}  // namespace heddle::runtime

using namespace heddle::runtime;

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned int flags) {
  return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                              cudaExtent extent, unsigned int flags) {
  return call([&] {
    required(array) = nullptr;
    CUDA_ARRAY3D_DESCRIPTOR shape = make_shape(format, extent, flags);
    return cuArray3DCreate(alike_pointer<CUarray>(array), &shape);
  });
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return call([&] { return array ? cuArrayDestroy(to_driver(array)) : CUDA_SUCCESS; });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned int* flags,
                             cudaArray_t array) {
  return call([&] {
    CUDA_ARRAY3D_DESCRIPTOR shape = shape_of(to_driver(array));
    if (format) *format = from_driver({shape.Format, shape.NumChannels});
    if (extent) *extent = {shape.Width, shape.Height, shape.Depth};
    if (flags) *flags = shape.Flags;
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return call([&] {
    return cudaArrayGetInfo(&required(format), nullptr, nullptr, const_cast<cudaArray_t>(array));
  });
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* mipmap,
                                     const cudaChannelFormatDesc* format, cudaExtent extent,
                                     unsigned int levels, unsigned int flags) {
  return call([&] {
    CUDA_ARRAY3D_DESCRIPTOR shape = make_shape(format, extent, flags);
    return cuMipmappedArrayCreate(alike_pointer<CUmipmappedArray>(mipmap), &shape, levels);
  });
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* array, cudaMipmappedArray_const_t mipmap,
                                       unsigned int level) {
  return call([&] {
    return cuMipmappedArrayGetLevel(alike_pointer<CUarray>(array), to_driver(mipmap), level);
  });
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap) {
  return call([&] { return mipmap ? cuMipmappedArrayDestroy(to_driver(mipmap)) : CUDA_SUCCESS; });
}
