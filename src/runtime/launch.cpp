// Launches, kernels' attributes, and occupancy.

#include <algorithm>
#include <array>
#include <climits>

#include "runtime/context.h"
#include "runtime/texture_reference.h"

namespace heddle::runtime {
namespace {

/// What <<<...>>> has pushed. A launch's arguments are evaluated next, and may launch kernels too.
struct PendingLaunches {
  std::array<cudaLaunchConfig_t, 16> configs;
  size_t count;
};

constinit thread_local PendingLaunches pending = {};

/// Too large a size stays too large, for the driver to refuse.
unsigned narrow(size_t shared_bytes) { return std::min<size_t>(shared_bytes, INT_MAX); }

}  // namespace
}  // namespace heddle::runtime

using namespace heddle::runtime;

unsigned int __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                         cudaStream_t stream) {
  return call_without_driver([&] {
    ensure(pending.count < pending.configs.size(), cudaErrorInvalidConfiguration);
    pending.configs[pending.count++] = {grid, block, shared_bytes, resolve(stream)};
  });
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                       cudaStream_t* stream) {
  // The stub launches whatever the result, so a missing configuration becomes an empty grid.
  bool is_missing = pending.count == 0;
  cudaLaunchConfig_t config =
      is_missing ? cudaLaunchConfig_t{dim3(0)} : pending.configs[--pending.count];
  *grid = config.gridDim;
  *block = config.blockDim;
  *shared_bytes = config.dynamicSmemBytes;
  *stream = config.stream;
  return is_missing ? cudaErrorMissingConfiguration : cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  return call([&](Context& context) {
    refresh_texture_references(context);
    return cuLaunchKernel(context.function(kernel), grid.x, grid.y, grid.z, block.x, block.y,
                          block.z, narrow(shared_bytes), resolve(stream), arguments, nullptr);
  });
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  return call([&](Context& context) {
    refresh_texture_references(context);
    return cuLaunchCooperativeKernel(context.function(kernel), grid.x, grid.y, grid.z, block.x,
                                     block.y, block.z, narrow(shared_bytes), resolve(stream),
                                     arguments);
  });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                void** arguments) {
  return call([&](Context& context) {
    const auto& [grid, block, shared_bytes, stream, attributes, count] = required(config);
    CUlaunchConfig launch = {grid.x,
                             grid.y,
                             grid.z,
                             block.x,
                             block.y,
                             block.z,
                             narrow(shared_bytes),
                             resolve(stream),
                             alike_pointer<CUlaunchAttribute>(attributes),
                             count};
    refresh_texture_references(context);
    return cuLaunchKernelEx(&launch, context.function(kernel), arguments, nullptr);
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return call([&](Context& context) {
    cudaFuncAttributes& out = required(attributes);
    CUfunction function = context.function(kernel);
    auto read = [&](auto& field, CUfunction_attribute attribute) {
      int value = 0;
      check(cuFuncGetAttribute(&value, attribute, function));
      field = value;
    };
    read(out.sharedSizeBytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    read(out.constSizeBytes, CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES);
    read(out.localSizeBytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
    read(out.maxThreadsPerBlock, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    read(out.numRegs, CU_FUNC_ATTRIBUTE_NUM_REGS);
    read(out.ptxVersion, CU_FUNC_ATTRIBUTE_PTX_VERSION);
    read(out.binaryVersion, CU_FUNC_ATTRIBUTE_BINARY_VERSION);
    read(out.cacheModeCA, CU_FUNC_ATTRIBUTE_CACHE_MODE_CA);
    read(out.maxDynamicSharedSizeBytes, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
    read(out.preferredShmemCarveout, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT);
    read(out.clusterDimMustBeSet, CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET);
    read(out.requiredClusterWidth, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH);
    read(out.requiredClusterHeight, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT);
    read(out.requiredClusterDepth, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH);
    read(out.clusterSchedulingPolicyPreference,
         CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE);
    read(out.nonPortableClusterSizeAllowed, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED);
  });
}

cudaError_t cudaFuncGetName(const char** name, const void* kernel) {
  return call([&](Context& context) { return cuFuncGetName(name, context.function(kernel)); });
}

cudaError_t cudaFuncGetParamInfo(const void* kernel, size_t index, size_t* offset, size_t* size) {
  return call([&](Context& context) {
    return cuFuncGetParamInfo(context.function(kernel), index, offset, size);
  });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return call([&](Context& context) {
    return cuFuncSetAttribute(context.function(kernel), alike<CUfunction_attribute>(attribute),
                              value);
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache config) {
  return call([&](Context& context) {
    return cuFuncSetCacheConfig(context.function(kernel), alike<CUfunc_cache>(config));
  });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig config) {
  return call([&](Context& context) {
    return cuFuncSetSharedMemConfig(context.function(kernel), alike<CUsharedconfig>(config));
  });
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t* function, const void* kernel) {
  return call([&](Context& context) { required(function) = context.function(kernel); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int block_size, size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, block_size,
                                                                shared_bytes, cudaOccupancyDefault);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel,
                                                                   int block_size,
                                                                   size_t shared_bytes,
                                                                   unsigned int flags) {
  return call([&](Context& context) {
    return cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, context.function(kernel),
                                                                block_size, shared_bytes, flags);
  });
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* shared_bytes, const void* kernel,
                                                      int blocks, int block_size) {
  return call([&](Context& context) {
    return cuOccupancyAvailableDynamicSMemPerBlock(shared_bytes, context.function(kernel), blocks,
                                                   block_size);
  });
}
