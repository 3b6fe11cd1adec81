#include "check/barriers.h"

#include <fmt/core.h>

namespace heddle::check {
namespace {

constexpr std::string_view kBarrierAdvice =
    "every thread of the block must reach the same __syncthreads(): move it out of the condition, "
    "or make the condition the same for all";
constexpr std::string_view kMaskAdvice =
    "the mask must name exactly the lanes that take part: compute it with __ballot_sync before the "
    "branch, or let all lanes make the call";

}  // namespace

void BarrierChecker::begin_block() {
  for (Warp& warp : warps_) {
    warp.at_barrier = warp.returned = warp.left_kernel = 0;
    warp.open.clear();
    warp.missed.clear();
  }
  first_arrival_.reset();
  early_return_.reset();
}

void BarrierChecker::note_return(const WarpEvent& event) {
  warps_[event.warp].returned |= event.lanes;
  if (event.operand(0, first_lane(event.lanes)) != 0) warps_[event.warp].left_kernel |= event.lanes;
  return_site_ = event.site;
}

void BarrierChecker::check_grid_barrier(const WarpEvent& event) {
  if (block_.grid.is_cooperative || block_.kernel().origins[event.site] != Origin::GridBarrierClaim)
    return;
  report(
      event.site, thread_of(event, first_lane(event.lanes)),
      "barrier for the grid in a launch that is not cooperative",
      [] { return "a GPU need not run all of its blocks at once"; },
      "launch the kernel with cudaLaunchCooperativeKernel");
}

void BarrierChecker::arrive(const WarpEvent& event) {
  warps_[event.warp].at_barrier |= event.lanes;
  warps_[event.warp].returned &= ~event.lanes;  // It was only from a function.
  Arrival arrival = {event.site, thread_of(event, first_lane(event.lanes))};
  if (!first_arrival_) first_arrival_ = arrival;
  Arrival first = *first_arrival_;
  if (first.site == event.site || !block_.site(event.site).is_aligned ||
      !block_.kernel().is_annotated)
    return;
  // The compiler may have made two of one barrier.
  if (block_.grid.locate(first.site).chain == block_.grid.locate(event.site).chain) return;
  report(event.site, arrival.thread, "the block's threads wait at different barriers",
         [&] { return fmt::format("{} waits here", block_.name_thread(arrival.thread)); },
         kBarrierAdvice, {{first.site, "other threads wait here"}});
}

bool BarrierChecker::pass(const WarpEvent& event) {
  if ((warps_[event.warp].at_barrier & event.lanes) == 0 || !first_arrival_) return false;
  uint32_t site = first_arrival_->site;
  first_arrival_.reset();
  std::optional<uint32_t> absent;
  unsigned arrived = 0;
  for (uint32_t index = 0; index < warps_.size(); ++index) {
    Warp& warp = warps_[index];
    arrived += std::popcount(warp.at_barrier);
    uint32_t missing = block_.lanes_of(index) & ~std::exchange(warp.at_barrier, 0);
    if ((missing & warp.returned) != 0 && !early_return_)
      early_return_ = {site, index * kWarpSize + first_lane(missing & warp.returned)};
    if ((missing & ~warp.returned) != 0 && !absent)
      absent = index * kWarpSize + first_lane(missing & ~warp.returned);
    for (const Meeting& meeting : std::exchange(warp.open, {})) give_up(warp, meeting);
  }
  if (absent && block_.kernel().is_annotated) {
    report(
        site, *absent, "barrier that only some of the block's threads reach",
        [&] {
          return fmt::format("{} of {} threads arrive; {} passes it by", arrived,
                             volume(block_.grid.block_size), block_.name_thread(*absent));
        },
        kBarrierAdvice);
  }
  return true;
}

void BarrierChecker::meet_in_warp(const WarpEvent& event) {
  for (uint32_t rest = event.lanes; rest != 0;) {
    auto members = static_cast<uint32_t>(event.operand(0, first_lane(rest)));
    uint32_t group = event.is_uniform(0) ? rest : 0;
    for_each_bit(rest & ~group, [&](unsigned lane) {
      group |= event.operand(0, lane) == members ? 1U << lane : 0;
    });
    rest &= ~group;
    if (uint32_t unnamed = group & ~members) {
      uint32_t thread = thread_of(event, first_lane(unnamed));
      report(
          event.site, thread, "warp operation by a lane that its mask does not name",
          [&] {
            return fmt::format("{} is lane {}, and passes the mask {:#010x}",
                               block_.name_thread(thread), first_lane(unnamed), members);
          },
          kMaskAdvice);
    }
    if (!block_.kernel().is_in_cccl(event.site))
      join(event.warp, {event.site, members & block_.lanes_of(event.warp), group});
  }
}

/// Lanes in two arms of a branch may meet at two places in the code.
void BarrierChecker::join(uint32_t index, Meeting meeting) {
  Warp& warp = warps_[index];
  std::erase_if(warp.open, [&](const Meeting& other) {
    if ((other.arrived & meeting.arrived) != 0) {
      give_up(warp, other);
      return true;
    }
    if (other.members != meeting.members) return false;
    meeting = {other.site, meeting.members, meeting.arrived | other.arrived};
    return true;
  });
  if ((meeting.members & ~meeting.arrived) != 0) warp.open.push_back(meeting);
}

void BarrierChecker::give_up(Warp& warp, const Meeting& meeting) {
  bool is_known = std::ranges::any_of(warp.missed, [&](const Meeting& other) {
    return other.site == meeting.site &&
           (meeting.members & ~meeting.arrived & ~(other.members & ~other.arrived)) == 0;
  });
  if (!is_known) warp.missed.push_back(meeting);
}

void BarrierChecker::end_block() {
  if (!block_.kernel().is_annotated) return;
  for (uint32_t index = 0; index < warps_.size(); ++index) {
    Warp& warp = warps_[index];
    for (const Meeting& meeting : warp.open) give_up(warp, meeting);
    for (const Meeting& meeting : warp.missed) {
      uint32_t absent = meeting.members & ~meeting.arrived & ~warp.returned;
      if (absent == 0) continue;
      uint32_t thread = index * kWarpSize + first_lane(meeting.arrived);
      report(
          meeting.site, thread, "warp operation whose mask names lanes that do not take part",
          [&] {
            return fmt::format("{} passes the mask {:#010x}, but lanes {:#010x} pass the call by",
                               block_.name_thread(thread), meeting.members, absent);
          },
          kMaskAdvice);
    }
  }
}

void BarrierChecker::report_absent_source(const WarpEvent& event, unsigned lane) {
  uint32_t thread = thread_of(event, lane);
  report(events::origin_of(event.operand(0, lane)), thread,
         "shuffle from a lane that does not take part",
         [&] {
           return fmt::format("the value is undefined, and {} goes on to use it",
                              block_.name_thread(thread));
         },
         "keep every lane in the shuffle, with a neutral value, or ignore what comes from lanes "
         "outside the mask or beyond the block",
         {{event.site, "the value is used here"}});
}

void BarrierChecker::blame_early_return() {
  if (!early_return_) return;
  uint32_t thread = early_return_->thread;
  report(
      early_return_->site, thread,
      "barrier that threads have left before writing their share of shared memory",
      [&] {
        return fmt::format(
            "{} has returned, and the others use shared memory that was never written",
            block_.name_thread(thread));
      },
      "let every thread write its element, with a neutral value, and return after the last barrier",
      {{return_site_, "threads return here"}});
}

void BarrierChecker::report_deadlock(uint32_t ptx_line) {
  const std::vector<Site>& sites = block_.kernel().sites;
  auto found = std::ranges::find_if(sites, [&](const Site& site) {
    return site.ptx_line == ptx_line && site.kind >= SiteKind::Barrier &&
           site.kind <= SiteKind::WarpOperation;
  });
  if (found == sites.end()) return;
  auto site = static_cast<uint32_t>(found - sites.begin());
  uint32_t thread = first_arrival_ ? first_arrival_->thread : 0;
  std::optional<std::pair<uint32_t, std::string_view>> note;
  if (first_arrival_ && first_arrival_->site != site)
    note = {first_arrival_->site, "other threads wait here"};
  report(
      site, thread, "deadlock: the block's threads wait for each other",
      [] { return "threads wait here for others that never come"; },
      found->kind == SiteKind::Barrier ? "check each barrier's number and its count of threads"
                                       : kMaskAdvice,
      note);
}

void BarrierChecker::report(uint32_t site, uint32_t thread, std::string_view message,
                            const std::function<std::string()>& detail, std::string_view help,
                            std::optional<std::pair<uint32_t, std::string_view>> note) {
  block_.report({Kind::Barrier, block_.kernel().key(site)}, thread, [&] {
    Finding finding = {.message = std::string(message),
                       .detail = detail(),
                       .locations = {block_.grid.locate(site)},
                       .help = std::string(help)};
    if (note)
      finding.locations.push_back(block_.grid.locate(note->first, std::string(note->second)));
    return finding;
  });
}

}  // namespace heddle::check
