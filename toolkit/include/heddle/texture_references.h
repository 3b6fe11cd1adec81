// The C++ side of texture and surface references. Newer programs use the names `texture` and
// `surface` for things of their own, so `heddle cc` looks here only for a name that is undeclared.
#pragma once

#include "runtime_templates.h"
#include "surface_functions.h"
#include "texture_functions.h"

// On the device, a variable of these types is just the handle of the object that is bound to it.
namespace __heddle_legacy {

template <class _Texel, int _Shape = cudaTextureType1D,
          cudaTextureReadMode _Mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type, deprecated("use a texture object"))) texture
    : textureReference {
  texture(int __normalized = 0, cudaTextureFilterMode __filter = cudaFilterModePoint,
          cudaTextureAddressMode __address = cudaAddressModeClamp,
          cudaChannelFormatDesc __format = cudaCreateChannelDesc<_Texel>())
      : textureReference{__normalized, __filter, {__address, __address, __address}, __format} {
    __read_mode = _Mode;
  }
};

template <class _Element, int _Shape = 1>
struct __attribute__((device_builtin_surface_type, deprecated("use a surface object"))) surface
    : surfaceReference {
  __device__ operator cudaSurfaceObject_t() const {
    return *reinterpret_cast<const cudaSurfaceObject_t*>(this);
  }
};

// What a read returns: the texel, or as many floats as it has channels.
template <class _Texel, cudaTextureReadMode _Mode,
          int _Channels = sizeof(_Texel) / sizeof(typename __heddle::ChannelOf<_Texel>::Type)>
struct Sample {
  using Type = _Texel;
};

#define __HEDDLE_NORMALIZED(channels, Floats)                    \
  template <class _Texel>                                        \
  struct Sample<_Texel, cudaReadModeNormalizedFloat, channels> { \
    using Type = Floats;                                         \
  };
__HEDDLE_NORMALIZED(1, float)
__HEDDLE_NORMALIZED(2, float2)
__HEDDLE_NORMALIZED(4, float4)
#undef __HEDDLE_NORMALIZED

// Declared only, to name the vector of four such channels.
__device__ char4 four_of(char);
__device__ char4 four_of(signed char);
__device__ uchar4 four_of(unsigned char);
__device__ short4 four_of(short);
__device__ ushort4 four_of(unsigned short);
__device__ int4 four_of(int);
__device__ uint4 four_of(unsigned);
__device__ float4 four_of(float);

}  // namespace __heddle_legacy

#define __HEDDLE_SAMPLE typename __heddle_legacy::Sample<_Texel, _Mode>::Type
#define __HEDDLE_READ_AS(name, ...)                                                     \
  template <class _Texel, int _Shape, cudaTextureReadMode _Mode, class... _Arguments>   \
  __HEDDLE_DEVICE__ __VA_ARGS__ name(                                                   \
      const __heddle_legacy::texture<_Texel, _Shape, _Mode>& __reference,               \
      _Arguments... __arguments) {                                                      \
    return name<__VA_ARGS__>(reinterpret_cast<const cudaTextureObject_t&>(__reference), \
                             __arguments...);                                           \
  }
#define __HEDDLE_READ(name)                    \
  __HEDDLE_READ_AS(name, __HEDDLE_SAMPLE)      \
  __HEDDLE_READ_AS(name##Lod, __HEDDLE_SAMPLE) \
  __HEDDLE_READ_AS(name##Grad, __HEDDLE_SAMPLE)
__HEDDLE_READ(tex1D)
__HEDDLE_READ(tex2D)
__HEDDLE_READ(tex3D)
__HEDDLE_READ(tex1DLayered)
__HEDDLE_READ(tex2DLayered)
__HEDDLE_READ(texCubemap)
__HEDDLE_READ(texCubemapLayered)
__HEDDLE_READ_AS(tex1Dfetch, __HEDDLE_SAMPLE)
__HEDDLE_READ_AS(tex2Dgather, decltype(__heddle_legacy::four_of(
                                  typename __heddle::ChannelOf<__HEDDLE_SAMPLE>::Type())))
#undef __HEDDLE_READ
#undef __HEDDLE_READ_AS
#undef __HEDDLE_SAMPLE

inline cudaError_t cudaBindTexture(size_t* __offset, const textureReference& __reference,
                                   const void* __memory, const cudaChannelFormatDesc& __format,
                                   size_t __bytes = ~size_t(0)) {
  return cudaBindTexture(__offset, &__reference, __memory, &__format, __bytes);
}

inline cudaError_t cudaBindTexture(size_t* __offset, const textureReference& __reference,
                                   const void* __memory, size_t __bytes = ~size_t(0)) {
  return cudaBindTexture(__offset, __reference, __memory, __reference.channelDesc, __bytes);
}

inline cudaError_t cudaBindTexture2D(size_t* __offset, const textureReference& __reference,
                                     const void* __memory, const cudaChannelFormatDesc& __format,
                                     size_t __width, size_t __height, size_t __pitch) {
  return cudaBindTexture2D(__offset, &__reference, __memory, &__format, __width, __height, __pitch);
}

inline cudaError_t cudaBindTexture2D(size_t* __offset, const textureReference& __reference,
                                     const void* __memory, size_t __width, size_t __height,
                                     size_t __pitch) {
  return cudaBindTexture2D(__offset, __reference, __memory, __reference.channelDesc, __width,
                           __height, __pitch);
}

inline cudaError_t cudaUnbindTexture(const textureReference& __reference) {
  return cudaUnbindTexture(&__reference);
}

// An array knows its own format, so the one that is passed does not matter.
#define __HEDDLE_BIND_ARRAY(name, Reference, Array)                     \
  inline cudaError_t name(const Reference& __reference, Array __array,  \
                          const cudaChannelFormatDesc& __format = {}) { \
    return name(&__reference, __array, &__format);                      \
  }
__HEDDLE_BIND_ARRAY(cudaBindTextureToArray, textureReference, cudaArray_const_t)
__HEDDLE_BIND_ARRAY(cudaBindTextureToMipmappedArray, textureReference, cudaMipmappedArray_const_t)
__HEDDLE_BIND_ARRAY(cudaBindSurfaceToArray, surfaceReference, cudaArray_const_t)
#undef __HEDDLE_BIND_ARRAY
