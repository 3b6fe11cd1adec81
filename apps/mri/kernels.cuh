// What the kernels of the reconstruction share.
#pragma once

#include "common/launch.cuh"
#include "mri/complex.h"
#include "mri/geometry.h"

namespace mri {

using app::check_launch;
using app::divide_up;
using app::thread_index;

constexpr int kBlock = 256;

inline unsigned blocks_for(size_t threads) { return divide_up(threads, kBlock); }

/// exp(2 pi i turns). Whole turns are dropped in double precision, so that none costs accuracy.
__device__ inline Complex phasor(double turns) {
  Complex result;
  sincospif(2 * float(turns - rint(turns)), &result.im, &result.re);
  return result;
}

/// The phase at `k` that shifts an image.
__device__ inline Complex phasor(Frequency k, double3 turns_per_cycle) {
  return phasor(k.x * turns_per_cycle.x + k.y * turns_per_cycle.y + k.z * turns_per_cycle.z);
}

/// A launch with a thread for each voxel, which needs no division to find it.
struct VoxelLaunch {
  explicit VoxelLaunch(Extent size)
      : grid(divide_up(size.x, block.x), divide_up(size.y, block.y), size.z) {}

  dim3 block{32, 8};
  dim3 grid;
};

/// The calling thread's voxel in a VoxelLaunch.
struct Voxel {
  __device__ explicit Voxel(Extent size, int z = blockIdx.z)
      : x(thread_index()),
        y(blockIdx.y * blockDim.y + threadIdx.y),
        z(z),
        index((z * size.y + y) * size.x + x),
        exists(x < size.x && y < size.y) {}

  int x, y, z, index;
  bool exists;
};

}  // namespace mri
