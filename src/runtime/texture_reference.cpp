#include "runtime/texture_reference.h"

#include <algorithm>
#include <map>

#include "runtime/context.h"

namespace heddle::runtime {
namespace {

/// Texture and surface objects have handles of this one type.
using Handle = cudaTextureObject_t;

struct Binding {
  cudaResourceDesc resource;
  size_t offset;
  /// The reference as it was when its object was made.
  textureReference modes;
};

/// By context and reference. A context's id is never reused, so a reset drops its bindings.
using BindingKey = std::pair<unsigned long long, const textureReference*>;

struct Bindings {
  std::mutex mutex;
  std::map<BindingKey, Binding> all;
};

constinit std::atomic<bool> has_ever_bound = false;

Bindings& bindings() {
  static auto* bindings = new Bindings;  // Outlives every static destructor.
  return *bindings;
}

BindingKey key_of(const textureReference* reference) {
  BindingKey key = {0, reference};
  check(cuCtxGetId(nullptr, &key.first));
  return key;
}

void check_runtime(cudaError_t error) { ensure(error == cudaSuccess, error); }

CUdeviceptr handle_address(Context& context, const void* reference, cudaError_t otherwise) {
  ensure(find_variable(reference).has_value(), otherwise);
  return context.variable(reference).address;
}

/// Returns the handle that was there, which no kernel uses any more.
Handle exchange_handle(CUdeviceptr address, Handle handle) {
  Handle previous = 0;
  check(cuCtxSynchronize());
  check(cuMemcpyDtoH(&previous, address, sizeof previous));
  check(cuMemcpyHtoD(address, &handle, sizeof handle));
  check(cuCtxSynchronize());  // Kernels in non-blocking streams would not wait for the copy.
  return previous;
}

void replace_texture(CUdeviceptr address, Handle texture) {
  if (Handle previous = exchange_handle(address, texture)) check(cuTexObjectDestroy(previous));
}

Handle create_texture(const cudaResourceDesc& resource, const textureReference& modes) {
  cudaTextureDesc sampling = {.readMode = modes.__read_mode};
  // Fetches from linear memory ignore all the other modes.
  if (resource.resType != cudaResourceTypeLinear) {
    std::ranges::copy(modes.addressMode, sampling.addressMode);
    sampling.filterMode = modes.filterMode;
    sampling.sRGB = modes.sRGB;
    sampling.normalizedCoords = modes.normalized;
    sampling.maxAnisotropy = modes.maxAnisotropy;
    sampling.mipmapFilterMode = modes.mipmapFilterMode;
    sampling.mipmapLevelBias = modes.mipmapLevelBias;
    sampling.minMipmapLevelClamp = modes.minMipmapLevelClamp;
    sampling.maxMipmapLevelClamp = modes.maxMipmapLevelClamp;
    sampling.disableTrilinearOptimization = modes.disableTrilinearOptimization;
  }
  Handle texture = 0;
  check_runtime(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  return texture;
}

void bind(Context& context, const textureReference* reference, const cudaResourceDesc& resource,
          size_t offset = 0) {
  CUdeviceptr address = handle_address(context, reference, cudaErrorInvalidTexture);
  std::lock_guard lock(bindings().mutex);
  replace_texture(address, create_texture(resource, *reference));
  bindings().all[key_of(reference)] = {resource, offset, *reference};
  has_ever_bound = true;
}

/// How far `memory` is past the alignment that textures need. A caller who has nowhere to put
/// that would read the wrong texels.
size_t misalignment(const void* memory, size_t* offset) {
  int alignment = 0;
  check(cuDeviceGetAttribute(&alignment, CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT, current_device()));
  size_t bytes = address_of(memory) % alignment;
  ensure(offset != nullptr || bytes == 0);
  if (offset != nullptr) *offset = bytes;
  return bytes;
}

size_t texel_bytes(const cudaChannelFormatDesc& format) {
  int bytes = (format.x + format.y + format.z + format.w) / 8;
  ensure(bytes > 0, cudaErrorInvalidChannelDescriptor);
  return bytes;
}

cudaResourceDesc resource_of(cudaArray_const_t array) {
  cudaResourceDesc resource = {cudaResourceTypeArray};
  resource.res.array = {const_cast<cudaArray_t>(array)};
  return resource;
}

bool has_changed(const textureReference& now, const textureReference& before) {
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): no padding, and any change counts.
  return std::memcmp(&now, &before, sizeof now) != 0;
}

}  // namespace

void refresh_texture_references(Context& context) {
  if (!has_ever_bound) return;
  std::lock_guard lock(bindings().mutex);
  unsigned long long id = key_of(nullptr).first;
  for (auto& [key, binding] : bindings().all) {
    const textureReference* reference = key.second;
    // Its library may have been unloaded.
    if (key.first != id || !find_variable(reference) || !has_changed(*reference, binding.modes))
      continue;
    replace_texture(context.variable(reference).address,
                    create_texture(binding.resource, *reference));
    binding.modes = *reference;
  }
}

}  // namespace heddle::runtime

