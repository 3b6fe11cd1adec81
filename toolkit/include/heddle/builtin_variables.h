// A thread's place in its launch. `heddle cc` turns each use into a read of a special register.
#pragma once

#include "../vector_types.h"

extern const __device__ uint3 threadIdx;
extern const __device__ uint3 blockIdx;
extern const __device__ dim3 blockDim;
extern const __device__ dim3 gridDim;
constexpr int warpSize = 32;
