#include "mri/solver/solver.h"

#include <cmath>

#include "mri/solver/priors.cuh"

namespace mri {
namespace {

constexpr int kReportEvery = 10;

/// A thread of a kernel that sums takes this many voxels, so that summing the block costs little.
constexpr int kVoxelsPerThread = 8;

/// Every thread of a block of kBlock must call it.
__device__ void add_block_sum(double value, double* total) {
  __shared__ double warp_sums[kBlock / app::kWarpSize];
  int thread = threadIdx.y * blockDim.x + threadIdx.x;
  value = app::warp_sum(value);
  if (thread % app::kWarpSize == 0) warp_sums[thread / app::kWarpSize] = value;
  __syncthreads();
  if (thread == 0) {
    double sum = 0;
    for (double part : warp_sums) sum += part;
    atomicAdd(total, sum);
  }
  __syncthreads();
}

unsigned stretches_of(Extent size) { return divide_up(size.count(), kBlock * kVoxelsPerThread); }

template <class Visit>
__device__ void for_each_in_stretch(int voxels, Visit visit) {
  int first = blockIdx.x * kBlock * kVoxelsPerThread + threadIdx.x;
  if ((blockIdx.x + 1) * kBlock * kVoxelsPerThread <= voxels) {
#pragma unroll
    for (int n = 0; n < kVoxelsPerThread; ++n) visit(first + n * kBlock);
  } else {
    for (int i = first; i < voxels; i += kBlock) visit(i);
  }
}

VoxelLaunch pillars_of(Extent size) {
  return VoxelLaunch({size.x, size.y, divide_up(size.z, kVoxelsPerThread)});
}

template <class Visit>
__device__ void for_each_in_pillar(Extent size, Visit visit) {
  int first = blockIdx.z * kVoxelsPerThread;
  for (int z = first; z < min(first + kVoxelsPerThread, size.z); ++z) {
    if (Voxel at(size, z); at.exists) visit(at);
  }
}

/// Zero once there is nothing left to gain.
__device__ float ratio(double numerator, double denominator) {
  return denominator > 0 ? numerator / denominator : 0;
}

__global__ void sum_squares(const Complex* __restrict__ r, int voxels, double* total) {
  double sum = 0;
  for_each_in_stretch(voxels, [&](int i) { sum += dot(r[i], r[i]); });
  add_block_sum(sum, total);
}

__global__ void turn(const Complex* __restrict__ r, Complex* __restrict__ p, int voxels,
                     bool is_first, IterationSums* sums) {
  float beta = is_first ? 0 : fmaxf(ratio(sums->residual - sums->overlap, sums[-1].residual), 0);
  double slope = 0;
  for_each_in_stretch(voxels, [&](int i) {
    p[i] = r[i] + beta * p[i];
    slope += dot(r[i], p[i]);
  });
  add_block_sum(slope, &sums->slope);
}

/// `q` is A^H A p. With kIsQuadratic, the prior's part is added to it.
template <bool kIsQuadratic, class Operator>
__global__ void sum_curvature(Extent size, Operator prior, float lambda,
                              const Complex* __restrict__ p, Complex* __restrict__ q,
                              IterationSums* sums) {
  double curvature = 0;
  for_each_in_pillar(size, [&](const Voxel& at) {
    Complex product = q[at.index] + lambda * prior(p, at);
    if (kIsQuadratic) q[at.index] = product;
    curvature += dot(p[at.index], product);
  });
  add_block_sum(curvature, &sums->curvature);
}

__global__ void step(const Complex* __restrict__ p, const Complex* __restrict__ q,
                     Complex* __restrict__ x, Complex* __restrict__ r, int voxels,
                     bool is_quadratic, IterationSums* sums) {
  float alpha = ratio(sums->slope, sums->curvature);
  double residual = 0;
  for_each_in_stretch(voxels, [&](int i) {
    x[i] = x[i] + alpha * p[i];
    r[i] = r[i] - alpha * q[i];
    residual += dot(r[i], r[i]);
  });
  if (is_quadratic) add_block_sum(residual, &sums[1].residual);
}

__global__ void weigh_variation(Extent size, const Complex* __restrict__ x, float smoothing,
                                float* __restrict__ weights) {
  if (Voxel at(size); at.exists) weights[at.index] = variation_weight(size, x, at, smoothing);
}

__global__ void subtract_prior(WeightedDifferences<VoxelWeight> prior, float lambda,
                               const Complex* __restrict__ x,
                               const Complex* __restrict__ data_residual, Complex* __restrict__ r,
                               IterationSums* sums) {
  double residual = 0, overlap = 0;
  for_each_in_pillar(prior.size, [&](const Voxel& at) {
    Complex next = data_residual[at.index] - lambda * prior(x, at);
    residual += dot(next, next);
    overlap += dot(next, r[at.index]);
    r[at.index] = next;
  });
  add_block_sum(residual, &sums->residual);
  add_block_sum(overlap, &sums->overlap);
}

}  // namespace

Solver::Solver(Extent size, const SolverPlan& plan)
    : size_(size),
      plan_(plan),
      residual_(size.count()),
      direction_(size.count()),
      product_(size.count()),
      data_residual_(is_quadratic() ? 0 : size.count()),
      weights_(data_residual_.size()),
      sums_(plan.iterations + 1) {}

size_t Solver::bytes_needed(Extent size, const SolverPlan& plan) {
  size_t extra = plan.prior == Prior::kTotalVariation ? sizeof(Complex) + sizeof(float) : 0;
  return size.count() * (3 * sizeof(Complex) + extra) +
         (plan.iterations + 1) * sizeof(IterationSums);
}

IterationSums Solver::read_sums(int iteration) const {
  IterationSums sums{};
  app::check(cudaMemcpy(&sums, sums_.data() + iteration, sizeof sums, cudaMemcpyDeviceToHost));
  return sums;
}

/// The first estimate is one step of steepest descent, without the prior.
float Solver::choose_smoothing(Encoding& encoding) {
  const Complex* b = data_residual_.data();
  encoding.apply_normal(b, product_.data());
  VoxelLaunch pillars = pillars_of(size_);
  sum_squares<<<stretches_of(size_), kBlock>>>(b, size_.count(), &sums_.data()->residual);
  sum_curvature<false>
      <<<pillars.grid, pillars.block>>>(size_, Identity{}, 0, b, product_.data(), sums_.data());
  check_launch();
  IterationSums sums = read_sums(0);
  sums_.zero();
  if (sums.curvature <= 0) return 1;  // The data are all zero, and so is the image.
  return plan_.smoothing * sums.residual / sums.curvature *
         std::sqrt(sums.residual / size_.count());
}

void Solver::find_gradient(const Complex* image, float smoothing, IterationSums* sums) {
  VoxelLaunch voxels(size_), pillars = pillars_of(size_);
  weigh_variation<<<voxels.grid, voxels.block>>>(size_, image, smoothing, weights_.data());
  subtract_prior<<<pillars.grid, pillars.block>>>({size_, {weights_.data()}}, plan_.lambda, image,
                                                  data_residual_.data(), residual_.data(), sums);
}

void Solver::find_curvature(Encoding& encoding, Anatomy anatomy, IterationSums* sums) {
  encoding.apply_normal(direction_.data(), product_.data());
  VoxelLaunch pillars = pillars_of(size_);
  auto launch = [&](auto* kernel, auto prior) {
    kernel<<<pillars.grid, pillars.block>>>(size_, prior, plan_.lambda, direction_.data(),
                                            product_.data(), sums);
  };
  using Anatomical = WeightedDifferences<EdgeWeight>;
  using Variation = WeightedDifferences<VoxelWeight>;
  switch (plan_.prior) {
    case Prior::kTikhonov: return launch(sum_curvature<true, Identity>, Identity{});
    case Prior::kAnatomical:
      return launch(sum_curvature<true, Anatomical>,
                    Anatomical{size_, {anatomy.reference, 1 / anatomy.edge}});
    case Prior::kTotalVariation:
      return launch(sum_curvature<false, Variation>, Variation{size_, {weights_.data()}});
  }
}

Progress Solver::solve(Encoding& encoding, const Complex* samples, Anatomy anatomy, Complex* image,
                       const Report& report) {
  if (plan_.prior == Prior::kAnatomical && !(anatomy.reference && anatomy.edge > 0)) {
    throw app::Error("the anatomical prior needs a reference image, and an edge above zero");
  }
  int voxels = size_.count();
  unsigned stretches = stretches_of(size_);
  Complex* stepped_residual = is_quadratic() ? residual_.data() : data_residual_.data();
  encoding.apply_adjoint(samples, stepped_residual);
  app::check(cudaMemsetAsync(image, 0, voxels * sizeof(Complex)));
  direction_.zero();
  sums_.zero();

  Progress progress;
  if (is_quadratic()) {
    sum_squares<<<stretches, kBlock>>>(residual_.data(), voxels, &sums_.data()->residual);
  } else {
    progress.smoothing = choose_smoothing(encoding);
    residual_.zero();
    find_gradient(image, progress.smoothing, sums_.data());
  }
  double first_residual = read_sums(0).residual;

  while (progress.iteration < plan_.iterations) {
    IterationSums* sums = sums_.data() + progress.iteration;
    turn<<<stretches, kBlock>>>(residual_.data(), direction_.data(), voxels,
                                progress.iteration == 0, sums);
    find_curvature(encoding, anatomy, sums);
    step<<<stretches, kBlock>>>(direction_.data(), product_.data(), image, stepped_residual, voxels,
                                is_quadratic(), sums);
    if (!is_quadratic()) find_gradient(image, progress.smoothing, sums + 1);
    check_launch();

    ++progress.iteration;
    if (progress.iteration % kReportEvery != 0 && progress.iteration < plan_.iterations) continue;
    double residual = read_sums(progress.iteration).residual;
    progress.residual = first_residual == 0 ? 0 : std::sqrt(residual / first_residual);
    if (report) report(progress);
    if (!(progress.residual > plan_.stop_at)) break;
  }
  return progress;
}

}  // namespace mri
