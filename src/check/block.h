// What the checkers of a running block share.
#pragma once

#include <algorithm>
#include <utility>

#include "check/grid_history.h"
#include "engine/warp_operations.h"

namespace heddle::check {

using engine::for_each_bit;
using events::Site;
using events::SiteKind;
using events::WarpEvent;

inline constexpr uint32_t kMostWarps = kMaxBlockThreads / kWarpSize;

struct Block {
  CheckedGrid& grid;
  /// Linear, like the numbers of threads.
  uint32_t number = 0;
  std::span<std::byte> shared;
  /// The thread of the latest new finding, for a debugger to stop.
  std::optional<uint32_t> culprit;
  /// It has read something that may be a signal.
  bool has_polled = false;
  bool has_reported = false;
  /// For each thread, the address of the last such signal.
  std::array<uint64_t, kMaxBlockThreads> last_polled = {};

  const CheckedKernel& kernel() const { return grid.kernel; }
  const Site& site(uint32_t index) const { return grid.kernel.sites[index]; }
  std::string name_thread(uint32_t thread) const { return grid.name_thread(number, thread); }

  /// The lanes of a warp that hold a thread.
  uint32_t lanes_of(uint32_t warp) const {
    return engine::lowest_bits(volume(grid.block_size) - warp * kWarpSize);
  }
  uint32_t warp_count() const { return (volume(grid.block_size) + kWarpSize - 1) / kWarpSize; }

  /// Adds the kernel, the block, the thread and the launch.
  void attribute(Finding& finding, uint32_t thread) const {
    finding.kernel = kernel().name;
    finding.block = position_in(grid.grid_size, number);
    finding.thread = position_in(grid.block_size, thread);
    finding.locations.push_back(
        host_location(grid.operation->stack, "the kernel was launched here"));
  }

  /// Adds a finding of this thread's.
  void report(const FindingKey& key, uint32_t thread, const Describe& describe) {
    auto describe_in_block = [&] {
      Finding finding = describe();
      attribute(finding, thread);
      return finding;
    };
    bool is_new = add_finding(key, describe_in_block, grid.operation->number << 32 | number);
    has_reported = true;
    if (is_new) culprit = thread;
  }
};

inline uint32_t thread_of(const WarpEvent& event, unsigned lane) {
  return event.warp * kWarpSize + lane;
}
inline unsigned first_lane(uint32_t lanes) { return std::countr_zero(lanes); }

/// "read", "write" or "atomic update".
inline std::string_view noun_of(const Site& site) {
  if (site.kind == SiteKind::Atomic) return "atomic update";
  return site.kind == SiteKind::Store ? "write" : "read";
}

inline std::string_view verb_of(const Site& site) {
  if (site.kind == SiteKind::Atomic) return "updates";
  return site.kind == SiteKind::Store ? "writes" : "reads";
}

}  // namespace heddle::check
