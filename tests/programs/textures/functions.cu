// Each texture and surface function reaches the element that its coordinates name.
#include <cstdio>
#include <vector>

constexpr int kSide = 8;

__device__ int failures;

#define EXPECT(...) \
  if (!(__VA_ARGS__)) failures += 1, printf("FAILED: %s\n", #__VA_ARGS__)

// Elements hold their own place: level, z or layer, y and x as decimal digits.
struct Resource {
  cudaTextureObject_t texture;
  cudaSurfaceObject_t surface;
};

struct Resources {
  Resource line, plane, volume, lines, planes, cube, cubes, colors, bytes;
  cudaTextureObject_t linear;
};

template <class Element>
Element numbered(int place) {
  return Element(place);
}

template <>
short4 numbered(int place) {
  return make_short4(place, -place, 100 + place, 200 + place);
}

template <class Element>
Resource make_resource(int height, int depth, unsigned flags, int levels) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<Element>();
  const cudaExtent extent = make_cudaExtent(kSide, height, depth);
  cudaResourceDesc whole = {}, base = {};
  base.resType = cudaResourceTypeArray;
  if (levels > 1) {
    whole.resType = cudaResourceTypeMipmappedArray;
    cudaMallocMipmappedArray(&whole.res.mipmap.mipmap, &format, extent, levels,
                             flags | cudaArraySurfaceLoadStore);
  } else {
    cudaMalloc3DArray(&base.res.array.array, &format, extent, flags | cudaArraySurfaceLoadStore);
    whole = base;
  }
  for (int level = levels - 1; level >= 0; --level) {
    if (levels > 1)
      cudaGetMipmappedArrayLevel(&base.res.array.array, whole.res.mipmap.mipmap, level);
    const int columns = kSide >> level, rows = max(height >> level, 1);
    const int slices = max(flags ? depth : depth >> level, 1);
    std::vector<Element> elements;
    elements.reserve(columns * rows * slices);
    for (int i = 0; i < columns * rows * slices; ++i) {
      elements.push_back(numbered<Element>(10000 * level + i / (columns * rows) * 100 +
                                           i / columns % rows * 10 + i % columns));
    }
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(elements.data(), columns * sizeof(Element), columns, rows);
    copy.dstArray = base.res.array.array;
    copy.extent = make_cudaExtent(columns, rows, slices);
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
  }
  cudaTextureDesc sampling = {};
  sampling.normalizedCoords = levels > 1;
  sampling.maxMipmapLevelClamp = levels - 1;
  Resource resource = {};
  cudaCreateTextureObject(&resource.texture, &whole, &sampling, nullptr);
  cudaCreateSurfaceObject(&resource.surface, &base);
  return resource;
}

__global__ void read_textures(Resources r) {
  // The centers of columns, rows and slices 3, 5 and 7, which are 1, 2 and 3 one level up.
  const float x = 3.5f / kSide, y = 5.5f / kSide, z = 7.5f / kSide;
  const float step = 2.0f / kSide;
  EXPECT(tex1D<float>(r.line.texture, x) == 3);
  EXPECT(tex1DLod<float>(r.line.texture, x, 1) == 10001);
  EXPECT(tex1DGrad<float>(r.line.texture, x, step, 0) == 10001);
  EXPECT(tex2D<int>(r.plane.texture, x, y) == 53);
  EXPECT(tex2DLod<int>(r.plane.texture, x, y, 1) == 10021);
  EXPECT(tex2DGrad<int>(r.plane.texture, x, y, {step, 0}, {0, step}) == 10021);
  EXPECT(tex3D<unsigned>(r.volume.texture, x, y, z) == 753);
  EXPECT(tex3DLod<unsigned>(r.volume.texture, x, y, z, 1) == 10321);
  EXPECT(tex3DGrad<unsigned>(r.volume.texture, x, y, z, {0, 0, step, 0}, {0, step, 0, 0}) == 10321);
  EXPECT(tex1DLayered<float>(r.lines.texture, x, 2) == 203);
  EXPECT(tex1DLayeredLod<float>(r.lines.texture, x, 2, 1) == 10201);
  EXPECT(tex1DLayeredGrad<float>(r.lines.texture, x, 2, 0, step) == 10201);
  EXPECT(tex2DLayered<float>(r.planes.texture, x, y, 2) == 253);
  EXPECT(tex2DLayeredLod<float>(r.planes.texture, x, y, 2, 1) == 10221);
  EXPECT(tex2DLayeredGrad<float>(r.planes.texture, x, y, 2, {step, 0}, {0, step}) == 10221);

  // Face 4 looks along +z, with its rows running toward -y.
  const float u = 2 * x - 1, v = 1 - 2 * y;
  const float4 across = {2 * step, 0, 0, 0}, down = {0, 2 * step, 0, 0};
  EXPECT(texCubemap<float>(r.cube.texture, u, v, 1) == 453);
  EXPECT(texCubemapLod<float>(r.cube.texture, u, v, 1, 1) == 10421);
  EXPECT(texCubemapGrad<float>(r.cube.texture, u, v, 1, across, down) == 10421);
  EXPECT(texCubemapLayered<float>(r.cubes.texture, u, v, 1, 1) == 1053);
  EXPECT(texCubemapLayeredLod<float>(r.cubes.texture, u, v, 1, 1, 1) == 11021);
  EXPECT(texCubemapLayeredGrad<float>(r.cubes.texture, u, v, 1, 1, across, down) == 11021);

  short4 color;
  tex2D(&color, r.colors.texture, 3.5f, 5.5f);
  EXPECT(color.x == 53 && color.y == -53 && color.z == 153 && color.w == 253);
  color = tex2Dgather<short4>(r.colors.texture, 4, 6, 2);
  EXPECT(color.x == 163 && color.y == 164 && color.z == 154 && color.w == 153);
  EXPECT(tex2D<unsigned char>(r.bytes.texture, 3.5f, 5.5f) == 53);
  EXPECT(tex1Dfetch<float2>(r.linear, 1).y == 3);
}

