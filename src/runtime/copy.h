// Copies, as each API describes them.
#pragma once

#include "runtime/context.h"

namespace heddle::runtime {

CUDA_MEMCPY3D to_driver(const cudaMemcpy3DParms& copy);
cudaMemcpy3DParms from_driver(const CUDA_MEMCPY3D& copy);

/// The address of `bytes` bytes at `offset` in a variable, which a copy of `kind` may use.
void* symbol_destination(Context& context, const void* symbol, size_t offset, size_t bytes,
                         cudaMemcpyKind kind);
void* symbol_source(Context& context, const void* symbol, size_t offset, size_t bytes,
                    cudaMemcpyKind kind);

}  // namespace heddle::runtime
