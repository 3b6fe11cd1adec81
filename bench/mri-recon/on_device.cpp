// Times the problem of Stone et al. (2008) with its data on the device: 128^3 voxels from 284,592
// samples of one coil. Prints lines of "name value". Usage: on-device [--no-exact]
#include <algorithm>
#include <chrono>
#include <cmath>
#include <complex>
#include <cstdio>
#include <numbers>
#include <random>
#include <string>

#include "mri/simulation/phantom.h"
#include "mri/simulation/trajectories.h"
#include "mri/solver/solver.h"

namespace mri {
namespace {

constexpr Extent kSize{128, 128, 128};
constexpr int kReadout = 726, kShots = 392;
constexpr SolverPlan kSolver{.prior = Prior::kAnatomical, .lambda = 1, .iterations = 60};

/// The median by the host's clock, after a run to warm up.
template <class Work>
double milliseconds(Work work) {
  std::vector<double> times(device_is_cpu() ? 2 : 12);
  for (double& time : times) {
    auto start = std::chrono::steady_clock::now();
    work();
    app::check(cudaDeviceSynchronize());
    time =
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }
  std::sort(times.begin() + 1, times.end());
  return times[times.size() / 2];
}

double relative_error(const std::vector<Complex>& got, const std::vector<Complex>& wanted) {
  double error = 0, energy = 0;
  for (size_t i = 0; i < got.size(); ++i) {
    error += dot(got[i] - wanted[i], got[i] - wanted[i]);
    energy += dot(wanted[i], wanted[i]);
  }
  return std::sqrt(error / energy);
}

/// Of F^H d at random voxels, against direct sums in double precision.
double adjoint_error(const std::vector<Complex>& image, const std::vector<Frequency>& points,
                     const std::vector<Complex>& samples) {
  std::mt19937 random(std::random_device{}());
  std::vector<Complex> got, wanted;
  while (got.size() < 64) {
    int voxel = int(random() % image.size());
    int x = voxel % kSize.x - kSize.x / 2, y = voxel / kSize.x % kSize.y - kSize.y / 2;
    int z = voxel / kSize.x / kSize.y - kSize.z / 2;
    std::complex<double> sum;
    for (size_t m = 0; m < points.size(); ++m) {
      double turns = double(points[m].x) * x / kSize.x + double(points[m].y) * y / kSize.y +
                     double(points[m].z) * z / kSize.z;
      sum += std::complex<double>(samples[m].re, samples[m].im) *
             std::polar(1 / std::sqrt(image.size()), 2 * std::numbers::pi * turns);
    }
    got.push_back(image[voxel]);
    wanted.push_back({float(sum.real()), float(sum.imag())});
  }
  return relative_error(got, wanted);
}

void measure(const std::string& name, const std::vector<Frequency>& points, bool with_exact) {
  auto print = [&](const char* figure, double value) {
    std::printf("%s_%s %.4g\n", name.c_str(), figure, value);
  };
  std::vector<Complex> samples = phantom_samples(kSize, 1, points, 0.01f, 1);
  std::vector<float> levels;
  for (Complex value : phantom_image(kSize, Contrast::kReference)) levels.push_back(value.re);
  app::DeviceArray<Frequency> device_points(points);
  app::DeviceArray<Complex> data(samples), image(kSize.count());
  app::DeviceArray<float> reference(levels);
  Trajectory trajectory{device_points.data(), int(points.size())};
  EncodingPlan plan{.size = kSize, .most_samples = trajectory.count};

  auto reconstruct = [&](Encoding& encoding, Solver& solver) {
    encoding.set_trajectory(trajectory);
    encoding.compute_q();
    Progress end = solver.solve(encoding, data.data(), {reference.data(), 0.01f}, image.data());
    if (end.iteration != kSolver.iterations) throw app::Error("the solver stopped early");
  };
  Encoding encoding(plan);
  Solver solver(kSize, kSolver);
  print("whole_ms", milliseconds([&] { reconstruct(encoding, solver); }));
  print("image_error", relative_error(image.download(), phantom_image(kSize, Contrast::kScanned)));
  print("whole_with_allocation_ms", milliseconds([&] {
          Encoding new_encoding(plan);
          Solver new_solver(kSize, kSolver);
          reconstruct(new_encoding, new_solver);
        }));
  print("q_ms", milliseconds([&] { encoding.compute_q(); }));
  print("nufft_ms", milliseconds([&] { encoding.apply_adjoint(data.data(), image.data()); }));
  print("nufft_error", adjoint_error(image.download(), points, samples));
  if (!with_exact) return;

  plan.exact = true;
  Encoding exact(plan);
  exact.set_trajectory(trajectory);
  image.zero();
  print("exact_ms", milliseconds([&] { exact.apply_adjoint(data.data(), image.data()); }));
  print("exact_error", adjoint_error(image.download(), points, samples));
}

}  // namespace
}  // namespace mri

int main(int argc, char** argv) {
  using namespace mri;
  try {
    bool with_exact = argc < 2 || std::string_view(argv[1]) != "--no-exact";
    measure("spiral", spiral_trajectory(kSize, kReadout, kShots), with_exact);
    measure("radial", radial_trajectory(kSize, kReadout / 3, kShots * 3), false);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
