// CUDA arrays, copies to and from them, and the objects through which kernels reach them.
#include <numeric>

#include "expect.h"

const cudaChannelFormatDesc kInts = cudaCreateChannelDesc<int>();

__global__ void fetch_layer(int* out, cudaTextureObject_t texture) {
  *out = tex2DLayered<int>(texture, 1.5f, 2.5f, 1);
}
__global__ void fetch_level(int* out, cudaTextureObject_t texture) {
  *out = tex2DLod<int>(texture, 0.9f, 0.9f, 2);
}
__global__ void fetch_index(int* out, cudaTextureObject_t texture, int i) {
  *out = tex1Dfetch<int>(texture, i);
}
__global__ void write_texel(cudaSurfaceObject_t surface) { surf2Dwrite(-7, surface, 2 * 4, 1); }

std::vector<int> sequence(size_t count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 100);
  return values;
}

cudaResourceDesc resource_of(cudaArray_t array) {
  cudaResourceDesc resource = {};
  resource.res.array.array = array;
  return resource;
}

cudaTextureObject_t make_texture(const cudaResourceDesc& resource,
                                 const cudaTextureDesc& sampling = {}) {
  cudaTextureObject_t texture;
  CHECK_CUDA(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  return texture;
}

void test_shapes() {
  cudaArray_t array;
  cudaChannelFormatDesc three = cudaCreateChannelDesc(8, 8, 8, 0, cudaChannelFormatKindSigned);
  cudaChannelFormatDesc mixed = cudaCreateChannelDesc(8, 16, 0, 0, cudaChannelFormatKindSigned);
  EXPECT_ERROR(cudaMallocArray(&array, &three, 4, 4), cudaErrorInvalidChannelDescriptor);
  EXPECT_ERROR(cudaMallocArray(&array, &mixed, 4, 4), cudaErrorInvalidChannelDescriptor);
  EXPECT_ERROR(cudaMallocArray(&array, &kInts, 0, 4), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaMallocArray(&array, &kInts, 1 << 20, 4), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaMalloc3DArray(&array, &kInts, {4, 0, 4}), cudaErrorInvalidValue);
  EXPECT_ERROR(cudaMalloc3DArray(&array, &kInts, {4, 5, 6}, cudaArrayCubemap),
               cudaErrorInvalidValue);

  cudaChannelFormatDesc format = cudaCreateChannelDesc<ushort2>();
  cudaExtent extent;
  unsigned flags = 0;
  CHECK_CUDA(cudaMalloc3DArray(&array, &format, {4, 4, 6}, cudaArrayCubemap));
  EXPECT_OK(cudaArrayGetInfo(&format, &extent, &flags, array));
  EXPECT(format.y == 16 && format.z == 0 && format.f == cudaChannelFormatKindUnsigned);
  EXPECT(extent.width == 4 && extent.depth == 6 && flags == cudaArrayCubemap);
  EXPECT_OK(cudaFreeArray(array));
  EXPECT_OK(cudaFreeArray(nullptr));
}

void test_copies_and_surfaces() {
  std::vector<int> values = sequence(20), back(20);
  cudaArray_t a, b;
  CHECK_CUDA(cudaMallocArray(&a, &kInts, 4, 5));
  CHECK_CUDA(cudaMallocArray(&b, &kInts, 4, 5, cudaArraySurfaceLoadStore));
  EXPECT_OK(cudaMemcpy2DToArray(a, 0, 0, values.data(), 16, 16, 5, cudaMemcpyHostToDevice));
  EXPECT_OK(cudaMemcpy2DArrayToArray(b, 0, 0, a, 0, 0, 16, 5));
  cudaResourceDesc resource = resource_of(b);
  cudaSurfaceObject_t surface;
  CHECK_CUDA(cudaCreateSurfaceObject(&surface, &resource));
  write_texel<<<1, 1>>>(surface);
  EXPECT_OK(cudaMemcpy2DFromArray(back.data(), 16, b, 0, 0, 16, 5, cudaMemcpyDeviceToHost));
  values[6] = -7;
  EXPECT(back == values);
  EXPECT_OK(cudaDestroySurfaceObject(surface));
  EXPECT_ERROR(cudaMemcpy2DToArray(a, 4, 0, values.data(), 16, 16, 5, cudaMemcpyHostToDevice),
               cudaErrorInvalidValue);
  EXPECT_ERROR(cudaMemcpy2DToArray(a, 0, 0, values.data(), 16, 16, 5, cudaMemcpyDeviceToHost),
               cudaErrorInvalidMemcpyDirection);

  // From the middle of one row to the middle of another.
  EXPECT_OK(cudaMemcpyFromArray(back.data(), a, 8, 0, 13 * 4, cudaMemcpyDeviceToHost));
  for (int i = 0; i < 13; ++i) EXPECT_EQ(back[i], 102 + i);
}

void test_layers_and_levels(int* out) {
  std::vector<int> values = sequence(24);
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(values.data(), 16, 4, 3);
  copy.extent = {4, 3, 2};
  copy.kind = cudaMemcpyHostToDevice;
  CHECK_CUDA(cudaMalloc3DArray(&copy.dstArray, &kInts, copy.extent, cudaArrayLayered));
  EXPECT_OK(cudaMemcpy3D(&copy));
  fetch_layer<<<1, 1>>>(out, make_texture(resource_of(copy.dstArray)));
  EXPECT_EQ(read(out), 100 + 12 + 2 * 4 + 1);

  cudaResourceDesc resource = {cudaResourceTypeMipmappedArray};
  cudaArray_t level;
  CHECK_CUDA(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &kInts, {8, 8, 0}, 4));
  EXPECT_ERROR(cudaGetMipmappedArrayLevel(&level, resource.res.mipmap.mipmap, 4),
               cudaErrorInvalidValue);
  CHECK_CUDA(cudaGetMipmappedArrayLevel(&level, resource.res.mipmap.mipmap, 2));
  EXPECT_OK(cudaMemcpy2DToArray(level, 0, 0, values.data(), 8, 8, 2, cudaMemcpyHostToDevice));
  cudaTextureDesc sampling = {};
  sampling.normalizedCoords = 1;
  sampling.maxMipmapLevelClamp = 3;
  fetch_level<<<1, 1>>>(out, make_texture(resource, sampling));
  EXPECT_EQ(read(out), 103);
  EXPECT_OK(cudaFreeMipmappedArray(resource.res.mipmap.mipmap));
}

