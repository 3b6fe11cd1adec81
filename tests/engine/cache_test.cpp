#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <set>
#include <thread>

#include "engine/kernel_cache.h"

namespace heddle::engine {
namespace {

namespace fs = std::filesystem;

CompiledKernel sample(size_t code_bytes = 100) {
  return {.image = {.bytes = std::string(code_bytes, '\x90'),
                    .fixups = {{8, "fmaf"}},
                    .lines = {{0, 12}, {40, 13}}},
          .gang_width = 16,
          .yields = true,
          .remarks = {{12, "a gather"}}};
}

class Cache : public testing::Test {
 protected:
  Cache() {
    std::string name = testing::TempDir() + "heddle caché XXXXXX";
    root = mkdtemp(name.data());
    setenv("HEDDLE_CACHE_DIR", (root / "new").c_str(), 1);
    directory = open_cache_directory("kernels");
  }

  ~Cache() override {
    fs::remove_all(root);
    setenv("HEDDLE_CACHE_DIR", usual_root.c_str(), 1);
  }

  fs::path usual_root = cache_root();
  fs::path root;
  CacheDirectory directory;
};

TEST_F(Cache, GivesBackWhatWasStored) {
  KernelCache(directory, 1 << 20).store("key", sample());
  CompiledKernel found = KernelCache(directory, 1 << 20).find("key").value_or(CompiledKernel());
  EXPECT_EQ(found.image.bytes, sample().image.bytes);
  EXPECT_EQ(found.image.fixups.at(0).import, "fmaf");
  EXPECT_EQ(found.image.lines.at(1).ptx_line, 13);
  EXPECT_EQ(found.remarks.at(0).text, "a gather");
  EXPECT_TRUE(found.yields);
}

TEST_F(Cache, RefusesATruncatedDamagedOrMisplacedEntry) {
  KernelCache cache(directory, 1 << 20);
  for (size_t size : {0, 10, 100}) {
    cache.store("key", sample());
    fs::resize_file(directory.path / "key", size);
    EXPECT_FALSE(cache.find("key"));
  }
  cache.store("key", sample());
  fs::copy(directory.path / "key", directory.path / "other");
  EXPECT_FALSE(cache.find("other"));
  EXPECT_TRUE(cache.find("key"));
  std::fstream(directory.path / "key").seekp(70).put('x');
  EXPECT_FALSE(cache.find("key"));
}

TEST_F(Cache, AReaderNeverSeesHalfAnEntry) {
  KernelCache cache(directory, 1 << 30);
  cache.store("key", sample(100'000));
  std::jthread writer([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) cache.store("key", sample(100'000));
  });
  for (int i = 0; i < 200; ++i) ASSERT_TRUE(cache.find("key"));
}

TEST_F(Cache, StaysNearItsLimit) {
  KernelCache cache(directory, 100'000);
  for (int i = 0; i < 300; ++i) cache.store(std::to_string(i), sample(1000));
  EXPECT_LE(directory_bytes(directory.path), 110'000);
  EXPECT_GE(directory_bytes(directory.path), 50'000);
}

TEST_F(Cache, IsPrivate) {
  KernelCache(directory, 1 << 20).store("key", sample());
  EXPECT_EQ(fs::status(directory.path).permissions(), fs::perms::owner_all);
  fs::permissions(directory.path, fs::perms::all);
  EXPECT_FALSE(KernelCache(open_cache_directory("kernels"), 1 << 20).find("key"));
}

TEST_F(Cache, MayBeImpossibleToCreate) {
  std::ofstream(root / "file").put('x');
  setenv("HEDDLE_CACHE_DIR", (root / "file" / "below").c_str(), 1);
  KernelCache cache;
  cache.store("key", sample());
  EXPECT_FALSE(cache.find("key"));
}

TEST(CacheKey, DependsOnEveryPartOfTheRequest) {
  std::vector<host::VectorUnit> units = host::known_vector_units();
  std::vector<CompileRequest> requests(11, {.kernel = "a", .vector_unit = &units.front()});
  requests[1].kernel = "b";
  requests[2].facts.block_size = {32, 1, 1};
  requests[3].facts.arena_parameters = 1;
  requests[4].facts.only_arena_memory = true;
  requests[5].facts.only_small_allocations = true;
  requests[6].vector_unit = &units.back();
  requests[7].path = PathChoice::SingleThread;
  requests[8].gang_width = 8;
  requests[9].facts.parameter_alignment = 16;
  requests[10].facts.unshared_parameters = 1;
  std::set<std::string> keys = {cache_key(requests[0], "other source")};
  for (const CompileRequest& request : requests) keys.insert(cache_key(request, "source"));
  EXPECT_EQ(keys.size(), requests.size() + 1);
}

}  // namespace
}  // namespace heddle::engine
