// stream-race, where one party is a copy, a fill, a free or a library's call.
#pragma once

#include "check/bounds.h"
#include "check/regions.h"

namespace heddle::check {

inline constexpr std::string_view kStreamAdvice =
    "use one stream for both, or order them with cudaEventRecord and cudaStreamWaitEvent";

/// As the transfer begins: compares it with the other transfers and with the kernels so far, and
/// keeps it for those to come.
void check_transfer(const Transfer& transfer);

void check_against_transfers(Block& block, const WarpEvent& event, uint32_t lanes,
                             const ObjectView& view);

/// A kernel's plain access that does not come before whoever has the clock.
struct KernelAccess {
  uint64_t address;
  Segment segment;
  Record record;

  const Site& site() const { return segment.grid->kernel.sites[record.site()]; }
  /// Adds where it is, and where its kernel was launched.
  void add_notes(Finding& finding) const;
};

/// For a GridHistory::Reader. Reads count only if `includes_reads`.
std::optional<KernelAccess> find_kernel_access(Object& object, uint64_t address, uint64_t bytes,
                                               bool includes_reads, const StreamClock& clock,
                                               uint32_t floor);

}  // namespace heddle::check
