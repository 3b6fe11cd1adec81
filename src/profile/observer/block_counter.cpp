#include "profile/observer/block_counter.h"

#include <algorithm>
#include <utility>

namespace heddle::profile {
namespace {

using events::SiteKind;
using events::Space;
using Role = SitePlan::Role;

/// An address that many atomics share is nearly always among the first that are seen.
constexpr size_t kMaxAtomicTargets = 1 << 16;

}  // namespace

BlockCounter::BlockCounter(const KernelPlan& plan, std::span<const ByteRange> global_memory,
                           GridCounts& grid)
    : plan_(plan),
      global_memory_(global_memory),
      grid_(grid),
      own_(plan),
      passes_(plan.sites.size()) {}

BlockCounter::~BlockCounter() {
  settle_basic_blocks();
  std::scoped_lock lock(grid_.mutex);
  for (size_t i = 0; i < own_.lines.size(); ++i) grid_.lines[i] += own_.lines[i];
  grid_.footprints.read.take(own_.footprints.read);
  grid_.footprints.written.take(own_.footprints.written);
  for (const auto& [address, target] : own_.atomic_targets) {
    AtomicTarget& sum = grid_.atomic_targets[address];
    sum = {sum.updates + target.updates, target.line};
  }
}

void BlockCounter::begin_block(const Dim3& index, std::span<std::byte> shared) {
  block_ = index;
  shared_.begin = reinterpret_cast<uint64_t>(shared.data());
  shared_.end = shared_.begin + shared.size();
  warps_ = {};
}

bool BlockCounter::on_event(events::WarpEvent& event) {
  const SitePlan& site = plan_.sites[event.site];
  switch (site.role) {
    case Role::Block: enter_basic_block(site, event); break;
    case Role::Counted:
    case Role::Uncounted:
      for (uint8_t offset : site.parts) access_memory(site, event, offset);
      break;
    case Role::Merged:
    case Role::Ignored: break;
  }
  return true;
}

/// A branch has diverged if the warp's next basic block gets only some of its lanes.
void BlockCounter::enter_basic_block(const SitePlan& block, const events::WarpEvent& event) {
  passes_[event.site].warps += 1;
  passes_[event.site].lanes += std::popcount(event.lanes);

  Warp& warp = warps_[event.warp];
  warp.all_lanes |= event.lanes;
  uint32_t staying = warp.last_lanes & event.lanes;
  if (staying != 0 && staying != warp.last_lanes && warp.last_block->ends_in_choice) {
    own_.lines[warp.last_block->line].counts[kDivergentBranches] += 1;
    warp.last_divergence = warp.last_block;
  }
  if (warp.last_divergence != nullptr) {
    own_.lines[warp.last_divergence->line].counts[kIdleInstructions] +=
        std::popcount(warp.all_lanes & ~event.lanes) * block.instructions;
  }
  warp.last_block = &block;
  warp.last_lanes = event.lanes;
}

void BlockCounter::settle_basic_blocks() {
  for (size_t i = 0; i < passes_.size(); ++i) {
    if (passes_[i].warps == 0) continue;
    for (const auto& [line, work] : plan_.sites[i].work) {
      Counts& counts = own_.lines[line].counts;
      for (Tally tally : {kWarpInstructions, kBranches, kBarriers, kLocalAccesses})
        counts[tally] += work[tally] * passes_[i].warps;
      for (Tally tally : {kThreadInstructions, kHalfOperations, kFloatOperations, kDoubleOperations,
                          kMatrixOperations}) {
        counts[tally] += work[tally] * passes_[i].lanes;
      }
    }
  }
}

bool BlockCounter::is_local(uint64_t address) const {
  if (plan_.local_bytes == 0) return false;
  auto after = std::ranges::upper_bound(global_memory_, address, {}, &ByteRange::begin);
  return after == global_memory_.begin() || address >= std::prev(after)->end;
}

void BlockCounter::access_memory(const SitePlan& access, const events::WarpEvent& event,
                                 uint8_t offset) {
  request_.size = access.size;
  for (unsigned lane = 0; lane < kWarpSize; ++lane)
    request_.addresses[lane] = event.operand(0, lane) + offset;
  if (access.is_halved) {
    access_half(access, event);
  } else {
    access_spaces(access, event);
  }
}

/// The GPU moves a lane's two neighboring elements at once. Of 16-bit elements that lie across its
/// rows, it moves whole words, and transposes them in the registers.
void BlockCounter::access_half(const SitePlan& access, const events::WarpEvent& event) {
  bool is_first = !warps_[event.warp].has_first_half;
  warps_[event.warp].has_first_half = is_first;
  if (is_first) {
    first_halves_[event.warp] = request_.addresses;
    return;
  }
  auto second = std::exchange(request_.addresses, first_halves_[event.warp]);
  if (second[0] == request_.addresses[0] + access.size) {
    request_.size *= 2;
  } else if (access.size == 2) {
    request_.size = 4;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      if (request_.addresses[lane] % 4 != 0) request_.addresses[lane] = second[lane] - 2;
    }
  } else {
    access_spaces(access, event);
    request_.addresses = second;
  }
  access_spaces(access, event);
}

