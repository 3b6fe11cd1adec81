#include "check/async_copies.h"

#include <fmt/core.h>

namespace heddle::check {

void AsyncCopyChecker::begin_block() {
  groups_.clear();
  copies_.clear();
}

AsyncCopyChecker::Groups& AsyncCopyChecker::groups_of(uint32_t thread) {
  groups_.resize(volume(block_.grid.block_size));
  return groups_[thread];
}

void AsyncCopyChecker::commit(const WarpEvent& event) {
  for_each_bit(event.lanes, [&](unsigned lane) { ++groups_of(thread_of(event, lane)).committed; });
}

void AsyncCopyChecker::await(const WarpEvent& event) {
  for_each_bit(event.lanes, [&](unsigned lane) {
    Groups& groups = groups_of(thread_of(event, lane));
    uint32_t left = std::min<uint64_t>(event.operand(0, lane), groups.committed);
    groups.finished = std::max(groups.finished, groups.committed - left);
  });
}

void AsyncCopyChecker::check_or_record(const WarpEvent& event, const Site& site, uint32_t lanes,
                                       const ObjectView& view) {
  // Only a rebuilt kernel tells of its waits.
  if (view.object == nullptr || !view.object->is_shared() || !block_.kernel().is_annotated) return;
  copies_.resize(block_.shared.size() / 4 + 1);
  for_each_bit(lanes, [&](unsigned lane) {
    uint32_t thread = thread_of(event, lane);
    uint64_t offset = event.operand(0, lane) + view.bias;
    for (Copy& copy : std::span(copies_).subspan(offset / 4, (site.size + 3) / 4)) {
      if (site.is_async) {
        copy = {groups_of(thread).committed + 1, thread, event.site};
      } else if (copy.group > groups_of(copy.thread).finished) {
        return report(event, lane, view, copy);
      }
    }
  });
}

void AsyncCopyChecker::report(const WarpEvent& event, unsigned lane, const ObjectView& view,
                              const Copy& copy) {
  const Site& site = block_.site(event.site);
  uint32_t thread = thread_of(event, lane);
  FindingKey key = {Kind::Race, block_.kernel().key(event.site), block_.kernel().key(copy.site)};
  block_.report(key, thread, [&] {
    return Finding{
        .message =
            fmt::format("{} races with an asynchronous copy to shared memory", noun_of(site)),
        .detail = fmt::format("{} {} {}", block_.name_thread(thread), verb_of(site),
                              view.object->describe(event.operand(0, lane) + view.bias)),
        .locations = {block_.grid.locate(event.site),
                      block_.grid.locate(copy.site, fmt::format("{} has not waited for this copy",
                                                                block_.name_thread(copy.thread)))},
        .help =
            "commit the copy and wait for its group, then call __syncthreads() if other "
            "threads use the data"};
  });
}

}  // namespace heddle::check
