/* The CUDA driver API. The build reads the declarations under heddle/driver to learn the functions'
 * names and parameters, so each is a plain prototype in which every parameter has a name. */
#ifndef __cuda_cuda_h__ /* Programs test for this name. */
#define __cuda_cuda_h__

#define CUDA_VERSION 13000

#include "heddle/driver/versioned_names.h"

#include "heddle/driver/device.h"
#include "heddle/driver/graph.h"
#include "heddle/driver/launch.h"
#include "heddle/driver/library.h"
#include "heddle/driver/memory.h"
#include "heddle/driver/memory_pool.h"
#include "heddle/driver/stream.h"
#include "heddle/driver/texture.h"
#include "heddle/driver/unsupported.h"
#include "heddle/driver/virtual_memory.h"

#ifdef __cplusplus
/* CUDA 12's parameter list. */
extern "C++" inline CUresult cuCtxCreate(CUcontext* context, unsigned int flags, CUdevice device) {
  return cuCtxCreate(context, nullptr, flags, device);
}
#endif

#endif
