// A device's attributes, one by one and as a cudaDeviceProp.

#include <tuple>

#include "runtime/context.h"

namespace heddle::runtime {
namespace {

/// Calls `visit` with each field of `p` that is an attribute, and that attribute.
template <class Visit>
void visit_attributes(cudaDeviceProp& p, Visit visit) {
  visit(p.major, cudaDevAttrComputeCapabilityMajor);
  visit(p.minor, cudaDevAttrComputeCapabilityMinor);
  visit(p.totalConstMem, cudaDevAttrTotalConstantMemory);
  visit(p.memPitch, cudaDevAttrMaxPitch);
  visit(p.sharedMemPerBlock, cudaDevAttrMaxSharedMemoryPerBlock);
  visit(p.sharedMemPerBlockOptin, cudaDevAttrMaxSharedMemoryPerBlockOptin);
  visit(p.sharedMemPerMultiprocessor, cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  visit(p.reservedSharedMemPerBlock, cudaDevAttrReservedSharedMemoryPerBlock);
  visit(p.regsPerBlock, cudaDevAttrMaxRegistersPerBlock);
  visit(p.regsPerMultiprocessor, cudaDevAttrMaxRegistersPerMultiprocessor);
  visit(p.warpSize, cudaDevAttrWarpSize);
  visit(p.maxThreadsPerBlock, cudaDevAttrMaxThreadsPerBlock);
  visit(p.maxThreadsDim[0], cudaDevAttrMaxBlockDimX);
  visit(p.maxThreadsDim[1], cudaDevAttrMaxBlockDimY);
  visit(p.maxThreadsDim[2], cudaDevAttrMaxBlockDimZ);
  visit(p.maxGridSize[0], cudaDevAttrMaxGridDimX);
  visit(p.maxGridSize[1], cudaDevAttrMaxGridDimY);
  visit(p.maxGridSize[2], cudaDevAttrMaxGridDimZ);
  visit(p.multiProcessorCount, cudaDevAttrMultiProcessorCount);
  visit(p.maxThreadsPerMultiProcessor, cudaDevAttrMaxThreadsPerMultiProcessor);
  visit(p.maxBlocksPerMultiProcessor, cudaDevAttrMaxBlocksPerMultiprocessor);
  visit(p.clockRate, cudaDevAttrClockRate);
  visit(p.memoryClockRate, cudaDevAttrMemoryClockRate);
  visit(p.memoryBusWidth, cudaDevAttrGlobalMemoryBusWidth);
  visit(p.singleToDoublePrecisionPerfRatio, cudaDevAttrSingleToDoublePrecisionPerfRatio);
  visit(p.l2CacheSize, cudaDevAttrL2CacheSize);
  visit(p.persistingL2CacheMaxSize, cudaDevAttrMaxPersistingL2CacheSize);
  visit(p.accessPolicyMaxWindowSize, cudaDevAttrMaxAccessPolicyWindowSize);
  visit(p.textureAlignment, cudaDevAttrTextureAlignment);
  visit(p.texturePitchAlignment, cudaDevAttrTexturePitchAlignment);
  visit(p.surfaceAlignment, cudaDevAttrSurfaceAlignment);
  visit(p.maxTexture1D, cudaDevAttrMaxTexture1DWidth);
  visit(p.maxTexture1DMipmap, cudaDevAttrMaxTexture1DMipmappedWidth);
  visit(p.maxTexture1DLinear, cudaDevAttrMaxTexture1DLinearWidth);
  visit(p.maxTexture1DLayered[0], cudaDevAttrMaxTexture1DLayeredWidth);
  visit(p.maxTexture1DLayered[1], cudaDevAttrMaxTexture1DLayeredLayers);
  visit(p.maxTexture2D[0], cudaDevAttrMaxTexture2DWidth);
  visit(p.maxTexture2D[1], cudaDevAttrMaxTexture2DHeight);
  visit(p.maxTexture2DMipmap[0], cudaDevAttrMaxTexture2DMipmappedWidth);
  visit(p.maxTexture2DMipmap[1], cudaDevAttrMaxTexture2DMipmappedHeight);
  visit(p.maxTexture2DLinear[0], cudaDevAttrMaxTexture2DLinearWidth);
  visit(p.maxTexture2DLinear[1], cudaDevAttrMaxTexture2DLinearHeight);
  visit(p.maxTexture2DLinear[2], cudaDevAttrMaxTexture2DLinearPitch);
  visit(p.maxTexture2DGather[0], cudaDevAttrMaxTexture2DGatherWidth);
  visit(p.maxTexture2DGather[1], cudaDevAttrMaxTexture2DGatherHeight);
  visit(p.maxTexture2DLayered[0], cudaDevAttrMaxTexture2DLayeredWidth);
  visit(p.maxTexture2DLayered[1], cudaDevAttrMaxTexture2DLayeredHeight);
  visit(p.maxTexture2DLayered[2], cudaDevAttrMaxTexture2DLayeredLayers);
  visit(p.maxTexture3D[0], cudaDevAttrMaxTexture3DWidth);
  visit(p.maxTexture3D[1], cudaDevAttrMaxTexture3DHeight);
  visit(p.maxTexture3D[2], cudaDevAttrMaxTexture3DDepth);
  visit(p.maxTexture3DAlt[0], cudaDevAttrMaxTexture3DWidthAlt);
  visit(p.maxTexture3DAlt[1], cudaDevAttrMaxTexture3DHeightAlt);
  visit(p.maxTexture3DAlt[2], cudaDevAttrMaxTexture3DDepthAlt);
  visit(p.maxTextureCubemap, cudaDevAttrMaxTextureCubemapWidth);
  visit(p.maxTextureCubemapLayered[0], cudaDevAttrMaxTextureCubemapLayeredWidth);
  visit(p.maxTextureCubemapLayered[1], cudaDevAttrMaxTextureCubemapLayeredLayers);
  visit(p.maxSurface1D, cudaDevAttrMaxSurface1DWidth);
  visit(p.maxSurface2D[0], cudaDevAttrMaxSurface2DWidth);
  visit(p.maxSurface2D[1], cudaDevAttrMaxSurface2DHeight);
  visit(p.maxSurface3D[0], cudaDevAttrMaxSurface3DWidth);
  visit(p.maxSurface3D[1], cudaDevAttrMaxSurface3DHeight);
  visit(p.maxSurface3D[2], cudaDevAttrMaxSurface3DDepth);
  visit(p.maxSurface1DLayered[0], cudaDevAttrMaxSurface1DLayeredWidth);
  visit(p.maxSurface1DLayered[1], cudaDevAttrMaxSurface1DLayeredLayers);
  visit(p.maxSurface2DLayered[0], cudaDevAttrMaxSurface2DLayeredWidth);
  visit(p.maxSurface2DLayered[1], cudaDevAttrMaxSurface2DLayeredHeight);
  visit(p.maxSurface2DLayered[2], cudaDevAttrMaxSurface2DLayeredLayers);
  visit(p.maxSurfaceCubemap, cudaDevAttrMaxSurfaceCubemapWidth);
  visit(p.maxSurfaceCubemapLayered[0], cudaDevAttrMaxSurfaceCubemapLayeredWidth);
  visit(p.maxSurfaceCubemapLayered[1], cudaDevAttrMaxSurfaceCubemapLayeredLayers);
  visit(p.pciBusID, cudaDevAttrPciBusId);
  visit(p.pciDeviceID, cudaDevAttrPciDeviceId);
  visit(p.pciDomainID, cudaDevAttrPciDomainId);
  visit(p.isMultiGpuBoard, cudaDevAttrIsMultiGpuBoard);
  visit(p.multiGpuBoardGroupID, cudaDevAttrMultiGpuBoardGroupID);
  visit(p.integrated, cudaDevAttrIntegrated);
  visit(p.tccDriver, cudaDevAttrTccDriver);
  visit(p.ECCEnabled, cudaDevAttrEccEnabled);
  visit(p.computeMode, cudaDevAttrComputeMode);
  visit(p.kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout);
  visit(p.mpsEnabled, cudaDevAttrMpsEnabled);
  visit(p.deviceNumaConfig, cudaDevAttrNumaConfig);
  visit(p.deviceNumaId, cudaDevAttrNumaId);
  visit(p.hostNumaId, cudaDevAttrHostNumaId);
  visit(p.deviceOverlap, cudaDevAttrGpuOverlap);
  visit(p.asyncEngineCount, cudaDevAttrAsyncEngineCount);
  visit(p.concurrentKernels, cudaDevAttrConcurrentKernels);
  visit(p.streamPrioritiesSupported, cudaDevAttrStreamPrioritiesSupported);
  visit(p.computePreemptionSupported, cudaDevAttrComputePreemptionSupported);
  visit(p.cooperativeLaunch, cudaDevAttrCooperativeLaunch);
  visit(p.cooperativeMultiDeviceLaunch, cudaDevAttrCooperativeMultiDeviceLaunch);
  visit(p.clusterLaunch, cudaDevAttrClusterLaunch);
  visit(p.globalL1CacheSupported, cudaDevAttrGlobalL1CacheSupported);
  visit(p.localL1CacheSupported, cudaDevAttrLocalL1CacheSupported);
  visit(p.unifiedFunctionPointers, cudaDevAttrUnifiedFunctionPointers);
  visit(p.unifiedAddressing, cudaDevAttrUnifiedAddressing);
  visit(p.canMapHostMemory, cudaDevAttrCanMapHostMemory);
  visit(p.canUseHostPointerForRegisteredMem, cudaDevAttrCanUseHostPointerForRegisteredMem);
  visit(p.hostRegisterSupported, cudaDevAttrHostRegisterSupported);
  visit(p.hostRegisterReadOnlySupported, cudaDevAttrHostRegisterReadOnlySupported);
  visit(p.hostNativeAtomicSupported, cudaDevAttrHostNativeAtomicSupported);
  visit(p.managedMemory, cudaDevAttrManagedMemory);
  visit(p.concurrentManagedAccess, cudaDevAttrConcurrentManagedAccess);
  visit(p.directManagedMemAccessFromHost, cudaDevAttrDirectManagedMemAccessFromHost);
  visit(p.pageableMemoryAccess, cudaDevAttrPageableMemoryAccess);
  visit(p.pageableMemoryAccessUsesHostPageTables,
        cudaDevAttrPageableMemoryAccessUsesHostPageTables);
  visit(p.memoryPoolsSupported, cudaDevAttrMemoryPoolsSupported);
  visit(p.memoryPoolSupportedHandleTypes, cudaDevAttrMemoryPoolSupportedHandleTypes);
  visit(p.gpuDirectRDMAFlushWritesOptions, cudaDevAttrGPUDirectRDMAFlushWritesOptions);
  visit(p.gpuDirectRDMASupported, cudaDevAttrGPUDirectRDMASupported);
  visit(p.gpuDirectRDMAWritesOrdering, cudaDevAttrGPUDirectRDMAWritesOrdering);
  visit(p.ipcEventSupported, cudaDevAttrIpcEventSupport);
  visit(p.sparseCudaArraySupported, cudaDevAttrSparseCudaArraySupported);
  visit(p.deferredMappingCudaArraySupported, cudaDevAttrDeferredMappingCudaArraySupported);
  visit(p.timelineSemaphoreInteropSupported, cudaDevAttrTimelineSemaphoreInteropSupported);
}

/// 0 if the driver is too old to know the attribute.
int attribute_or_zero(cudaDeviceAttr attribute, int device) {
  int value = 0;
  CUresult result = cuDeviceGetAttribute(&value, alike<CUdevice_attribute>(attribute), device);
  return result == CUDA_SUCCESS ? value : 0;
}

cudaDeviceProp read_properties(int device) {
  check_device(device);
  cudaDeviceProp properties = {};
  check(cuDeviceGetName(properties.name, sizeof properties.name, device));
  check(cuDeviceGetUuid(&properties.uuid, device));
  check(cuDeviceTotalMem(&properties.totalGlobalMem, device));
  visit_attributes(properties, [&](auto& field, cudaDeviceAttr attribute) {
    field = attribute_or_zero(attribute, device);
  });
  return properties;
}

int count_met_wishes(const cudaDeviceProp& has, const cudaDeviceProp& wanted) {
  return (std::strncmp(has.name, wanted.name, sizeof has.name) == 0) +
         (std::tie(has.major, has.minor) >= std::tie(wanted.major, wanted.minor)) +
         (has.totalGlobalMem >= wanted.totalGlobalMem);
}

}  // namespace
}  // namespace heddle::runtime

using namespace heddle::runtime;

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return call_without_context(
      [&] { return cuDeviceGetAttribute(value, alike<CUdevice_attribute>(attribute), device); });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return call_without_context([&] { required(properties) = read_properties(device); });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
  return call_without_context([&] {
    int count = 0;
    check(cuDeviceGetCount(&count));
    int best = -1;
    for (int candidate = 0; candidate < count; ++candidate) {
      int met = count_met_wishes(read_properties(candidate), required(wanted));
      if (met <= best) continue;
      best = met;
      required(device) = candidate;
    }
  });
}
