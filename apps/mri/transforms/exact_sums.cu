// F^H as real matrix products.
//
// Measured from the middle of an axis, voxels come in pairs at -d and d, and exp(+-i t d) is
// cos(t d) +- i sin(t d). So N real waves per axis hold all that its N complex ones do: a sine for
// the lower voxel of each pair, and a cosine for the upper. The sum over the samples is then
//
//   moments[z][y][x] = sum_m (sample[m] wave_x[m][x]) (wave_y[m][y] wave_z[m][z])
//
// which is a complex matrix times a real one, at half the cost of two complex ones. Each voxel is
// a signed sum of the 8 moments at its mirror images.
#include <cublas_v2.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "mri/kernels.cuh"
#include "mri/transforms/adjoint.h"

namespace mri {
namespace {

void check(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw app::Error(std::string("the exact sums need cuBLAS, which failed: ") +
                   cublasGetStatusString(status));
}

/// Twice the distance from the middle of the axis.
__device__ int offset_of(int n, int points) { return 2 * n - (points - 1); }

__device__ float wave(float k, int n, int points) {
  int offset = offset_of(n, points);
  Complex value = phasor(k * (0.5 * abs(offset) / points));
  return offset < 0 ? value.im : value.re;
}

/// For an even size, the image's center is half a voxel above the middle.
__device__ double turns_to_center(float k, int points) {
  return points % 2 == 0 ? -0.5 * k / points : 0;
}

/// blockIdx.y counts the samples.
__global__ void tabulate_waves(Extent size, const Frequency* points, const Complex* samples,
                               Complex* x_waves, float* y_waves, float* z_waves) {
  int n = thread_index(), m = blockIdx.y;
  Frequency k = points[m];
  if (n < size.x) {
    Complex shift = phasor(turns_to_center(k.x, size.x) + turns_to_center(k.y, size.y) +
                           turns_to_center(k.z, size.z));
    x_waves[m * size.x + n] = wave(k.x, n, size.x) * (samples[m] * shift);
  }
  if (n < size.y) y_waves[m * size.y + n] = wave(k.y, n, size.y);
  if (n < size.z) z_waves[m * size.z + n] = wave(k.z, n, size.z);
}

__global__ void multiply_waves(Extent size, const float* __restrict__ y_waves,
                               const float* __restrict__ z_waves, float* __restrict__ products) {
  int y = thread_index(), m = blockIdx.y;
  if (y >= size.y) return;
  float y_wave = y_waves[m * size.y + y];
  for (int z = 0; z < size.z; ++z) {
    products[(m * size.z + z) * size.y + y] = y_wave * z_waves[m * size.z + z];
  }
}

/// cos +- i sin for voxel n of an axis, where `moment(j)` is that of wave j.
template <class Moment>
__device__ Complex join_pair(int n, int points, Moment moment) {
  int offset = offset_of(n, points), mirror = points - 1 - n;
  Complex sign{0, float((offset > 0) - (offset < 0))};
  return moment(max(n, mirror)) + sign * moment(min(n, mirror));
}

__global__ void join_moments(Extent size, const Complex* __restrict__ moments,
                             Complex* __restrict__ image) {
  Voxel voxel(size);
  if (!voxel.exists) return;
  image[voxel.index] = join_pair(voxel.z, size.z, [&](int z) {
    return join_pair(voxel.y, size.y, [&](int y) {
      return join_pair(voxel.x, size.x,
                       [&](int x) { return moments[(z * size.y + y) * size.x + x]; });
    });
  });
}

/// The samples in one product: enough to keep it busy, and few enough for a modest matrix.
int chunk_for(Extent size) {
  constexpr size_t kMostProducts = size_t(1) << 25;
  return int(std::clamp<size_t>(kMostProducts / (size_t(size.y) * size.z), 1, 2048));
}

class ExactSums : public Adjoint {
 public:
  explicit ExactSums(Extent size)
      : size_(size),
        chunk_(chunk_for(size)),
        x_waves_(size_t(chunk_) * size.x),
        moments_(size.count()),
        y_waves_(size_t(chunk_) * size.y),
        z_waves_(size_t(chunk_) * size.z),
        products_(size_t(chunk_) * size.y * size.z) {
    check(cublasCreate(&blas_));
  }
  ~ExactSums() override { cublasDestroy(blas_); }

  void set_trajectory(Trajectory trajectory) override { trajectory_ = trajectory; }

  void apply(const Complex* samples, Complex* images, int count) override {
    VoxelLaunch launch(size_);
    for (size_t image = 0; image < size_t(count); ++image) {
      for (int first = 0; first < trajectory_.count; first += chunk_) {
        add_chunk(samples + image * trajectory_.count, first);
      }
      join_moments<<<launch.grid, launch.block>>>(size_, moments_.data(),
                                                  images + image * size_.count());
      check_launch();
    }
  }

 private:
  void add_chunk(const Complex* samples, int first) {
    constexpr int kThreads = 128;
    int count = std::min(chunk_, trajectory_.count - first);
    int longest = std::max({size_.x, size_.y, size_.z});
    tabulate_waves<<<dim3(divide_up(longest, kThreads), count), kThreads>>>(
        size_, trajectory_.points + first, samples + first, x_waves_.data(), y_waves_.data(),
        z_waves_.data());
    multiply_waves<<<dim3(divide_up(size_.y, kThreads), count), kThreads>>>(
        size_, y_waves_.data(), z_waves_.data(), products_.data());
    check_launch();
    float scale = 1 / std::sqrt(double(size_.count())), keep = first == 0 ? 0 : 1;
    int rows = 2 * size_.x, columns = size_.y * size_.z;
    check(cublasSgemm(blas_, CUBLAS_OP_N, CUBLAS_OP_T, rows, columns, count, &scale,
                      &x_waves_.data()->re, rows, products_.data(), columns, &keep,
                      &moments_.data()->re, rows));
  }

  Extent size_;
  int chunk_;
  Trajectory trajectory_;
  app::DeviceArray<Complex> x_waves_, moments_;
  app::DeviceArray<float> y_waves_, z_waves_, products_;
  cublasHandle_t blas_ = nullptr;
};

}  // namespace

std::unique_ptr<Adjoint> make_exact_sums(Extent size) { return std::make_unique<ExactSums>(size); }

size_t exact_sums_bytes_needed(Extent size) {
  size_t per_sample = 2 * size.x + size.y + size.z + size_t(size.y) * size.z;
  return chunk_for(size) * per_sample * sizeof(float) + size.count() * sizeof(Complex);
}

}  // namespace mri
