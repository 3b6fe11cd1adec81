#include <gtest/gtest.h>

#include <algorithm>

#include "mri/direct_sums.h"
#include "mri/encoding.h"
#include "mri/transforms/density.h"

namespace mri::test {
namespace {

/// Random data for a plan, on the device and in the direct model.
struct Problem {
  Problem(const EncodingPlan& plan, const std::vector<Frequency>& points)
      : model{plan.size, points, size_t(plan.coils)},
        encoding(plan),
        trajectory(points),
        maps(random_values(plan.coils * plan.size.count())),
        samples(random_values(plan.coils * points.size())),
        image(random_values(plan.size.count())),
        result(random_values(plan.size.count())) {
    encoding.set_trajectory({trajectory.data(), int(points.size())});
    if (plan.coils == 1) return;
    encoding.set_maps(maps.data());
    model.maps = widen(maps.download());
  }
  explicit Problem(const EncodingPlan& plan)
      : Problem(plan, random_points(plan.size, plan.most_samples)) {}

  double adjoint_error() {
    encoding.apply_adjoint(samples.data(), result.data());
    return relative_error(result.download(), model.adjoint(widen(samples.download())));
  }

  double normal_error() {
    encoding.compute_q();
    encoding.apply_normal(image.data(), result.data());
    return relative_error(result.download(), model.adjoint(model.forward(widen(image.download()))));
  }

  DirectModel model;
  Encoding encoding;
  app::DeviceArray<Frequency> trajectory;
  app::DeviceArray<Complex> maps, samples, image, result;
};

/// Odd and even, flat and solid, and with every radix of the FFT along some axis.
constexpr std::array<Extent, 10> kSizes{{{16, 16, 1},
                                         {33, 7, 1},
                                         {64, 80, 1},
                                         {5, 128, 1},
                                         {190, 3, 1},
                                         {512, 1, 1},
                                         {2, 720, 1},
                                         {kLongestAxis, 2, 1},
                                         {12, 9, 20},
                                         {3, 18, 2}}};

void expect_direct_sums(EncodingPlan plan, double limit) {
  for (Extent size : kSizes) {
    SCOPED_TRACE(testing::Message() << size.x << " x " << size.y << " x " << size.z);
    plan.size = size;
    Problem problem(plan);
    EXPECT_LT(problem.adjoint_error(), limit);
    EXPECT_LT(problem.normal_error(), 2 * limit);
  }
}

TEST(Transforms, NufftMatchesDirectSums) {
  expect_direct_sums({.size = {}, .most_samples = 150}, kDefaultTolerance);
}

TEST(Transforms, ExactSumsMatchDirectSums) {
  expect_direct_sums({.size = {}, .most_samples = 150, .exact = true}, 1e-6);
}

TEST(Transforms, TheGpusTuningGivesTheSame) {
  expect_direct_sums({.size = {}, .most_samples = 150, .tuning = kGpuTuning}, kDefaultTolerance);
}

TEST(Transforms, NufftMeetsEachTolerance) {
  for (double tolerance : {kCoarsestTolerance, 3e-2, 3e-3, 1e-3, 3e-4, 3e-5, kFinestTolerance}) {
    Problem problem({.size = {16, 16, 16}, .most_samples = 300, .tolerance = tolerance});
    EXPECT_LT(problem.adjoint_error(), tolerance);
  }
}

TEST(Transforms, CoilsGoThroughInBatches) {
  for (Extent size : {Extent{14, 10, 1}, Extent{6, 5, 7}}) {
    for (size_t slab_bytes : {1, 1 << 20}) {
      EncodingPlan plan{.size = size, .coils = 11, .most_samples = 60};
      plan.tuning.slab_bytes = slab_bytes;
      Problem problem(plan);
      EXPECT_LT(problem.adjoint_error(), 1e-5);
      EXPECT_LT(problem.normal_error(), 1e-5);
    }
  }
}

TEST(Transforms, ThousandsOfSamplesInOnePlace) {
  for (Extent size : {Extent{8, 8, 1}, Extent{6, 6, 6}}) {
    std::vector<Frequency> points = random_points({2, 2, size.is_3d() ? 2 : 1}, 4500);
    for (bool exact : {false, true}) {
      EncodingPlan plan{.size = size, .coils = 9, .most_samples = 5000, .exact = exact};
      if (size.is_3d()) plan.tuning.slab_bytes = 1;
      EXPECT_LT(Problem(plan, points).adjoint_error(), 1e-5);
    }
  }
}

TEST(DensityWeights, AreTheVolumeThatASampleStandsFor) {
  for (Extent size : {Extent{34, 24, 1}, Extent{24, 24, 26}}) {
    // Twice as dense as Cartesian along x.
    Extent lattice{2 * size.x, size.y, size.z};
    std::vector<Frequency> points;
    for (size_t i = 0; i < lattice.count(); ++i) {
      auto [x, y, z] = position_of(i, lattice);
      int ky = y - size.y / 2, kz = z - size.z / 2;
      points.push_back({0.5f * float(x - size.x), float(ky), float(kz)});
    }
    app::DeviceArray<Frequency> trajectory(points);
    std::vector<float> weights =
        compute_density_weights(size, {trajectory.data(), int(points.size())}).download();
    // Those at the edge stand for what lies beyond it too.
    for (size_t m = 0; m < points.size(); ++m) {
      Frequency k = points[m];
      if (std::max({std::abs(k.x), std::abs(k.y), std::abs(k.z)}) > 7) continue;
      ASSERT_NEAR(weights[m], 0.5, 0.03) << k.x << ' ' << k.y << ' ' << k.z;
    }
  }
}

TEST(DensityWeights, FillGapsOnlyAsWideAsAskedFor) {
  // Lines three cycles apart.
  std::vector<Frequency> points;
  for (int ky = -30; ky <= 30; ky += 3) {
    for (int kx = -30; kx <= 30; ++kx) points.push_back({float(kx), float(ky), 0});
  }
  app::DeviceArray<Frequency> trajectory(points);
  auto at_center = [&](float gap) {
    return compute_density_weights({64, 64, 1}, {trajectory.data(), int(points.size())}, gap)
        .download()[points.size() / 2];
  };
  EXPECT_LT(at_center(1), 1.5);
  EXPECT_NEAR(at_center(3), 3, 0.15);
}

}  // namespace
}  // namespace mri::test
