// Reads and writes through surface objects. The x coordinate counts bytes, and an element is any
// type of 1, 2, 4, 8 or 16 bytes, which moves unconverted.
#pragma once

#include "../cuda_runtime_api.h"

namespace __heddle {

// An element's bytes, as the registers of the instruction that moves that many.
template <unsigned _Bytes>
union SurfaceElement {
  static_assert(_Bytes <= 16 && (_Bytes & (_Bytes - 1)) == 0,
                "a surface's element has 1, 2, 4, 8 or 16 bytes");
  unsigned short narrow;
  unsigned words[4];
};

}  // namespace __heddle

#define __HEDDLE_UNWRAP(...) __VA_ARGS__

// One instruction, in each boundary mode. `before` and `after` surround the mode's name.
#define __HEDDLE_IN_MODE(before, after, ...)                                             \
  switch (__mode) {                                                                      \
    case cudaBoundaryModeZero: asm volatile(before ".zero " after __VA_ARGS__); break;   \
    case cudaBoundaryModeClamp: asm volatile(before ".clamp " after __VA_ARGS__); break; \
    default: asm volatile(before ".trap " after __VA_ARGS__);                            \
  }
#define __HEDDLE_ADDRESS(coordinates) "[%[s], {" coordinates "}]"
#define __HEDDLE_INPUTS [s] "l"(__surface), [x] "r"(__x), [y] "r"(__y), [z] "r"(__z)

#define __HEDDLE_MOVE(geometry, coordinates, bytes, type, registers, outputs, inputs)                                                 \
  __HEDDLE_DEVICE__ void load(SurfaceElement<bytes>& __e, cudaSurfaceObject_t __surface,                                              \
                              cudaSurfaceBoundaryMode __mode, int __x, int __y = 0,                                                   \
                              int __z = 0){__HEDDLE_IN_MODE(                                                                          \
      "suld.b." geometry type,                                                                                                        \
      registers ", " __HEDDLE_ADDRESS(coordinates) ";", : __HEDDLE_UNWRAP outputs:__HEDDLE_INPUTS : "memory")} __HEDDLE_DEVICE__ void \
      store(const SurfaceElement<bytes>& __e, cudaSurfaceObject_t __surface,                                                          \
            cudaSurfaceBoundaryMode __mode, int __x, int __y = 0, int __z = 0) {                                                      \
    __HEDDLE_IN_MODE("sust.b." geometry type,                                                                                         \
                     __HEDDLE_ADDRESS(coordinates) ", " registers ";", : : __HEDDLE_UNWRAP inputs,                                    \
                     __HEDDLE_INPUTS : "memory")                                                                                      \
  }
#define __HEDDLE_NARROW(c) (c(__e.narrow))
#define __HEDDLE_WORDS_1(c) (c(__e.words[0]))
#define __HEDDLE_WORDS_2(c) (c(__e.words[0]), c(__e.words[1]))
#define __HEDDLE_WORDS_4(c) (c(__e.words[0]), c(__e.words[1]), c(__e.words[2]), c(__e.words[3]))

#define __HEDDLE_GEOMETRY(Name, geometry, coordinates)                                     \
  struct Name {                                                                            \
    __HEDDLE_MOVE(geometry, coordinates, 1, ".b8", "{%0}", __HEDDLE_NARROW("=h"),          \
                  __HEDDLE_NARROW("h"))                                                    \
    __HEDDLE_MOVE(geometry, coordinates, 2, ".b16", "{%0}", __HEDDLE_NARROW("=h"),         \
                  __HEDDLE_NARROW("h"))                                                    \
    __HEDDLE_MOVE(geometry, coordinates, 4, ".b32", "{%0}", __HEDDLE_WORDS_1("=r"),        \
                  __HEDDLE_WORDS_1("r"))                                                   \
    __HEDDLE_MOVE(geometry, coordinates, 8, ".v2.b32", "{%0, %1}", __HEDDLE_WORDS_2("=r"), \
                  __HEDDLE_WORDS_2("r"))                                                   \
    __HEDDLE_MOVE(geometry, coordinates, 16, ".v4.b32", "{%0, %1, %2, %3}",                \
                  __HEDDLE_WORDS_4("=r"), __HEDDLE_WORDS_4("r"))                           \
  };

