#include "mri/cartesian.h"

#include "common/error.h"

#ifdef MRI_HAS_CUFFT
#include <cufft.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

namespace mri {
namespace {

void check(cufftResult status) {
  if (status != CUFFT_SUCCESS) throw app::Error(fmt::format("cuFFT failed with {}", int(status)));
}

class InversePlan {
 public:
  explicit InversePlan(Extent size) {
    std::vector<int> lengths;
    for (int axis : {2, 1, 0}) {
      if (size[axis] > 1 || (axis == 0 && lengths.empty())) lengths.push_back(size[axis]);
    }
    check(cufftPlanMany(&plan_, int(lengths.size()), lengths.data(), nullptr, 1, 0, nullptr, 1, 0,
                        CUFFT_C2C, 1));
  }
  InversePlan(const InversePlan&) = delete;
  InversePlan& operator=(const InversePlan&) = delete;
  ~InversePlan() { cufftDestroy(plan_); }

  void run(Complex* values) const {
    auto* data = reinterpret_cast<cufftComplex*>(values);
    check(cufftExecC2C(plan_, data, data, CUFFT_INVERSE));
  }

 private:
  cufftHandle plan_ = 0;
};

/// Where a sample goes, and the factor that centers, scales and averages it.
struct Placement {
  size_t cell;
  Complex factor;
};

std::vector<Placement> place(Extent size, std::span<const Frequency> points) {
  std::vector<Placement> placements;
  std::vector<int> repeats(size.count());
  for (Frequency k : points) {
    size_t cell = 0;
    double angle = 0;
    for (int axis : {2, 1, 0}) {
      int n = size[axis], center = n / 2, cycles = int(std::lround(k[axis]));
      cell = cell * n + (cycles + n) % n;
      angle -= 2 * std::numbers::pi * cycles * center / n;
    }
    ++repeats[cell];
    placements.push_back({cell, {float(std::cos(angle)), float(std::sin(angle))}});
  }
  double scale = 1 / std::sqrt(double(size.count()));
  for (auto& [cell, factor] : placements) factor = float(scale / repeats[cell]) * factor;
  return placements;
}

}  // namespace

void invert_cartesian(Extent size, std::span<const Frequency> points,
                      std::span<const Complex> samples, Complex* images) {
  InversePlan plan(size);
  std::vector<Placement> placements = place(size, points);
  std::vector<Complex> cells(size.count());
  for (auto sample = samples.begin(); sample != samples.end(); images += cells.size()) {
    std::ranges::fill(cells, Complex{});
    for (auto [cell, factor] : placements) cells[cell] = cells[cell] + factor * *sample++;
    app::check(
        cudaMemcpy(images, cells.data(), cells.size() * sizeof(Complex), cudaMemcpyHostToDevice));
    plan.run(images);
  }
  app::check(cudaDeviceSynchronize());
}

}  // namespace mri

#else

void mri::invert_cartesian(Extent, std::span<const Frequency>, std::span<const Complex>, Complex*) {
  throw app::Error("this build has no cuFFT: run `make setup`, or use `heddle-mri adjoint`");
}

#endif
