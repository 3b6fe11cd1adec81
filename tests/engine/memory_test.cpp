#include "engine/memory.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>
#include <vector>

#include "engine/kernel_abi.h"
#include "engine/range_allocator.h"

namespace heddle::engine {
namespace {

TEST(RangeAllocator, JoinsNeighbouringHoles) {
  RangeAllocator ranges(1000, 300);
  for (uint64_t begin : {1000, 1100, 1200}) EXPECT_EQ(ranges.allocate(100, 1), begin);
  EXPECT_EQ(ranges.allocate(1, 1), std::nullopt);
  for (uint64_t begin : {1000, 1200, 1100}) EXPECT_EQ(ranges.release(begin), 100);
  EXPECT_EQ(ranges.release(1100), std::nullopt);
  EXPECT_EQ(ranges.allocate(300, 1), 1000);
}

TEST(RangeAllocator, KeepsWhatAlignmentSkips) {
  RangeAllocator ranges(1, 1000);
  EXPECT_EQ(ranges.allocate(10, 256), 256);
  EXPECT_EQ(ranges.allocate(255, 1), 1);
}

TEST(Memory, FindsAnAllocationFromAnyOfItsBytes) {
  std::byte* begin = allocate(1000, 7);
  EXPECT_EQ(find_allocation(begin + 999).value_or(Allocation()).tag, 7);
  EXPECT_EQ(find_allocation(begin + 1000), std::nullopt);
  EXPECT_FALSE(deallocate(begin + 8));
  EXPECT_TRUE(deallocate(begin));
  EXPECT_FALSE(deallocate(begin));
  EXPECT_EQ(find_allocation(begin), std::nullopt);
  EXPECT_TRUE(is_arena_address(begin));
}

TEST(Memory, RefusesMoreThanThereIs) {
  EXPECT_EQ(allocate(memory_usage().total + 1, 1), nullptr);
  EXPECT_EQ(allocate(SIZE_MAX, 1), nullptr);
}

TEST(Memory, ContentsAndMarginsSurviveTheNeighboursComingAndGoing) {
  size_t free_before = memory_usage().free;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test is repeatable.
  std::array<Allocation, 16> live = {};
  for (int round = 0; round < 400; ++round) {
    Allocation& slot = live[random() % live.size()];
    if (slot.begin != nullptr) {
      const volatile std::byte* bytes = slot.begin;
      [[maybe_unused]] std::byte margins =
          *(bytes - kReadableMarginBytes) | bytes[slot.size - 1 + kReadableMarginBytes];
      ASSERT_EQ(slot.begin[0], std::byte(slot.size));
      ASSERT_EQ(slot.begin[slot.size - 1], std::byte(slot.size));
      ASSERT_TRUE(deallocate(slot.begin));
    }
    slot.size = 1 + random() % (1 << (random() % 23));
    slot.begin = allocate(slot.size, 1);
    slot.begin[0] = slot.begin[slot.size - 1] = std::byte(slot.size);
  }
  for (const Allocation& slot : live) deallocate(slot.begin);
  // A worker may meanwhile have let go of an earlier test's module.
  EXPECT_GE(memory_usage().free, free_before);
}

TEST(Memory, RegisteredRangesMayNotOverlap) {
  std::array<char, 100> host = {};
  ASSERT_TRUE(register_host_memory(&host[20], 20, 1));
  EXPECT_FALSE(register_host_memory(host.data(), 21, 1));
  EXPECT_FALSE(register_host_memory(&host[39], 5, 1));
  EXPECT_FALSE(deallocate(&host[20]));
  EXPECT_TRUE(has_registered_memory());
  EXPECT_TRUE(unregister_host_memory(&host[20]));
  EXPECT_FALSE(has_registered_memory());
}

}  // namespace
}  // namespace heddle::engine
