// The findings of this process. Every function may be called from any thread.
#pragma once

#include <functional>

#include "check/report/finding.h"

namespace heddle::check {

/// Tells repeats apart cheaply: a kind, and whatever numbers identify its places in the code.
struct FindingKey {
  Kind kind;
  uint64_t first = 0;
  uint64_t second = 0;

  auto operator<=>(const FindingKey&) const = default;
};

using Describe = std::function<Finding()>;

/// Counts a repeat, or else describes the finding and writes the report, since the program may be
/// about to crash. Gives whether it is new. Of repeats, the first with the lowest `rank` is the one
/// described, so that it does not matter which worker came first.
bool add_finding(const FindingKey& key, const Describe& describe, uint64_t rank = 0);

/// For a finding of the host's. Under a debugger, stops if it is new.
void add_host_finding(const FindingKey& key, const Describe& describe);

/// Takes back one occurrence. Adding it again restores it.
void withdraw_finding(const FindingKey& key);

void add_warning(std::string text);
void count_launch();

/// Writes a report which says that the process has not reached its exit.
void write_findings();

/// Calls `add_last`, whose findings are not written one by one, and writes the whole report.
void write_last_findings(const std::function<void()>& add_last);

/// HEDDLE_CHECK_STOP: new findings go to stderr, and stop the program for `heddle debug`.
bool stops_at_findings();

inline Location host_location(observe::HostStack stack, std::string note = {}) {
  return {.note = std::move(note), .stack = stack};
}

/// State that lasts until the process ends, because static destructors may still call CUDA.
template <class T>
T& lasting() {
  static T* instance = new T;
  return *instance;
}

}  // namespace heddle::check
