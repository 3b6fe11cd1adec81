#include <algorithm>
#include <cstring>

#include "mri/workspace.h"

namespace mri::test {
namespace {

using Commands = Workspace;

TEST_F(Commands, AnatomyBeatsGriddingOnAnUndersampledVolume) {
  simulate({.folder = ".", .size = {48, 48, 48}, .readout = 192, .shots = 96});
  request.method = Method::kGridding;
  run();
  double gridding = compare("truth", "out", true, false);

  request.method = Method::kIterative;
  request.reference = "reference";
  request.solver = {.prior = Prior::kAnatomical, .lambda = 1, .iterations = 60};
  run();
  EXPECT_LT(compare("truth", "out", false, false), gridding / 3);
}

TEST_F(Commands, TotalVariationRecoversWhatFewSpokesMiss) {
  simulate({.folder = ".", .size = {96, 96, 1}, .is_radial = true, .shots = 32});
  request.solver = {.lambda = 0.01f, .iterations = 150};
  run();
  double tikhonov = compare("truth", "out", false, false);
  request.solver.prior = Prior::kTotalVariation;
  run();
  EXPECT_LT(compare("truth", "out", false, false), tikhonov / 3);
}

TEST_F(Commands, GriddingOfAFullScanHasTheRightScale) {
  simulate({.folder = ".", .size = {64, 64, 1}, .is_radial = true, .readout = 128, .shots = 101});
  request.method = Method::kGridding;
  run();
  EXPECT_LT(compare("truth", "out", false, false), 0.2);
}

TEST_F(Commands, TheSizeFollowsFromTheTrajectory) {
  request.method = Method::kAdjoint;
  for (Extent size : {Extent{40, 40, 1}, Extent{40, 24, 1}}) {
    simulate({.folder = ".", .size = size, .is_radial = true, .shots = size.x == size.y ? 5 : 6});
    EXPECT_EQ(run().shape, Shape(size));
  }
}

TEST_F(Commands, GriddingUsesGivenWeights) {
  simulate({.folder = ".", .size = {12, 12, 1}, .readout = 30, .shots = 2});
  Images weights = read_images("kspace");
  for (Complex& weight : weights.voxels) weight = {std::abs(random_real()), 0};
  write_images("dcf", weights);
  request.method = Method::kGridding;
  request.density_weights = "dcf";
  Images gridded = run();

  edit("kspace", [&](Images& samples) {
    std::ranges::transform(samples.voxels, weights.voxels, samples.voxels.begin(),
                           std::multiplies());
  });
  request.method = Method::kAdjoint;
  request.density_weights.clear();
  EXPECT_LT(relative_error(gridded.voxels, widen(run().voxels)), 1e-5);
}

TEST_F(Commands, EstimatedMapsGiveTheObjectTimesTheCoilsRootSumOfSquares) {
  simulate({.folder = ".",
            .size = {64, 64, 1},
            .is_radial = true,
            .coils = 6,
            .readout = 128,
            .shots = 60});
  request.solver.lambda = 0.01f;
  request.maps = "sens";
  Images given = run();
  std::vector<Complex> maps = read_images("sens").voxels;
  for (size_t i = 0, voxels = given.voxels.size(); i < voxels; ++i) {
    double sum = 0;
    for (size_t at = i; at < maps.size(); at += voxels) sum += dot(maps[at], maps[at]);
    given.voxels[i] = float(std::sqrt(sum)) * given.voxels[i];
  }
  write_images("given", given);
  request.maps.clear();
  run();
  EXPECT_LT(compare("given", "out", false, true), 0.08);
}

TEST_F(Commands, ASavedQServesOnlyItsTrajectory) {
  simulate({.folder = ".", .size = {10, 12, 6}});
  request.solver = {.lambda = 0.1f, .iterations = 5};
  request.size = {10, 12, 6};
  request.save_q = "q";
  Images computed = run();
  std::swap(request.save_q, request.load_q);
  EXPECT_LT(relative_error(run().voxels, widen(computed.voxels)), 1e-4);

  // At lag zero, Q is the samples over the voxels.
  Images q = read_images("q");
  ASSERT_EQ(q.shape, Shape({20, 24, 6}));
  EXPECT_NEAR(q.voxels[12 * 20 + 10].re, double(read_images("kspace").voxels.size()) / 720, 1e-5);

  edit("traj", [](Images& points) { points.voxels[30].re += 0.01f; });
  expect_refusal("q.cfl: --save-q did not write it for this trajectory");
  request.size = {12, 12, 6};
  expect_refusal("q.cfl: it is 20 x 24 x 6, but Q for an image of 12 x 12 x 6 is 24 x 24 x 6");
}

// Release 0.1.0 wrote `q` and `image` of that folder, with the options below. Never write them
// again: they stand for the files that users have.
TEST_F(Commands, TheFormatOfQIsThatOfTheFirstRelease) {
  fs::copy(MRI_RELEASED_FILES, ".");
  request.solver = {.lambda = 0.1f, .iterations = 4};
  request.size = {5, 4, 2};
  request.load_q = "q";
  run();
  EXPECT_LT(compare("image", "out", false, false), 1e-4);

  request.load_q.clear();
  request.save_q = "again";
  run();
  EXPECT_EQ(app::read_file("again.hdr"), app::read_file("q.hdr"));
  EXPECT_LT(compare("q", "again", false, false), 1e-4);
}

TEST_F(Commands, EachFrameOfASeriesGetsItsOwnTrajectoryAndMaps) {
  // Two times, each with a trajectory, of three slices, each with its maps.
  constexpr int kTime = 10, kSlice = 13, kPoints = 70, kCoils = 2;
  Extent size{8, 8, 1};
  Images points{Shape({3, kPoints, 1}), {}, {}}, maps{Shape(size, kCoils), {}, {}};
  Images samples{Shape({1, kPoints, 1}, kCoils), random_values(6 * kPoints * kCoils), {}};
  samples.shape.sizes[kTime] = points.shape.sizes[kTime] = 2;
  samples.shape.sizes[kSlice] = maps.shape.sizes[kSlice] = 3;
  maps.voxels = random_values(3 * maps.shape.frame_size());
  std::array trajectories{random_points(size, kPoints), random_points(size, kPoints)};
  for (const auto& trajectory : trajectories) {
    for (Frequency k : trajectory)
      points.voxels.insert(points.voxels.end(), {{k.x, 0}, {k.y, 0}, {}});
  }
  write_images("traj", points);
  write_images("sens", maps);
  write_images("kspace", samples);
  request.maps = "sens";
  request.solver = {.lambda = 0.5f, .iterations = 40};

  Images images = run();
  ASSERT_EQ(images.shape, samples.shape.with_frame(size));
  auto part = [](const Images& array, size_t frame) {
    auto first = array.voxels.begin() + long(frame * array.shape.frame_size());
    return widen({first, first + long(array.shape.frame_size())});
  };
  for (size_t frame = 0; frame < 6; ++frame) {
    DirectModel model{size, trajectories[frame % 2], kCoils, part(maps, frame / 2)};
    Vector x = part(images, frame), b = model.adjoint(part(samples, frame));
    Vector product = plus(model.adjoint(model.forward(x)), 0.5, x);
    EXPECT_LT(norm(plus(product, -1, b)) / norm(b), 1e-4) << frame;
  }
  request.save_q = "q";
  expect_refusal("traj.cfl: frame 1 has a trajectory of its own");
}

TEST_F(Commands, CartesianDataNeedNoTrajectory) {
  request.trajectory.clear();
  for (Extent size : {Extent{10, 7, 1}, Extent{5, 6, 3}}) {
    std::vector<Complex> image = random_values(size.count());
    DirectModel model{.size = size, .points = {}, .centers_on_voxel = true};
    for (size_t i = 0; i < size.count(); ++i) {
      std::array k = position_of(i, size);
      for (int axis = 0; axis < 3; ++axis) k[axis] -= size[axis] / 2;
      model.points.push_back({float(k[0]), float(k[1]), float(k[2])});
    }
    Images samples{Shape(size), {}, {}};
    for (Number value : model.forward(widen(image))) {
      samples.voxels.push_back({float(value.real()), float(value.imag())});
    }
    write_images("kspace", samples);
    request.method = Method::kIterative;
    EXPECT_LT(relative_error(run().voxels, widen(image)), 1e-4);
    request.method = Method::kFft;
#ifdef MRI_HAS_CUFFT
    EXPECT_LT(relative_error(run().voxels, widen(image)), 1e-6);
#else
    expect_refusal("this build has no cuFFT");
#endif
  }
}

TEST_F(Commands, NiftiHoldsTheMagnitudes) {
  Images images{Shape({2, 3, 1}), std::vector<Complex>(12, {3, -4}), {{0.5f, 0.75f, 2}}};
  images.shape.sizes[10] = 2;
  write_images("out.nii", images);
  std::string bytes = app::read_file("out.nii");
  ASSERT_EQ(bytes.size(), 352 + 12 * sizeof(float));
  auto field = [&]<class T>(size_t offset, T wanted) {
    T value;
    std::memcpy(&value, &bytes[offset], sizeof value);
    EXPECT_EQ(value, wanted) << offset;
  };
  field(0, 348);
  field(40, std::array<int16_t, 5>{4, 2, 3, 1, 2});
  field(80, std::array{0.5f, 0.75f, 2.0f});
  field(352, 5.0f);
  EXPECT_STREQ(&bytes[344], "n+1");
}

}  // namespace
}  // namespace mri::test
