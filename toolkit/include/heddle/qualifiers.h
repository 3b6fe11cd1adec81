/* CUDA's execution-space and memory-space qualifiers. They mean nothing to a host compiler. */
#pragma once

#if defined(__CUDA__) && defined(__clang__)

#define __HEDDLE_CUDA__ 1

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
/* Clang's own attribute, except that the variable's class may have a constructor. */
#if __has_attribute(heddle_shared)
#define __shared__ __attribute__((heddle_shared))
#else
#define __shared__ __attribute__((shared))
#endif
#define __constant__ __attribute__((constant))
/* Clang has no managed variables, so `heddle cc` rewrites those in this section. */
#define __managed__ __attribute__((device, section("heddle.managed")))
/* Clang's lambdas have none of the limits of nvcc's, which is what these ask about. */
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false
#define __grid_constant__ __attribute__((grid_constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __cluster_dims__(...) \
  __attribute__((unavailable("Heddle does not support thread block clusters")))

#else

#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __grid_constant__
#define __launch_bounds__(...)
#define __cluster_dims__(...)

#endif

/* Clang knows __noinline__ as a keyword. A macro would break `__attribute__((__noinline__))`. */
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __inline_hint__ __inline__
#define __maxnreg__(count)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __device_builtin__

/* For the functions in Heddle's own headers. They keep their line tables, and `heddle cc`
   attributes their instructions to the line that called them. */
#define __HEDDLE_DEVICE__ static __device__ __forceinline__
#define __HEDDLE_HOST_DEVICE__ static __host__ __device__ __forceinline__
