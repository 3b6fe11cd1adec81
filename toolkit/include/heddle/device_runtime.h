// The runtime API within kernels, for those that launch other kernels.
//
// A grid's children run one after another, in the order of their launches. That satisfies every
// order that streams and events could ask for, so those have nothing to do.
#pragma once

#include "../cuda_runtime_api.h"
#include "c_library.h"

#ifndef cudaStreamTailLaunch
#define cudaStreamTailLaunch ((cudaStream_t)0x3)
#define cudaStreamFireAndForget ((cudaStream_t)0x4)
#endif

// Clang turns <<<>>> in device code into these.
extern "C" __device__ void* cudaGetParameterBuffer(size_t __alignment, size_t __size);
extern "C" __device__ cudaError_t cudaLaunchDevice(void* __kernel, void* __parameters, dim3 __grid,
                                                   dim3 __block, unsigned __shared_bytes,
                                                   cudaStream_t __stream);
