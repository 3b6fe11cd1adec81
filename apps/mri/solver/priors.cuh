// The priors' operators, one voxel at a time: `prior(x, at)` is (W^H W x) there.
#pragma once

#include "mri/kernels.cuh"
#include "mri/solver/solver.h"

namespace mri {

struct Identity {
  __device__ Complex operator()(const Complex* x, const Voxel& at) const { return x[at.index]; }
};

/// D^T w D, where `weight(lower, upper)` belongs to the difference between two neighbors.
template <class Weight>
struct WeightedDifferences {
  __device__ Complex operator()(const Complex* x, const Voxel& at) const {
    int i = at.index;
    Complex own = x[i], sum{};
    auto add_axis = [&](int position, int points, int stride) {
      // At an edge, a voxel is its own neighbor. Branches would make the loads wait for each other.
      int below = position > 0 ? i - stride : i, above = position + 1 < points ? i + stride : i;
      sum = sum + weight(below, i) * (own - x[below]) + weight(i, above) * (own - x[above]);
    };
    add_axis(at.x, size.x, 1);
    add_axis(at.y, size.y, size.x);
    add_axis(at.z, size.z, size.x * size.y);
    return sum;
  }

  Extent size;
  Weight weight;
};

struct EdgeWeight {
  __device__ float operator()(int lower, int upper) const {
    float jump = (__ldg(reference + upper) - __ldg(reference + lower)) * inverse_edge;
    return __fdividef(1, 1 + jump * jump);
  }

  const float* reference;
  float inverse_edge;
};

/// A voxel's three forward differences share a weight, which makes total variation isotropic.
struct VoxelWeight {
  __device__ float operator()(int lower, int /*upper*/) const { return __ldg(weights + lower); }

  const float* weights;
};

/// The weight for which the quadratic touches total variation at x, and lies above it elsewhere.
__device__ inline float variation_weight(Extent size, const Complex* x, const Voxel& at,
                                         float smoothing) {
  // In units of the smoothing, the squares stay within single precision whatever the image's.
  float unit = 1 / smoothing, sum = 1;
  auto add_axis = [&](int position, int points, int stride) {
    if (position + 1 == points) return;
    Complex difference = unit * (x[at.index + stride] - x[at.index]);
    sum += difference.re * difference.re + difference.im * difference.im;
  };
  add_axis(at.x, size.x, 1);
  add_axis(at.y, size.y, size.x);
  add_axis(at.z, size.z, size.x * size.y);
  return unit * rsqrtf(sum);
}

}  // namespace mri
