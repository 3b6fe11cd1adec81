// A solution is right if the objective's gradient, by direct sums, vanishes there.
#include "mri/solver/solver.h"

#include <gtest/gtest.h>

#include "mri/direct_sums.h"
#include "mri/simulation/phantom.h"
#include "mri/simulation/trajectories.h"

namespace mri::test {
namespace {

constexpr Extent kSize{9, 8, 10};
constexpr int kCoils = 2, kPoints = 250;
constexpr float kEdge = 0.3f;

/// Calls `visit(lower, upper)` for each pair of neighbors.
template <class Visit>
void for_each_difference(Visit visit) {
  for (size_t i = 0; i < kSize.count(); ++i) {
    size_t stride = 1;
    for (int axis = 0; axis < 3; stride *= kSize[axis++]) {
      if (position_of(i, kSize)[axis] + 1 < kSize[axis]) visit(i, i + stride);
    }
  }
}

template <class Weight>
Vector weighted_differences(const Vector& x, Weight weight) {
  Vector result(x.size());
  for_each_difference([&](size_t lower, size_t upper) {
    Number pull = weight(lower, upper) * (x[upper] - x[lower]);
    result[upper] += pull;
    result[lower] -= pull;
  });
  return result;
}

class SolverTest : public testing::Test {
 protected:
  SolverTest() {
    for (float& level : reference) level = random_real();
    model.maps = widen(maps);
  }

  Vector solve(const SolverPlan& plan) {
    app::DeviceArray<Frequency> points(model.points);
    app::DeviceArray<Complex> device_maps(maps), device_samples(samples), image(kSize.count());
    app::DeviceArray<float> device_reference(reference);
    Encoding encoding({.size = kSize, .coils = kCoils, .most_samples = kPoints});
    encoding.set_trajectory({points.data(), kPoints});
    encoding.set_maps(device_maps.data());
    encoding.compute_q();
    end =
        Solver(kSize, plan)
            .solve(encoding, device_samples.data(), {device_reference.data(), kEdge}, image.data());
    return widen(image.download());
  }

  double relative_gradient(const Vector& x, double lambda, const Vector& prior_gradient) const {
    Vector misfit = plus(model.forward(x), -1, widen(samples));
    return norm(plus(model.adjoint(misfit), lambda, prior_gradient)) /
           norm(model.adjoint(widen(samples)));
  }

  DirectModel model{kSize, random_points(kSize, kPoints), kCoils};
  std::vector<Complex> maps = random_values(kCoils * kSize.count());
  std::vector<Complex> samples = random_values(kCoils * kPoints);
  std::vector<float> reference = std::vector<float>(kSize.count());
  Progress end;
};

TEST_F(SolverTest, Tikhonov) {
  Vector x = solve({.lambda = 0.2f, .iterations = 500});
  EXPECT_LT(relative_gradient(x, 0.2, x), 1e-5);
  EXPECT_LT(end.iteration, 500);
}

TEST_F(SolverTest, ReportsTheTrueResidual) {
  Vector x = solve({.lambda = 0.2f, .iterations = 3});
  EXPECT_EQ(end.iteration, 3);
  EXPECT_NEAR(end.residual, relative_gradient(x, 0.2, x), 1e-5);
}

TEST_F(SolverTest, Anatomical) {
  Vector x = solve({.prior = Prior::kAnatomical, .lambda = 0.5f, .iterations = 80});
  auto weight = [&](size_t lower, size_t upper) {
    return 1 / (1 + std::pow((reference[upper] - reference[lower]) / kEdge, 2));
  };
  EXPECT_LT(relative_gradient(x, 0.5, weighted_differences(x, weight)), 1e-5);
}

TEST_F(SolverTest, TotalVariation) {
  Vector x = solve(
      {.prior = Prior::kTotalVariation, .lambda = 0.05f, .iterations = 150, .smoothing = 0.1f});
  std::vector<double> squares(x.size(), std::pow(end.smoothing, 2));
  for_each_difference(
      [&](size_t lower, size_t upper) { squares[lower] += std::norm(x[upper] - x[lower]); });
  auto weight = [&](size_t lower, size_t) { return 1 / std::sqrt(squares[lower]); };
  EXPECT_LT(relative_gradient(x, 0.05, weighted_differences(x, weight)), 1e-4);
}

TEST_F(SolverTest, TheDatasUnitsDoNotMatter) {
  std::vector<Complex> original = samples;
  for (Prior prior : {Prior::kTikhonov, Prior::kTotalVariation}) {
    samples = original;
    Vector x = solve({.prior = prior, .lambda = 0.05f, .iterations = 5});
    for (float unit : {1e-22f, 1e22f}) {
      for (size_t i = 0; i < samples.size(); ++i) samples[i] = unit * original[i];
      float lambda = prior == Prior::kTikhonov ? 0.05f : 0.05f * unit;
      Vector scaled = solve({.prior = prior, .lambda = lambda, .iterations = 5});
      EXPECT_LT(norm(plus(x, -1 / unit, scaled)) / norm(x), 1e-4);
    }
  }
}

TEST_F(SolverTest, NoSignalGivesAnEmptyImage) {
  samples.assign(samples.size(), {});
  for (Prior prior : {Prior::kTikhonov, Prior::kTotalVariation}) {
    EXPECT_EQ(norm(solve({.prior = prior, .lambda = 1})), 0);
    EXPECT_EQ(end.residual, 0);
  }
}

/// At low frequencies, where voxels are fine enough.
TEST(Phantom, ItsSamplesAreThoseOfItsImage) {
  for (Extent size : {Extent{64, 60, 1}, Extent{41, 44, 37}}) {
    DirectModel model{size, random_points({4, 4, size.is_3d() ? 4 : 1}, 12), 3,
                      widen(phantom_coil_maps(size, 3))};
    EXPECT_LT(relative_error(phantom_samples(size, 3, model.points, 0, 1),
                             model.forward(widen(phantom_image(size, Contrast::kScanned)))),
              0.01);
  }
}

TEST(Phantom, ItsNoiseHasTheGivenSize) {
  Extent size{32, 32, 1};
  std::vector<Frequency> points = spiral_trajectory(size, 500, 20);
  ASSERT_EQ(points.size(), 10000);
  Vector noise = plus(widen(phantom_samples(size, 1, points, 0.3f, 1)), -1,
                      widen(phantom_samples(size, 1, points, 0, 1)));
  EXPECT_NEAR(norm(noise) / 100, 0.3, 0.01);
}

}  // namespace
}  // namespace mri::test