void test_linear_memory(int* out) {
  DeviceArray<int> values(sequence(64));
  cudaResourceDesc resource = {cudaResourceTypeLinear}, copy;
  resource.res.linear = {values.data(), kInts, 40};
  cudaTextureDesc sampling = {};
  sampling.addressMode[0] = cudaAddressModeClamp;
  cudaTextureObject_t texture = make_texture(resource, sampling), other;
  fetch_index<<<1, 1>>>(out, texture, 9);
  EXPECT_EQ(read(out), 109);
  fetch_index<<<1, 1>>>(out, texture, 10);
  EXPECT_EQ(read(out), 0);
  EXPECT_OK(cudaGetTextureObjectResourceDesc(&copy, texture));
  EXPECT(copy.res.linear.devPtr == values.data() && copy.res.linear.sizeInBytes == 40);
  EXPECT_OK(cudaGetTextureObjectTextureDesc(&sampling, texture));
  EXPECT_EQ(sampling.readMode, cudaReadModeElementType);
  EXPECT_OK(cudaDestroyTextureObject(texture));
  EXPECT_OK(cudaDestroyTextureObject(0));

  resource.res.linear.sizeInBytes = 1 << 20;  // More than there is.
  texture = make_texture(resource, sampling);
  fetch_index<<<1, 1>>>(out, texture, 63);
  EXPECT_EQ(read(out), 163);
  EXPECT_OK(cudaDestroyTextureObject(texture));

  auto create = [&] { return cudaCreateTextureObject(&other, &resource, &sampling, nullptr); };
  sampling.filterMode = cudaFilterModeLinear;
  EXPECT_ERROR(create(), cudaErrorInvalidFilterSetting);
  sampling = {};
  sampling.readMode = cudaReadModeNormalizedFloat;
  EXPECT_ERROR(create(), cudaErrorInvalidNormSetting);
  resource.res.linear.desc = cudaCreateChannelDesc<float>();
  EXPECT_ERROR(create(), cudaErrorInvalidNormSetting);
  sampling = {};
  resource.res.linear.devPtr = values.data() + 1;
  EXPECT_ERROR(create(), cudaErrorInvalidValue);
  resource.res.linear.devPtr = values.data() + 8;
  EXPECT_ERROR(create(), cudaErrorInvalidValue);
  resource.res.linear.devPtr = nullptr;
  EXPECT_ERROR(create(), cudaErrorInvalidValue);
  resource = resource_of(nullptr);
  EXPECT_ERROR(create(), cudaErrorInvalidResourceHandle);
}

int main() {
  DeviceArray<int> cell(1);
  test_shapes();
  test_copies_and_surfaces();
  test_layers_and_levels(cell.data());
  test_linear_memory(cell.data());
  return expect::exit_status();
}
