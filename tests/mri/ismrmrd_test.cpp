#include "mri/workspace.h"

#ifdef MRI_HAS_ISMRMRD
#include <fmt/core.h>
#include <ismrmrd/dataset.h>
#endif

namespace mri::test {
namespace {

class Ismrmrd : public Workspace {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    request.kspace = "scan.h5";
    request.trajectory.clear();
    request.method = Method::kAdjoint;
  }
};

#ifdef MRI_HAS_ISMRMRD

/// The readout is oversampled twice, so half of the encoded image is kept.
constexpr Extent kEncoded{16, 6, 1}, kKept{8, 6, 1};

std::string header_for(std::string_view trajectory) {
  auto space = [](Extent size) {
    return fmt::format(
        "<matrixSize><x>{}</x><y>{}</y><z>1</z></matrixSize>"
        "<fieldOfView_mm><x>{}</x><y>{}</y><z>5</z></fieldOfView_mm>",
        size.x, size.y, 2 * size.x, 2 * size.y);
  };
  return fmt::format(
      "<ismrmrdHeader><experimentalConditions><H1resonanceFrequency_Hz>63500000"
      "</H1resonanceFrequency_Hz></experimentalConditions><encoding><encodedSpace>{}</encodedSpace>"
      "<reconSpace>{}</reconSpace><encodingLimits/><trajectory>{}</trajectory></encoding>"
      "</ismrmrdHeader>",
      space(kEncoded), space(kKept), trajectory);
}

/// Writes a noise scan, then two slices with their lines interleaved. Gives the slices' images.
Vector write_scan(bool is_cartesian) {
  ISMRMRD::Dataset file("scan.h5", "dataset");
  file.writeHeader(header_for(is_cartesian ? "cartesian" : "radial"));
  ISMRMRD::Acquisition noise(32, 1);
  std::fill(noise.data_begin(), noise.data_end(), 1e6f);
  noise.setFlag(ISMRMRD::ISMRMRD_ACQ_IS_NOISE_MEASUREMENT);
  file.appendAcquisition(noise);

  std::array<DirectModel, 2> models{{{kEncoded, {}}, {kEncoded, {}}}};
  std::array<Vector, 2> samples;
  for (int index = 0; index < 2 * kEncoded.y; ++index) {
    int line = index / 2, slice = index % 2, ky = line - kEncoded.y / 2;
    ISMRMRD::Acquisition acquisition(kEncoded.x + 1, 1, is_cartesian ? 0 : 2);
    acquisition.discard_pre() = 1;
    acquisition.center_sample() = 9;
    acquisition.idx().kspace_encode_step_1 = line;
    acquisition.idx().slice = slice;
    for (int n = 0; n <= kEncoded.x; ++n) {
      acquisition.data(n, 0) = {random_real(), random_real()};
      Frequency k{float(n - 9), float(ky), 0};
      for (int axis = 0; axis < acquisition.trajectory_dimensions(); ++axis) {
        acquisition.traj(axis, n) = 0.5f * random_real();
        k[axis] = acquisition.traj(axis, n) * float(kEncoded[axis]);
      }
      if (n == 0) continue;
      models[slice].points.push_back(k);
      samples[slice].emplace_back(acquisition.data(n, 0));
    }
    file.appendAcquisition(acquisition);
  }

  Vector kept;
  for (int slice : {0, 1}) {
    Vector image = models[slice].adjoint(samples[slice]);
    for (auto row = image.begin(); row != image.end(); row += kEncoded.x) {
      kept.insert(kept.end(), row + 4, row + 12);
    }
  }
  return kept;
}

TEST_F(Ismrmrd, CartesianAndNormalizedTrajectories) {
  for (bool is_cartesian : {true, false}) {
    fs::remove("scan.h5");
    Vector wanted = write_scan(is_cartesian);
    Images images = run();
    Shape shape(kKept);
    shape.sizes[13] = 2;
    ASSERT_EQ(images.shape, shape);
    EXPECT_LT(relative_error(images.voxels, wanted), 1e-5);
  }
}

TEST_F(Ismrmrd, BrokenFiles) {
  expect_refusal("cannot read scan.h5: No such file");
  write_scan(true);
  ISMRMRD::Dataset("scan.h5", "dataset").writeHeader(header_for("spiral"));
  expect_refusal("scan.h5: acquisition 1 has no trajectory");
  ISMRMRD::Dataset("scan.h5", "dataset").writeHeader("<ismrmrdHeader>");
  expect_refusal("scan.h5: its XML header is not valid");
  fs::resize_file("scan.h5", fs::file_size("scan.h5") / 2);
  expect_refusal("scan.h5: it is truncated");
}

#else

TEST_F(Ismrmrd, IsRefusedByName) { expect_refusal("scan.h5: this build cannot read ISMRMRD"); }

#endif

}  // namespace
}  // namespace mri::test