/// The lanes of a generic access may go to several kinds of memory.
void BlockCounter::access_spaces(const SitePlan& access, const events::WarpEvent& event) {
  Space space = access.site.space;
  uint32_t in_shared = space == Space::Shared ? event.lanes : 0;
  uint32_t in_local = 0;
  if (space == Space::Generic) {
    for_each_lane(event.lanes, [&](unsigned lane) {
      uint64_t& address = request_.addresses[lane];
      if (shared_.contains({address, address + 1})) {
        in_shared |= 1U << lane;
        address -= shared_.begin;
      } else if (is_local(address)) {
        in_local |= 1U << lane;
      }
    });
  }
  if (in_local != 0) own_.lines[access.line].counts[kLocalAccesses] += 1;
  request_.lanes = event.lanes & ~in_shared & ~in_local;
  if (request_.lanes != 0) access_global(access, event.warp);
  request_.lanes = in_shared;
  if (request_.lanes != 0 && access.role == Role::Counted) access_shared(access, event.warp);
}

void BlockCounter::access_global(const SitePlan& access, uint32_t warp) {
  SiteKind kind = access.site.kind;
  TouchedSectors sectors(request_);
  if (kind != SiteKind::Store) own_.footprints.read.add(sectors.list());
  if (kind != SiteKind::Load) own_.footprints.written.add(sectors.list());
  if (access.role != Role::Counted) return;

  if (access.site.space == Space::Constant) {
    count(access, kConstantLoad, constant_passes(request_), warp);
  } else if (kind != SiteKind::Atomic) {
    count(access, kind == SiteKind::Load ? kGlobalLoad : kGlobalStore, sectors.cost(), warp);
  } else {
    count(access, kGlobalAtomic, global_atomic_passes(request_), warp);
    for_each_lane(request_.lanes, [&](unsigned lane) {
      uint64_t address = request_.addresses[lane];
      auto& targets = own_.atomic_targets;
      if (targets.size() >= kMaxAtomicTargets && !targets.contains(address)) return;
      AtomicTarget& target = targets[address];
      target = {target.updates + 1, access.line};
    });
  }
}

void BlockCounter::access_shared(const SitePlan& access, uint32_t warp) {
  // A merged access begins where its lowest part does.
  for (uint64_t& address : request_.addresses) address &= ~uint64_t{request_.size - 1};
  if (access.site.kind == SiteKind::Atomic) {
    count(access, kSharedAtomic, shared_atomic_passes(request_), warp);
    if (access.is_retried) count_retries(access, warp);
  } else {
    bool is_load = access.site.kind == SiteKind::Load;
    count(access, is_load ? kSharedLoad : kSharedStore, shared_wavefronts(request_, is_load), warp);
  }
}

/// In each round the lanes that remain load their words, and one for each bank succeeds.
void BlockCounter::count_retries(const SitePlan& access, uint32_t warp) {
  while (request_.lanes != 0) {
    // The waste is already the atomic's.
    uint32_t wavefronts = shared_wavefronts(request_, true).actual;
    count(access, kSharedLoad, {wavefronts, wavefronts}, warp);
    uint32_t served_banks = 0;
    for_each_lane(request_.lanes, [&](unsigned lane) {
      uint32_t bank = 1U << request_.addresses[lane] / kBankBytes % kBankCount;
      if ((served_banks & bank) == 0) request_.lanes &= ~(1U << lane);
      served_banks |= bank;
    });
  }
}

void BlockCounter::count(const SitePlan& access, Access kind, Cost cost, uint32_t warp) {
  LineProfile& line = own_.lines[access.line];
  line.counts[kind] += {1, cost.actual, cost.ideal, std::popcount(request_.lanes) * request_.size};
  if (cost.excess() == 0) return;
  Sample& worst = line.samples[kind];
  if (cost.excess() >= worst.cost.excess()) worst.keep_worse({request_, cost, block_, warp});
}

}  // namespace heddle::profile
