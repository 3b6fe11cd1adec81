#include "support/log.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdio>

#include "support/environment.h"

namespace heddle {
namespace {

constexpr std::array<std::string_view, 5> kTopicNames = {"device", "kernels", "cache", "launches",
                                                         "passes"};
using TopicSet = std::bitset<kTopicNames.size()>;

TopicSet read_topics() {
  TopicSet topics;
  for (const std::string& item : environment_list("HEDDLE_LOG")) {
    const auto* name = std::ranges::find(kTopicNames, item);
    if (name != kTopicNames.end()) {
      topics.set(name - kTopicNames.begin());
    } else if (item == "all") {
      topics.set();
    } else if (item == "1") {
      topics.set(static_cast<size_t>(Topic::Device)).set(static_cast<size_t>(Topic::Kernels));
    } else if (item != "0") {
      report_warning(fmt::format("HEDDLE_LOG has no topic '{}'; use 1, all, or some of {}", item,
                                 fmt::join(kTopicNames, ",")));
    }
  }
  return topics;
}

}  // namespace

bool is_logged(Topic topic) {
  static const TopicSet topics = read_topics();
  return topics[static_cast<size_t>(topic)];
}

void write_message(std::string_view prefix, std::string_view message) {
  std::string line = fmt::format("heddle: {}{}\n", prefix, message);
  std::fwrite(line.data(), 1, line.size(), stderr);
}

}  // namespace heddle
