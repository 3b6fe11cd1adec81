#include "check/findings.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <csignal>
#include <cstdio>
#include <map>
#include <mutex>
#include <utility>

#include "check/report/formats.h"
#include "observe/report_folder.h"
#include "support/environment.h"

namespace heddle::check {
namespace {

struct Entry {
  size_t index;
  uint64_t rank;
};

struct Findings {
  std::recursive_mutex mutex;
  std::map<FindingKey, Entry> entries;
  Report report;
  std::atomic<uint64_t> launches = 0;
  bool is_writing_postponed = false;
  bool has_ended = false;
};

void resolve_stacks(std::span<Finding> findings) {
  std::vector<Location*> locations;
  std::vector<observe::HostStack> stacks;
  for (Finding& finding : findings) {
    for (Location& location : finding.locations) {
      observe::HostStack stack = std::exchange(location.stack, {});
      if (stack == observe::HostStack() ||
          !std::ranges::all_of(location.chain, &container::Frame::in_library))
        continue;
      locations.push_back(&location);
      stacks.push_back(stack);
    }
  }
  for (size_t i = 0; const container::CallChain& chain : observe::resolve_host_stacks(stacks))
    std::ranges::copy(chain, std::back_inserter(locations[i++]->chain));
}

void write(Findings& all) {
  resolve_stacks(all.report.findings);
  Report report = all.report;
  report.launches = all.launches;
  std::erase_if(report.findings, [](const Finding& finding) { return finding.count == 0; });
  if (!all.has_ended) {
    report.warnings.emplace_back(
        "a process ended before its exit: its leaks were not looked for, and up to half of its "
        "launches are not counted");
  }
  observe::write_report(to_json(report));
}

}  // namespace

bool add_finding(const FindingKey& key, const Describe& describe, uint64_t rank) {
  auto& all = lasting<Findings>();
  std::scoped_lock lock(all.mutex);
  std::vector<Finding>& findings = all.report.findings;
  auto [found, is_new] = all.entries.try_emplace(key, Entry{findings.size(), rank});
  Entry& entry = found->second;
  if (is_new) findings.push_back({.count = 0});
  uint64_t count = ++findings[entry.index].count;
  if (!is_new && rank >= entry.rank) return false;

  entry.rank = rank;
  Finding& finding = findings[entry.index] = describe();
  finding.kind = key.kind;
  finding.count = count;
  if (!all.is_writing_postponed || stops_at_findings()) write(all);
  if (is_new && stops_at_findings()) std::fputs(to_text(finding).c_str(), stderr);
  return is_new;
}

void add_host_finding(const FindingKey& key, const Describe& describe) {
  if (add_finding(key, describe) && stops_at_findings()) std::raise(SIGTRAP);
}

void withdraw_finding(const FindingKey& key) {
  auto& all = lasting<Findings>();
  std::scoped_lock lock(all.mutex);
  --all.report.findings[all.entries.at(key).index].count;
}

void add_warning(std::string text) {
  auto& all = lasting<Findings>();
  std::scoped_lock lock(all.mutex);
  if (std::ranges::count(all.report.warnings, text) != 0) return;
  all.report.warnings.push_back(std::move(text));
  write(all);
}

void count_launch() {
  if (std::has_single_bit(++lasting<Findings>().launches)) write_findings();
}

void write_findings() {
  auto& all = lasting<Findings>();
  std::scoped_lock lock(all.mutex);
  write(all);
}

void write_last_findings(const std::function<void()>& add_last) {
  auto& all = lasting<Findings>();
  std::scoped_lock lock(all.mutex);
  all.has_ended = all.is_writing_postponed = true;
  add_last();
  all.is_writing_postponed = false;
  write(all);
}

bool stops_at_findings() {
  static const bool stops = environment_text("HEDDLE_CHECK_STOP") == "1";
  return stops;
}

}  // namespace heddle::check