namespace __heddle {
// A layer comes first, and three coordinates are padded to four.
__HEDDLE_GEOMETRY(Surface1d, "1d", "%[x]")
__HEDDLE_GEOMETRY(Surface2d, "2d", "%[x], %[y]")
__HEDDLE_GEOMETRY(Surface3d, "3d", "%[x], %[y], %[z], %[z]")
__HEDDLE_GEOMETRY(Surface1dLayered, "a1d", "%[y], %[x]")
__HEDDLE_GEOMETRY(Surface2dLayered, "a2d", "%[z], %[x], %[y], %[y]")
}  // namespace __heddle

#define __HEDDLE_PLACE(parameters)                           \
  cudaSurfaceObject_t __surface, __HEDDLE_UNWRAP parameters, \
      cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap

#define __HEDDLE_SURFACE(name, Geometry, parameters, ...)                            \
  template <class _Element>                                                          \
  __HEDDLE_DEVICE__ void name##read(_Element* __out, __HEDDLE_PLACE(parameters)) {   \
    __heddle::SurfaceElement<sizeof(_Element)> __e;                                  \
    __heddle::Geometry::load(__e, __surface, __mode, __VA_ARGS__);                   \
    __builtin_memcpy(__out, &__e, sizeof(_Element));                                 \
  }                                                                                  \
  template <class _Element>                                                          \
  __HEDDLE_DEVICE__ _Element name##read(__HEDDLE_PLACE(parameters)) {                \
    _Element __value;                                                                \
    name##read(&__value, __surface, __VA_ARGS__, __mode);                            \
    return __value;                                                                  \
  }                                                                                  \
  template <class _Element>                                                          \
  __HEDDLE_DEVICE__ void name##write(_Element __value, __HEDDLE_PLACE(parameters)) { \
    __heddle::SurfaceElement<sizeof(_Element)> __e = {};                             \
    __builtin_memcpy(&__e, &__value, sizeof(_Element));                              \
    __heddle::Geometry::store(__e, __surface, __mode, __VA_ARGS__);                  \
  }
__HEDDLE_SURFACE(surf1D, Surface1d, (int __x), __x)
__HEDDLE_SURFACE(surf2D, Surface2d, (int __x, int __y), __x, __y)
__HEDDLE_SURFACE(surf3D, Surface3d, (int __x, int __y, int __z), __x, __y, __z)
__HEDDLE_SURFACE(surf1DLayered, Surface1dLayered, (int __x, int __layer), __x, __layer)
__HEDDLE_SURFACE(surf2DLayered, Surface2dLayered, (int __x, int __y, int __layer), __x, __y,
                 __layer)
// A cube's faces are layers, six to a cube.
__HEDDLE_SURFACE(surfCubemap, Surface2dLayered, (int __x, int __y, int __face), __x, __y, __face)
__HEDDLE_SURFACE(surfCubemapLayered, Surface2dLayered, (int __x, int __y, int __face), __x, __y,
                 __face)

#undef __HEDDLE_SURFACE
#undef __HEDDLE_PLACE
#undef __HEDDLE_GEOMETRY
#undef __HEDDLE_WORDS_4
#undef __HEDDLE_WORDS_2
#undef __HEDDLE_WORDS_1
#undef __HEDDLE_NARROW
#undef __HEDDLE_MOVE
#undef __HEDDLE_INPUTS
#undef __HEDDLE_ADDRESS
#undef __HEDDLE_IN_MODE
#undef __HEDDLE_UNWRAP