#define EXPECT_SURFACE(name, Element, resource, place, ...)             \
  EXPECT(name##read<Element>(resource.surface, __VA_ARGS__) == place);  \
  name##write(static_cast<Element>(99), resource.surface, __VA_ARGS__); \
  EXPECT(name##read<Element>(resource.surface, __VA_ARGS__, cudaBoundaryModeZero) == 99)

__global__ void use_surfaces(Resources r) {
  EXPECT_SURFACE(surf1D, float, r.line, 3, 12);
  EXPECT_SURFACE(surf2D, int, r.plane, 53, 12, 5);
  EXPECT_SURFACE(surf2D, unsigned char, r.bytes, 53, 3, 5);
  EXPECT_SURFACE(surf3D, unsigned, r.volume, 753, 12, 5, 7);
  EXPECT_SURFACE(surf1DLayered, float, r.lines, 203, 12, 2);
  EXPECT_SURFACE(surf2DLayered, float, r.planes, 253, 12, 5, 2);
  EXPECT_SURFACE(surfCubemap, float, r.cube, 453, 12, 5, 4);
  EXPECT_SURFACE(surfCubemapLayered, float, r.cubes, 1053, 12, 5, 10);
  EXPECT(surf2Dread<int>(r.plane.surface, 400, 5, cudaBoundaryModeClamp) == 57);
  EXPECT(surf2Dread<int>(r.plane.surface, 400, 5, cudaBoundaryModeZero) == 0);
  short4 color;
  surf2Dread(&color, r.colors.surface, 24, 5);
  EXPECT(color.y == -53 && color.w == 253);
}

cudaTextureObject_t make_linear() {
  const float values[] = {0, 1, 2, 3};
  cudaResourceDesc memory = {};
  memory.resType = cudaResourceTypeLinear;
  memory.res.linear.desc = cudaCreateChannelDesc<float2>();
  memory.res.linear.sizeInBytes = sizeof values;
  cudaMalloc(&memory.res.linear.devPtr, sizeof values);
  cudaMemcpy(memory.res.linear.devPtr, values, sizeof values, cudaMemcpyHostToDevice);
  const cudaTextureDesc sampling = {};
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &memory, &sampling, nullptr);
  return texture;
}

int main() {
  const Resources resources = {
      make_resource<float>(0, 0, 0, 2),
      make_resource<int>(kSide, 0, 0, 2),
      make_resource<unsigned>(kSide, kSide, 0, 2),
      make_resource<float>(0, 3, cudaArrayLayered, 2),
      make_resource<float>(kSide, 3, cudaArrayLayered, 2),
      make_resource<float>(kSide, 6, cudaArrayCubemap, 2),
      make_resource<float>(kSide, 12, cudaArrayCubemap | cudaArrayLayered, 2),
      make_resource<short4>(kSide, 0, cudaArrayTextureGather, 1),
      make_resource<unsigned char>(kSide, 0, 0, 1),
      make_linear()};
  read_textures<<<1, 1>>>(resources);
  use_surfaces<<<1, 1>>>(resources);
  int count = -1;
  cudaMemcpyFromSymbol(&count, failures, sizeof count);
  const cudaError_t error = cudaGetLastError();
  if (error != cudaSuccess) std::printf("FAILED: %s\n", cudaGetErrorName(error));
  return count != 0 || error != cudaSuccess;
}
