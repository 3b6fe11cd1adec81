// A fixture that runs heddle-mri's commands in a folder of their own.
#pragma once

#include <gmock/gmock.h>

#include <cstdlib>

#include "common/files.h"
#include "mri/commands/commands.h"
#include "mri/direct_sums.h"
#include "mri/io/images.h"

namespace mri::test {

namespace fs = std::filesystem;

class Workspace : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = fs::temp_directory_path() / "heddle-mri-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    fs::current_path(folder_ = pattern);
    request.kspace = "kspace";
    request.trajectory = "traj";
    request.outputs = {"out"};
    request.quiet = true;
  }

  void TearDown() override {
    fs::current_path(start_);
    fs::remove_all(folder_);
  }

  Images run() {
    reconstruct(request, Ranks());
    return read_images(request.outputs[0]);
  }

  /// The run fails with this message, and leaves the earlier output as it was.
  void expect_refusal(const std::string& message) {
    app::replace_file("out.cfl", "earlier");
    auto files = [] { return std::distance(fs::directory_iterator("."), {}); };
    auto before = files();
    EXPECT_THAT([&] { run(); }, testing::ThrowsMessage<app::Error>(testing::HasSubstr(message)));
    EXPECT_EQ(app::read_file("out.cfl"), "earlier");
    EXPECT_EQ(files(), before);
  }

  template <class Change>
  static void edit(const fs::path& name, Change change) {
    Images array = read_images(name);
    change(array);
    write_images(name, array);
  }

  Request request;

 private:
  fs::path start_ = fs::current_path(), folder_;
};

}  // namespace mri::test