using namespace heddle::runtime;

cudaError_t cudaBindTexture(size_t* offset, const textureReference* reference, const void* memory,
                            const cudaChannelFormatDesc* format, size_t bytes) {
  return call([&](Context& context) {
    CUdeviceptr allocation = 0;
    size_t allocated = 0;
    ensure(cuMemGetAddressRange(&allocation, &allocated, address_of(memory)) == CUDA_SUCCESS);
    bytes = std::min<size_t>(bytes, allocation + allocated - address_of(memory));
    size_t before = misalignment(memory, offset);
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {pointer_to(address_of(memory) - before), required(format),
                           before + bytes};
    bind(context, reference, resource, before);
  });
}

cudaError_t cudaBindTexture2D(size_t* offset, const textureReference* reference, const void* memory,
                              const cudaChannelFormatDesc* format, size_t width, size_t height,
                              size_t pitch) {
  return call([&](Context& context) {
    size_t before = misalignment(memory, offset);
    cudaResourceDesc resource = {cudaResourceTypePitch2D};
    resource.res.pitch2D = {pointer_to(address_of(memory) - before), required(format),
                            width + before / texel_bytes(*format), height, pitch};
    bind(context, reference, resource, before);
  });
}

cudaError_t cudaBindTextureToArray(const textureReference* reference, cudaArray_const_t array,
                                   const cudaChannelFormatDesc* /*format*/) {
  return call([&](Context& context) { bind(context, reference, resource_of(array)); });
}

cudaError_t cudaBindTextureToMipmappedArray(const textureReference* reference,
                                            cudaMipmappedArray_const_t mipmap,
                                            const cudaChannelFormatDesc* /*format*/) {
  return call([&](Context& context) {
    cudaResourceDesc resource = {cudaResourceTypeMipmappedArray};
    resource.res.mipmap = {const_cast<cudaMipmappedArray_t>(mipmap)};
    bind(context, reference, resource);
  });
}

cudaError_t cudaUnbindTexture(const textureReference* reference) {
  return call([&](Context& context) {
    CUdeviceptr address = handle_address(context, reference, cudaErrorInvalidTexture);
    std::lock_guard lock(bindings().mutex);
    if (bindings().all.erase(key_of(reference)) != 0) replace_texture(address, 0);
  });
}

cudaError_t cudaGetTextureAlignmentOffset(size_t* offset, const textureReference* reference) {
  return call([&] {
    std::lock_guard lock(bindings().mutex);
    auto found = bindings().all.find(key_of(reference));
    ensure(found != bindings().all.end(), cudaErrorInvalidTextureBinding);
    required(offset) = found->second.offset;
  });
}

cudaError_t cudaGetTextureReference(const textureReference** reference, const void* symbol) {
  return call_without_driver([&] {
    ensure(find_variable(symbol).has_value(), cudaErrorInvalidTexture);
    required(reference) = static_cast<const textureReference*>(symbol);
  });
}

cudaError_t cudaBindSurfaceToArray(const surfaceReference* reference, cudaArray_const_t array,
                                   const cudaChannelFormatDesc* /*format*/) {
  return call([&](Context& context) {
    CUdeviceptr address = handle_address(context, reference, cudaErrorInvalidSurface);
    cudaResourceDesc resource = resource_of(array);
    Handle surface = 0;
    check_runtime(cudaCreateSurfaceObject(&surface, &resource));
    if (Handle previous = exchange_handle(address, surface)) check(cuSurfObjectDestroy(previous));
  });
}

cudaError_t cudaGetSurfaceReference(const surfaceReference** reference, const void* symbol) {
  return call_without_driver([&] {
    ensure(find_variable(symbol).has_value(), cudaErrorInvalidSurface);
    required(reference) = static_cast<const surfaceReference*>(symbol);
  });
}
