#include "mri/coils.h"

#include "mri/kernels.cuh"

namespace mri {
namespace {

__global__ void multiply(const Complex* __restrict__ image, const Complex* __restrict__ maps,
                         Complex* __restrict__ coil_images, int voxels) {
  int i = thread_index();
  size_t coil = size_t(blockIdx.y) * voxels;
  if (i < voxels) coil_images[coil + i] = maps[coil + i] * image[i];
}

__global__ void add_matched(const Complex* __restrict__ coil_images,
                            const Complex* __restrict__ maps, Complex* __restrict__ image,
                            int voxels, int coils, bool is_first) {
  int i = thread_index();
  if (i >= voxels) return;
  Complex sum = is_first ? Complex{} : image[i];
  for (size_t coil = 0; coil < size_t(coils) * voxels; coil += voxels) {
    sum = sum + conj(maps[coil + i]) * coil_images[coil + i];
  }
  image[i] = sum;
}

__device__ double sum_of_squares(const Complex* coil_images, int i, int voxels, int coils) {
  double sum = 0;
  for (size_t coil = 0; coil < size_t(coils) * voxels; coil += voxels) {
    Complex value = coil_images[coil + i];
    sum += dot(value, value);
  }
  return sum;
}

__global__ void add_squares(const Complex* __restrict__ coil_images, Complex* __restrict__ image,
                            int voxels, int coils, bool is_first) {
  int i = thread_index();
  if (i >= voxels) return;
  double earlier = is_first ? 0 : dot(image[i], image[i]);
  image[i] = {float(sqrt(earlier + sum_of_squares(coil_images, i, voxels, coils))), 0};
}

__global__ void normalize(Complex* maps, int voxels, int coils) {
  int i = thread_index();
  if (i >= voxels) return;
  double norm = sqrt(sum_of_squares(maps, i, voxels, coils));
  double scale = norm > 0 ? 1 / norm : 0;
  for (size_t coil = 0; coil < size_t(coils) * voxels; coil += voxels) {
    Complex value = maps[coil + i];
    maps[coil + i] = {float(scale * value.re), float(scale * value.im)};
  }
}

}  // namespace

void multiply_by_maps(const Complex* image, const Complex* maps, Complex* coil_images, int voxels,
                      int coils) {
  multiply<<<dim3(blocks_for(voxels), coils), kBlock>>>(image, maps, coil_images, voxels);
  check_launch();
}

void combine_coils(const Complex* coil_images, const Complex* maps, Complex* image, int voxels,
                   int coils, bool is_first) {
  if (maps) {
    add_matched<<<blocks_for(voxels), kBlock>>>(coil_images, maps, image, voxels, coils, is_first);
  } else {
    add_squares<<<blocks_for(voxels), kBlock>>>(coil_images, image, voxels, coils, is_first);
  }
  check_launch();
}

void normalize_maps(Complex* maps, int voxels, int coils) {
  normalize<<<blocks_for(voxels), kBlock>>>(maps, voxels, coils);
  check_launch();
}

}  // namespace mri
