// Reads through texture objects. Each function returns a texel, or stores it through a pointer.
#pragma once

#include "../cuda_runtime_api.h"

namespace __heddle {

// The register that carries a channel of this type. Other types cannot be in a texel.
__device__ float channel_register(float);
__device__ int channel_register(char);
__device__ int channel_register(signed char);
__device__ int channel_register(short);
__device__ int channel_register(int);
__device__ unsigned channel_register(unsigned char);
__device__ unsigned channel_register(unsigned short);
__device__ unsigned channel_register(unsigned);

template <class _Texel, bool = __is_class(_Texel)>
struct ChannelOf {
  using Type = _Texel;
};

template <class _Texel>
struct ChannelOf<_Texel, true> {
  using Type = decltype(_Texel::x);
};

// The four registers that a texture instruction fills, of which a texel takes the first few.
template <class _Texel>
struct TexelRegisters {
  using Channel = typename ChannelOf<_Texel>::Type;
  decltype(channel_register(Channel())) values[4];

  __device__ __forceinline__ _Texel texel() const {
    const Channel channels[] = {Channel(values[0]), Channel(values[1]), Channel(values[2]),
                                Channel(values[3])};
    _Texel result;
    __builtin_memcpy(&result, channels, sizeof result);
    return result;
  }
};

}  // namespace __heddle

#define __HEDDLE_UNWRAP(...) __VA_ARGS__

// In `operands`, %4 is the texture and the inputs follow from %5.
#define __HEDDLE_SAMPLE_AS(Register, type, constraint, name, parameters, opcode, operands, ...) \
  __HEDDLE_DEVICE__ void name(Register(&__r)[4], cudaTextureObject_t __texture,                 \
                              __HEDDLE_UNWRAP parameters) {                                     \
    asm(opcode ".v4." type operands ";"                                                         \
        : constraint(__r[0]), constraint(__r[1]), constraint(__r[2]), constraint(__r[3])        \
        : "l"(__texture), __VA_ARGS__);                                                         \
  }
#define __HEDDLE_SAMPLER(name, ...)                            \
  namespace __heddle {                                         \
  __HEDDLE_SAMPLE_AS(float, "f32", "=f", name, __VA_ARGS__)    \
  __HEDDLE_SAMPLE_AS(int, "s32", "=r", name, __VA_ARGS__)      \
  __HEDDLE_SAMPLE_AS(unsigned, "u32", "=r", name, __VA_ARGS__) \
  }
#define __HEDDLE_AT(coordinates) ".f32 {%0, %1, %2, %3}, [%4, {" coordinates "}]"

#define __HEDDLE_TEXTURE(name, parameters, arguments, ...)                                   \
  __HEDDLE_SAMPLER(name, parameters, __VA_ARGS__)                                            \
  template <class _Texel>                                                                    \
  __HEDDLE_DEVICE__ _Texel name(cudaTextureObject_t __texture, __HEDDLE_UNWRAP parameters) { \
    __heddle::TexelRegisters<_Texel> __registers;                                            \
    __heddle::name(__registers.values, __texture, __HEDDLE_UNWRAP arguments);                \
    return __registers.texel();                                                              \
  }                                                                                          \
  template <class _Texel>                                                                    \
  __HEDDLE_DEVICE__ void name(_Texel* __out, cudaTextureObject_t __texture,                  \
                              __HEDDLE_UNWRAP parameters) {                                  \
    *__out = name<_Texel>(__texture, __HEDDLE_UNWRAP arguments);                             \
  }

