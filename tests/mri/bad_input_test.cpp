#include <limits>

#include "mri/workspace.h"

namespace mri::test {
namespace {

class BadInput : public Workspace {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    simulate({.folder = ".", .size = {32, 32, 1}, .coils = 2, .readout = 50, .shots = 4});
    request.maps = "sens";
    request.solver.iterations = 1;
  }

  static void scale_trajectory(float factor) {
    edit("traj", [&](Images& points) {
      for (Complex& value : points.voxels) value = factor * value;
    });
  }
};

TEST_F(BadInput, HeadersAsOtherToolsWriteThem) {
  std::vector<Complex> samples = read_images("kspace").voxels;
  for (const char* header : {"# Dimensions\r\n1 50 4 2 \r\n# Command\r\nones 4 1 2\r\n",
                             "\xEF\xBB\xBF# Creator\nBART\n#Dimensions\n\n 1\t50  4 2 1 1"}) {
    app::replace_file("kspace.hdr", header);
    for (const char* name : {"kspace", "kspace.cfl", "kspace.hdr"}) {
      Images read = read_images(name);
      EXPECT_EQ(read.shape, Shape({1, 50, 4}, 2));
      EXPECT_EQ(widen(read.voxels), widen(samples));
    }
  }
}

TEST_F(BadInput, BrokenHeaders) {
  for (auto [header, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"", "kspace.hdr: no sizes follow"},
           {"# Dimensions\n# Command\n1 50 4 2\n", "kspace.hdr: no sizes follow"},
           {"# Dimensions\n1 50 0 2\n", "kspace.hdr: dimension 2 is '0'"},
           {"# Dimensions\n1 -50 4 2\n", "kspace.hdr: dimension 1 is '-50'"},
           {"# Dimensions\n1,50,4,2\n", "kspace.hdr: dimension 0 is '1,50,4,2'"},
           {"# Dimensions\n65536 65536 65536 65536\n", "is too large for a file"},
           {"# Dimensions\n1 50 4\n", "kspace.cfl: the file is too long"}}) {
    app::replace_file("kspace.hdr", header);
    expect_refusal(message);
  }
}

TEST_F(BadInput, TruncatedOrMissingFiles) {
  fs::resize_file("sens.cfl", 1001);
  expect_refusal("sens.cfl: the file is truncated: it has 1001 bytes");
  fs::remove("sens.cfl");
  expect_refusal("cannot read sens.cfl: No such file");
}

TEST_F(BadInput, MismatchedDimensions) {
  request.maps = "truth";
  expect_refusal("truth.cfl: it is 32 x 32, but coil maps for kspace.cfl must be 32 x 32 x 1 x 2");
  request.maps = "sens";
  app::replace_file("sens.hdr", "# Dimensions\n32 32 1 2 2\n");
  fs::resize_file("sens.cfl", 2 * fs::file_size("sens.cfl"));
  expect_refusal("sens.cfl: dimension 4 is 2, but that of kspace.cfl is 1");
  app::replace_file("kspace.hdr", "# Dimensions\n1 4 50 2\n");
  expect_refusal("kspace.cfl: it is 1 x 4 x 50 x 2, but traj.cfl is 3 x 50 x 4");
  request.trajectory = "truth";
  expect_refusal("truth.cfl: it is 32 x 32, and a trajectory is 3 x readout x shots");
  request.trajectory.clear();
  expect_refusal("give its --traj");
}

TEST_F(BadInput, ValuesThatAreNotNumbers) {
  using Limits = std::numeric_limits<float>;
  edit("kspace", [](Images& samples) { samples.voxels[257].im = Limits::quiet_NaN(); });
  expect_refusal("kspace.cfl: the value at (0, 7, 1, 1) is NaN");
  edit("traj", [](Images& points) { points.voxels[4].re = Limits::infinity(); });
  expect_refusal("traj.cfl: the value at (1, 1, 0, 0) is infinite");
}

TEST_F(BadInput, ValuesThatOverflow) {
  edit("kspace", [](Images& samples) { samples.voxels.assign(samples.voxels.size(), {3e38f, 0}); });
  expect_refusal("kspace.cfl: the image overflowed single precision");
}

TEST_F(BadInput, MapsInUnitsThatSinglePrecisionCannotSquare) {
  auto scale_maps = [](float factor) {
    edit("sens", [&](Images& maps) {
      for (Complex& value : maps.voxels) value = factor * value;
    });
  };
  scale_maps(1e-16f);
  expect_refusal("sens.cfl: the maps times the samples underflow");
  scale_maps(1e32f);
  expect_refusal("kspace.cfl: the image overflowed single precision");
}

TEST_F(BadInput, TrajectoriesInOtherUnits) {
  Images right = run();
  scale_trajectory(4);
  expect_refusal("outside the k-space of an image of 32 x 32 (sens.cfl)");
  scale_trajectory(1.0f / 128);
  expect_refusal("traj.cfl: it reaches only 0.4");
  request.trajectory_scale = 32;
  EXPECT_LT(relative_error(run().voxels, widen(right.voxels)), 1e-5);

  request.trajectory_scale = 2 * std::numbers::pi;
  expect_refusal("it is in other units");
  request.maps.clear();
  expect_refusal("it seems to be in other units");
}

TEST_F(BadInput, TrajectoriesOfOtherKinds) {
  edit("traj", [](Images& points) { points.voxels[2].re = 3; });
  expect_refusal("traj.cfl: kz reaches 3, outside");
  edit("traj", [](Images& points) { points.voxels[0].im = 1; });
  expect_refusal("traj.cfl: it has imaginary parts");
}

TEST_F(BadInput, NegativeWeights) {
  write_cfl("dcf", Shape({1, 50, 4}), std::vector<Complex>(200, {-1, 0}));
  request.method = Method::kGridding;
  request.density_weights = "dcf";
  expect_refusal("dcf.cfl: weight 0 is negative");
}

TEST_F(BadInput, ProblemsThatAreTooLarge) {
  request.maps.clear();
  request.size = {4096, 32, 1};
  expect_refusal("--size: an image of 4096 x 32 is too large");
  // The maps alone would take 16 TiB.
  write_cfl("kspace", Shape({1, 50, 4}, 4096), std::vector<Complex>(200 * 4096));
  request.size = {2048, 2048, 128};
  request.trajectory_scale = 64;
  expect_refusal("kspace.cfl: the problem needs");
}

TEST_F(BadInput, OutputsThatCannotBeWritten) {
  request.outputs = {"out", "absent/out.png"};
  expect_refusal("cannot write absent/out.png");
  request.outputs = {"./kspace"};
  expect_refusal("kspace.cfl: it is an input");
  request.outputs = {"out"};
  request.save_q = "./out";
  expect_refusal("out.cfl: it is named for two outputs");
}

TEST_F(BadInput, MoreFramesThanNiftiHolds) {
  Shape series({2, 2, 1});
  series.sizes[10] = 1 << 15;
  write_cfl("kspace", series, std::vector<Complex>(4 * series.frames()));
  request = {.kspace = "kspace", .outputs = {"out", "out.nii"}, .quiet = true};
  expect_refusal("out.nii: NIfTI-1 cannot hold 32768 frames");
}

}  // namespace
}  // namespace mri::test
