/* The runtime API and, in CUDA source, the whole language. `heddle cc` includes this first. */
#pragma once
/* Only a system header may declare __device__ overloads of the standard library's functions. */
#pragma GCC system_header

/* Programs test this name to learn that the runtime API is declared. */
#define __CUDA_RUNTIME_H__

#include "heddle/qualifiers.h"

#ifdef __HEDDLE_CUDA__
/* As in cuda.h. Libraries expect it wherever Clang compiles CUDA. */
#define CUDA_VERSION 13000

/* Clang takes a constexpr function for __host__ __device__ unless a __device__ overload precedes
   it, so ours come before any standard header. */
#include "heddle/integer_math.h"
#include "heddle/math_declarations.h"
#endif

#include "cuda_runtime_api.h"
#include "vector_functions.h"
#include "vector_types.h"

#ifdef __HEDDLE_CUDA__
#include "heddle/builtin_variables.h"
#include "heddle/c_library.h"
#include "heddle/math.h"

#include "heddle/address_spaces.h"
#include "heddle/atomics.h"
#include "heddle/cached_access.h"
#include "heddle/device_runtime.h"
#include "heddle/integer_intrinsics.h"
#include "heddle/ordered_atomics.h"
#include "heddle/packed_integers.h"
#include "heddle/surface_functions.h"
#include "heddle/synchronization.h"
#include "heddle/texture_functions.h"
#include "heddle/texture_references.h"
#include "heddle/warp.h"
#endif

#ifdef __cplusplus
#include "heddle/runtime_templates.h"
#endif