// A shape's three functions: plain, at a level of detail, and with the level from two gradients.
#define __HEDDLE_SHAPE(name, geometry, parameters, arguments, coordinates, Gradient, gradients, \
                       ...)                                                                     \
  __HEDDLE_TEXTURE(name, parameters, arguments, "tex." geometry, __HEDDLE_AT(coordinates),      \
                   __VA_ARGS__)                                                                 \
  __HEDDLE_TEXTURE(name##Lod, (__HEDDLE_UNWRAP parameters, float __level),                      \
                   (__HEDDLE_UNWRAP arguments, __level), "tex.level." geometry,                 \
                   __HEDDLE_AT(coordinates) ", %[level]", __VA_ARGS__, [level] "f"(__level))    \
  __HEDDLE_TEXTURE(name##Grad, (__HEDDLE_UNWRAP parameters, Gradient __dx, Gradient __dy),      \
                   (__HEDDLE_UNWRAP arguments, __dx, __dy), "tex.grad." geometry,               \
                   __HEDDLE_AT(coordinates) gradients##_TEXT, __VA_ARGS__, gradients)

// clang-format off
#define __HEDDLE_GRADIENTS_1 [a] "f"(__dx), [b] "f"(__dy)
#define __HEDDLE_GRADIENTS_1_TEXT ", {%[a]}, {%[b]}"
#define __HEDDLE_GRADIENTS_2 [a] "f"(__dx.x), [b] "f"(__dx.y), [c] "f"(__dy.x), [d] "f"(__dy.y)
#define __HEDDLE_GRADIENTS_2_TEXT ", {%[a], %[b]}, {%[c], %[d]}"
#define __HEDDLE_GRADIENTS_3 __HEDDLE_GRADIENTS_2, [e] "f"(__dx.z), [f] "f"(__dy.z)
#define __HEDDLE_GRADIENTS_3_TEXT ", {%[a], %[b], %[e], %[e]}, {%[c], %[d], %[f], %[f]}"

// A layer comes first, and three coordinates are padded to four.
__HEDDLE_SHAPE(tex1D, "1d", (float __x), (__x),
               "%5", float, __HEDDLE_GRADIENTS_1, "f"(__x))
__HEDDLE_SHAPE(tex2D, "2d", (float __x, float __y), (__x, __y),
               "%5, %6", float2, __HEDDLE_GRADIENTS_2, "f"(__x), "f"(__y))
__HEDDLE_SHAPE(tex3D, "3d", (float __x, float __y, float __z), (__x, __y, __z),
               "%5, %6, %7, %7", float4, __HEDDLE_GRADIENTS_3, "f"(__x), "f"(__y), "f"(__z))
__HEDDLE_SHAPE(tex1DLayered, "a1d", (float __x, int __layer), (__x, __layer),
               "%5, %6", float, __HEDDLE_GRADIENTS_1, "r"(__layer), "f"(__x))
__HEDDLE_SHAPE(tex2DLayered, "a2d", (float __x, float __y, int __layer), (__x, __y, __layer),
               "%5, %6, %7, %7", float2, __HEDDLE_GRADIENTS_2, "r"(__layer), "f"(__x), "f"(__y))
__HEDDLE_SHAPE(texCubemap, "cube", (float __x, float __y, float __z), (__x, __y, __z),
               "%5, %6, %7, %7", float4, __HEDDLE_GRADIENTS_3, "f"(__x), "f"(__y), "f"(__z))
__HEDDLE_SHAPE(texCubemapLayered, "acube", (float __x, float __y, float __z, int __layer),
               (__x, __y, __z, __layer), "%5, %6, %7, %8", float4, __HEDDLE_GRADIENTS_3,
               "r"(__layer), "f"(__x), "f"(__y), "f"(__z))

__HEDDLE_TEXTURE(tex1Dfetch, (int __index), (__index),
                 "tex.1d", ".s32 {%0, %1, %2, %3}, [%4, {%5}]", "r"(__index))
// clang-format on

#define __HEDDLE_GATHER(channel)                                                     \
  __HEDDLE_SAMPLER(gather_##channel, (float __x, float __y), "tld4." #channel ".2d", \
                   __HEDDLE_AT("%5, %6"), "f"(__x), "f"(__y))
__HEDDLE_GATHER(r)
__HEDDLE_GATHER(g)
__HEDDLE_GATHER(b)
__HEDDLE_GATHER(a)

// One channel of each of the four texels that linear filtering would blend.
template <class _Texel>
__HEDDLE_DEVICE__ _Texel tex2Dgather(cudaTextureObject_t __texture, float __x, float __y,
                                     int __channel = 0) {
  __heddle::TexelRegisters<_Texel> __registers;
  switch (__channel) {
    case 1: __heddle::gather_g(__registers.values, __texture, __x, __y); break;
    case 2: __heddle::gather_b(__registers.values, __texture, __x, __y); break;
    case 3: __heddle::gather_a(__registers.values, __texture, __x, __y); break;
    default: __heddle::gather_r(__registers.values, __texture, __x, __y);
  }
  return __registers.texel();
}

template <class _Texel>
__HEDDLE_DEVICE__ void tex2Dgather(_Texel* __out, cudaTextureObject_t __texture, float __x,
                                   float __y, int __channel = 0) {
  *__out = tex2Dgather<_Texel>(__texture, __x, __y, __channel);
}

#undef __HEDDLE_GATHER
#undef __HEDDLE_GRADIENTS_1
#undef __HEDDLE_GRADIENTS_1_TEXT
#undef __HEDDLE_GRADIENTS_2
#undef __HEDDLE_GRADIENTS_2_TEXT
#undef __HEDDLE_GRADIENTS_3
#undef __HEDDLE_GRADIENTS_3_TEXT
#undef __HEDDLE_SHAPE
#undef __HEDDLE_TEXTURE
#undef __HEDDLE_AT
#undef __HEDDLE_SAMPLER
#undef __HEDDLE_SAMPLE_AS
#undef __HEDDLE_UNWRAP
