// nvcc: -Wno-deprecated-declarations
// Texture and surface references work as they did before CUDA 12, and their names stay free.
#include "check.h"

texture<float> numbers;
static texture<uchar2, cudaTextureType2D, cudaReadModeNormalizedFloat> colors;
texture<float, 2> image;
surface<void, cudaSurfaceType2D> canvas;

namespace modern {
class texture;
struct surface {
  int texture;
};
int area(surface surface) { return surface.texture; }
}  // namespace modern

template <class Shape>
bool is_small(Shape shape) {
  return shape.texture < 4;
}

__device__ float by_value(texture<float> reference, int i) { return tex1Dfetch(reference, i); }

__global__ void fetch(float* out, int first) {
  out[threadIdx.x] = tex1Dfetch(numbers, first + threadIdx.x) + 1000 * by_value(numbers, first);
}

__global__ void paint() {
  surf2Dwrite(10.0f * threadIdx.y + threadIdx.x, canvas, 4 * threadIdx.x, threadIdx.y);
}

__global__ void sample(float* out) {
  out[0] = tex2D(image, 2.25f, 1.5f);
  out[1] = tex2Dgather(image, 2, 2).y;
  out[2] = tex2D(colors, 1, 1).y;
}

void check_linear_memory() {
  const DeviceArray<float> first({0, 1, 2, 3, 4}), second({5, 6, 7, 8, 9}), out(2);
  CHECK_CUDA(cudaBindTexture(nullptr, numbers, first.data()));
  fetch<<<1, 2>>>(out.data(), 1);
  CHECK_CUDA(cudaUnbindTexture(numbers));
  CHECK_EQ(out.to_host()[1], 1002);

  size_t offset = 0;
  CHECK_CUDA(cudaBindTexture(&offset, numbers, second.data() + 2, 3 * sizeof(float)));
  fetch<<<1, 2>>>(out.data(), offset / sizeof(float));
  CHECK_EQ(out.to_host()[1], 7008);

  const textureReference stranger = {};
  CHECK_EQ(cudaBindTexture(nullptr, numbers, second.data() + 2), cudaErrorInvalidValue);
  CHECK_EQ(cudaBindTexture(nullptr, stranger, first.data()), cudaErrorInvalidTexture);
  CHECK_EQ(cudaGetTextureAlignmentOffset(&offset, &image), cudaErrorInvalidTextureBinding);
  cudaGetLastError();
}

void check_images() {
  cudaArray_t array = nullptr;
  CHECK_CUDA(cudaMallocArray(&array, &image.channelDesc, 4, 4,
                             cudaArraySurfaceLoadStore | cudaArrayTextureGather));
  CHECK_CUDA(cudaBindSurfaceToArray(canvas, array));
  paint<<<1, dim3(4, 4)>>>();

  std::vector<uchar2> pixels(64);
  pixels[32 + 1].y = 255;
  const DeviceArray<uchar2> pitched(pixels);
  const DeviceArray<float> out(3);
  CHECK_CUDA(cudaBindTexture2D(nullptr, colors, pitched.data(), 2, 2, 64));
  CHECK_CUDA(cudaBindTextureToArray(image, array));
  sample<<<1, 1>>>(out.data());
  CHECK(out.to_host() == std::vector<float>{12, 22, 1});

  image.filterMode = cudaFilterModeLinear;  // Takes effect without a new binding.
  sample<<<1, 1>>>(out.data());
  CHECK_EQ(out.to_host()[0], 11.75f);
}

int main() {
  check_linear_memory();
  check_images();
  const int texture = 3;
  CHECK_EQ(modern::area({texture}), 3);
  CHECK(is_small(modern::surface{texture}));
}
