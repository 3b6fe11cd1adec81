#include "container/container.h"

#include <gtest/gtest.h>

#include "container/call_chains.h"
#include "container/compression.h"

namespace heddle::container {
namespace {

std::string sample() {
  return write_container(
      {{Kind::Ptx, 75, "old"}, {Kind::Ptx, 90, "eight..."}, {Kind::Bitcode, 80, ""}});
}

std::string_view ptx_for(const Container& container, uint32_t capability) {
  return container.find(Kind::Ptx, capability).value_or(Section{Kind::Ptx, 0, "none"}).bytes;
}

TEST(Container, GivesTheHighestTargetThatFits) {
  std::string bytes = sample();
  Container container(bytes);
  EXPECT_EQ(ptx_for(container, 70), "none");
  EXPECT_EQ(ptx_for(container, 89), "old");
  EXPECT_EQ(ptx_for(container, 120), "eight...");
  EXPECT_STREQ(std::data(ptx_for(container, 90)), "eight...") << "a NUL follows each section";
}

TEST(Container, KnowsItsOwnSize) {
  std::string twice = sample() + sample();
  EXPECT_EQ(Container::at(twice.data()).bytes(), sample());
  EXPECT_FALSE(is_container(".version 8.5"));
  EXPECT_THROW(Container::at(""), FormatError);
}

TEST(Container, RejectsEveryTruncation) {
  std::string bytes = sample();
  for (size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THROW(Container(std::string_view(bytes).substr(0, size)), FormatError) << size;
  }
}

TEST(Container, RejectsAnotherVersion) {
  std::string bytes = sample();
  ++bytes[offsetof(Header, version)];
  EXPECT_THROW(Container{bytes}, FormatError);
}

TEST(Container, StaysInBoundsWhateverByteIsDamaged) {
  int rejected = 0;
  for (size_t at = 0; at < sample().size(); ++at) {
    std::string bytes = sample();
    bytes[at] = '\xff';
    try {
      Container container(bytes);
      for (const Section& section : container.sections()) {
        EXPECT_LT(std::data(section.bytes) + section.bytes.size(), bytes.data() + bytes.size());
      }
    } catch (const FormatError&) {
      ++rejected;
    }
  }
  EXPECT_GT(rejected, 64);
}

TEST(Compression, RestoresTheBytesOrFails) {
  std::string text(10000, 'x');
  std::string frame = compress(text);
  EXPECT_LT(frame.size(), 100);
  EXPECT_EQ(decompress(frame), text);
  frame.back() ^= 1;
  EXPECT_THROW(decompress(frame), FormatError);
  EXPECT_THROW(decompress("text"), FormatError);
}

TEST(CallChains, LeadFromALocationToTheUsersLine) {
  Frame library = {"atomicAdd", "atomics.h", 30, 1, true};
  Frame helper = {"count", "main.cu", 5, 3};
  CallChain first = {library, helper, {"kernel", "main.cu", 20, 7}};
  CallChain second = {library, helper, {"kernel", "main.cu", 21, 7}};
  CallChainTable written;
  uint32_t first_column = written.add(first);
  uint32_t second_column = written.add(second);

  CallChainTable table = CallChainTable::read(written.write());
  EXPECT_EQ(table.find(5, first_column), first);
  EXPECT_EQ(table.find(5, second_column), second);
  EXPECT_EQ(table.find_user_frame(5, second_column), helper);
  EXPECT_TRUE(table.find(5, 0).empty());
  EXPECT_FALSE(table.find_user_frame(6, 1));
}

TEST(CallChains, RejectATruncatedTable) {
  CallChainTable table;
  table.add({{"kernel", "main.cu", 20, 7}});
  std::string bytes = decompress(table.write());
  for (size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THROW(CallChainTable::read(compress(bytes.substr(0, size))), FormatError) << size;
  }
}

}  // namespace
}  // namespace heddle::container
