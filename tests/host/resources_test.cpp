#include "host/resources.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>

namespace heddle::host {
namespace {

namespace fs = std::filesystem;

class Cgroups : public testing::Test {
 protected:
  Cgroups() {
    std::string name = testing::TempDir() + "heddle-XXXXXX";
    root = mkdtemp(name.data());
  }
  ~Cgroups() override { fs::remove_all(root); }

  void write(const fs::path& path, std::string_view text) const {
    fs::create_directories((root / path).parent_path());
    std::ofstream(root / path) << text;
  }

  CgroupLimits read() const { return read_cgroup_limits(root / "membership", root); }

  fs::path root;
};

TEST_F(Cgroups, TheTightestAncestorCounts) {
  write("membership", "0::/outer/inner\n");
  write("outer/cpu.max", "150000 100000\n");
  write("outer/memory.max", "max\n");
  write("outer/inner/cpu.max", "max 100000\n");
  write("outer/inner/memory.max", "4096\n");
  EXPECT_EQ(read().cores, 1.5);
  EXPECT_EQ(read().memory_bytes, 4096);
}

TEST_F(Cgroups, VersionOneHasAFolderForEachController) {
  write("membership", "5:memory:/box\n3:cpu,cpuacct:/box\n");
  write("cpu,cpuacct/cpu.cfs_quota_us", "300000\n");
  write("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  write("cpu,cpuacct/box/cpu.cfs_quota_us", "-1\n");
  write("memory/box/memory.limit_in_bytes", "8192\n");
  EXPECT_EQ(read().cores, 3);
  EXPECT_EQ(read().memory_bytes, 8192);
}

TEST_F(Cgroups, MayBeAbsent) {
  EXPECT_FALSE(read().cores);
  EXPECT_FALSE(read().memory_bytes);
}

TEST(Cores, EachOfManyRanksGetsOne) {
  setenv("OMPI_COMM_WORLD_LOCAL_SIZE", "5000", 1);
  EXPECT_EQ(usable_cores(), 1);
  unsetenv("OMPI_COMM_WORLD_LOCAL_SIZE");
}

}  // namespace
}  // namespace heddle::host
