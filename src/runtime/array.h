// CUDA arrays and their formats, as each API describes them.
#pragma once

#include "runtime/call.h"

namespace heddle::runtime {

struct Format {
  CUarray_format channel;
  unsigned channel_count;
};

/// Throws cudaErrorInvalidChannelDescriptor unless the hardware has such a format.
Format to_driver(const cudaChannelFormatDesc& format);
cudaChannelFormatDesc from_driver(Format format);

inline CUarray to_driver(cudaArray_const_t array) {
  return reinterpret_cast<CUarray>(const_cast<cudaArray_t>(array));
}
inline cudaArray_t from_driver(CUarray array) { return reinterpret_cast<cudaArray_t>(array); }
inline CUmipmappedArray to_driver(cudaMipmappedArray_const_t mipmap) {
  return reinterpret_cast<CUmipmappedArray>(const_cast<cudaMipmappedArray_t>(mipmap));
}

CUDA_ARRAY3D_DESCRIPTOR shape_of(CUarray array);
size_t element_bytes(const CUDA_ARRAY3D_DESCRIPTOR& shape);

}  // namespace heddle::runtime
