// Texture and surface instructions against digests of an H100's results. With any argument, the
// program prints its own digests. Texels are small integers, so that only the weights round.
#include <cstdint>
#include <cstring>
#include <map>
#include <string>

#include "check.h"

const std::map<std::string, uint32_t> kRecorded = {
    {"row, wrap", 0xB93A74F4},        {"nearest, wrap", 0xC4F76B05},
    {"bilinear, wrap", 0x8CE7C511},   {"row, clamp", 0xB93A74F4},
    {"nearest, clamp", 0xA12656E5},   {"bilinear, clamp", 0x91D96EB2},
    {"row, mirror", 0xB93A74F4},      {"nearest, mirror", 0x0BE5ED23},
    {"bilinear, mirror", 0x19A48501}, {"row, border", 0xA0899D38},
    {"nearest, border", 0x3794396F},  {"bilinear, border", 0x2657F576},
    {"trilinear", 0x093B5A17},        {"layers", 0x0A296221},
    {"cubemaps", 0xBEA735C1},         {"nearest level", 0xEE860A74},
    {"blended levels", 0xB4591CAD},   {"gather", 0x8D68DDFF},
    {"signed bytes", 0xB09D4315},     {"unit shorts", 0xB2D90AE2},
    {"unit bytes", 0x72B1B1F1},       {"surface", 0x5D8996A6},
};

bool is_recording = false;

uint32_t mix(uint32_t x) {
  x = (x + 1) * 2654435761U;
  x = (x ^ x >> 15) * 2246822519U;
  return x ^ x >> 13;
}

void compare(const std::string& name, const std::vector<float>& results) {
  uint32_t digest = 0;
  for (float result : results) {
    uint32_t bits;
    std::memcpy(&bits, &result, sizeof bits);
    digest = mix(digest ^ bits);
  }
  if (is_recording) {
    std::printf("    {\"%s\", 0x%08X},\n", name.c_str(), digest);
  } else if (digest != kRecorded.at(name)) {
    check::fail(__FILE__, __LINE__, name + " differs from an H100's");
  }
}

enum Fetch { kRow, kPlane, kVolume, kLayer, kCube, kLevel, kGather, kInteger, kSurface };

template <Fetch kFetch>
__global__ void fetch(float* results, const float4* points, cudaTextureObject_t image) {
  float4 p = points[blockIdx.x * 64 + threadIdx.x];
  float& result = results[blockIdx.x * 64 + threadIdx.x];
  if (kFetch == kRow) result = tex1D<float>(image, p.x);
  if (kFetch == kPlane) result = tex2D<float2>(image, p.x, p.y).y;
  if (kFetch == kVolume) result = tex3D<float>(image, p.x, p.y, p.z);
  if (kFetch == kLayer) result = tex2DLayered<float>(image, p.x, p.y, int(p.w));
  if (kFetch == kCube) result = texCubemapLayered<float>(image, p.x, p.y, p.z, int(p.w));
  if (kFetch == kLevel) result = tex2DLod<float>(image, p.x, p.y, p.w);
  if (kFetch == kInteger) result = tex2D<int4>(image, p.x, p.y).z;
  if (kFetch == kGather) {
    float4 texels = tex2Dgather<float4>(image, p.x, p.y);
    result = texels.x + 2 * texels.y + 4 * texels.z + 8 * texels.w;
  }
  if (kFetch == kSurface) {
    result = surf2Dread<float>(image, 4 * int(p.x), int(p.y), cudaBoundaryModeClamp) +
             surf2Dread<uint8_t>(image, int(4 * p.z), int(p.w), cudaBoundaryModeZero);
  }
}

/// Fetches at random multiples of `step` between `least` and `most`.
template <Fetch kFetch>
void run(const std::string& name, cudaTextureObject_t image, float least, float most,
         float step = 0x1p-12F) {
  std::vector<float4> points(1024);
  uint32_t seed = 0;
  auto coordinate = [&] { return least + step * (mix(seed++) % uint32_t((most - least) / step)); };
  for (float4& point : points) point = {coordinate(), coordinate(), coordinate(), coordinate()};
  DeviceArray<float4> device_points(points);
  DeviceArray<float> results(points.size());
  fetch<kFetch><<<16, 64>>>(results.data(), device_points.data(), image);
  compare(name, results.to_host());
}

template <class Channel>
void fill(cudaArray_t array, cudaExtent extent, int channels) {
  extent = {extent.width, extent.height ? extent.height : 1, extent.depth ? extent.depth : 1};
  std::vector<Channel> values(extent.width * extent.height * extent.depth * channels);
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = Channel(int(mix(i + values.size()) % 256) - 100);
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(values.data(), extent.width * channels * sizeof(Channel),
                                    extent.width, extent.height);
  copy.dstArray = array;
  copy.extent = extent;
  copy.kind = cudaMemcpyHostToDevice;
  CHECK_CUDA(cudaMemcpy3D(&copy));
}

template <class Texel, class Channel = Texel>
cudaResourceDesc array_of(cudaExtent extent, unsigned flags = 0) {
  cudaResourceDesc resource = {};
  cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>();
  CHECK_CUDA(cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags));
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a texel may be a single channel.
  fill<Channel>(resource.res.array.array, extent, sizeof(Texel) / sizeof(Channel));
  return resource;
}

cudaResourceDesc mipmap() {
  cudaResourceDesc resource = {cudaResourceTypeMipmappedArray};
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  CHECK_CUDA(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, {8, 8, 0}, 4));
  for (unsigned level = 0; level < 4; ++level) {
    cudaArray_t array;
    CHECK_CUDA(cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level));
    fill<float>(array, {8U >> level, 8U >> level, 0}, 1);
  }
  return resource;
}

enum Options { kLinear = 1, kNormalized = 2, kUnitValues = 4, kBlendLevels = 8 };

cudaTextureObject_t texture_of(const cudaResourceDesc& resource, int options,
                               int mode = cudaAddressModeClamp) {
  cudaTextureDesc description = {};
  for (auto& axis : description.addressMode) axis = cudaTextureAddressMode(mode);
  description.filterMode = options & kLinear ? cudaFilterModeLinear : cudaFilterModePoint;
  description.mipmapFilterMode =
      options & kBlendLevels ? cudaFilterModeLinear : cudaFilterModePoint;
  description.readMode =
      options & kUnitValues ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  description.normalizedCoords = (options & kNormalized) != 0;
  description.maxMipmapLevelClamp = 2.5F;
  cudaTextureObject_t texture;
  CHECK_CUDA(cudaCreateTextureObject(&texture, &resource, &description, nullptr));
  return texture;
}

int main(int argc, char**) {
  is_recording = argc > 1;
  cudaResourceDesc row = array_of<float>({13, 0, 0});
  cudaResourceDesc plane = array_of<float2, float>({7, 5, 0});
  const std::string modes[] = {"wrap", "clamp", "mirror", "border"};
  for (int mode = 0; mode < 4; ++mode) {
    run<kRow>("row, " + modes[mode], texture_of(row, kLinear, mode), -15, 30);
    run<kPlane>("nearest, " + modes[mode], texture_of(plane, kNormalized, mode), -2, 3);
    run<kPlane>("bilinear, " + modes[mode], texture_of(plane, kNormalized | kLinear, mode), -2, 3);
  }
  run<kVolume>("trilinear", texture_of(array_of<float>({5, 4, 3}), kLinear), -1, 6);
  run<kLayer>("layers", texture_of(array_of<float>({5, 4, 3}, cudaArrayLayered), kLinear), -2, 6);
  run<kCube>(
      "cubemaps",
      texture_of(array_of<float>({4, 4, 12}, cudaArrayCubemap | cudaArrayLayered), kNormalized), -2,
      2);
  run<kLevel>("nearest level", texture_of(mipmap(), kNormalized | kLinear, cudaAddressModeWrap), -1,
              4);
  run<kLevel>("blended levels",
              texture_of(mipmap(), kNormalized | kBlendLevels, cudaAddressModeWrap), -1, 4);
  run<kGather>("gather", texture_of(array_of<float>({5, 4, 0}, cudaArrayTextureGather), 0), -1, 6);
  run<kInteger>("signed bytes", texture_of(array_of<char4, int8_t>({5, 4, 0}), 0), -1, 6);
  run<kPlane>("unit shorts", texture_of(array_of<short2, int16_t>({5, 4, 0}), kUnitValues), -1, 6);
  run<kRow>("unit bytes", texture_of(array_of<uint8_t>({9, 0, 0}), kUnitValues | kLinear), -1, 10,
            0x1p-4F);

  cudaResourceDesc writable = array_of<float>({5, 3, 0}, cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t surface;
  CHECK_CUDA(cudaCreateSurfaceObject(&surface, &writable));
  run<kSurface>("surface", surface, -2, 7);
}
