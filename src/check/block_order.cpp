#include "check/block_order.h"

#include <algorithm>

namespace heddle::check {

using events::Scope;

bool BlockOrder::begin_block() {
  bool starts_again = now_ > Record::kEpochs / 2;
  if (starts_again) now_ = 0;
  if (starts_again || has_fenced_ || has_acquired_ || has_observed_)
    std::ranges::fill(warps_, Warp());
  start_time_ = barrier_time_ = tick();
  has_fenced_ = has_acquired_ = has_observed_ = false;
  last_fence_ = fenced_barrier_ = {};
  signals_.clear();
  return starts_again;
}

bool BlockOrder::precedes_without_barrier(uint32_t earlier, uint32_t time, uint32_t later) {
  Warp& warp = warps_[later / kWarpSize];
  if (earlier / kWarpSize == later / kWarpSize) {
    if (time < warp.sync_time) return true;
    if (!warp.lane_times.empty() && time < warp.lane_times[later % kWarpSize][earlier % kWarpSize])
      return true;
  }
  return warp.has_acquired &&
         (signals_.covers(warp.knowledge, block_.number, earlier / kWarpSize, time) ||
          block_.grid.signals.covers(warp.knowledge, block_.number, earlier / kWarpSize, time));
}

bool BlockOrder::precedes(const Segment& segment, uint32_t earlier_warp, uint32_t later_warp) {
  Warp& warp = warps_[later_warp];
  if (!warp.has_acquired) return false;
  if (warp.asked_segment != &segment || warp.asked_warp != earlier_warp) {
    warp.asked_segment = &segment;
    warp.asked_warp = earlier_warp;
    warp.answer =
        block_.grid.signals.covers(warp.knowledge, segment.block, earlier_warp, segment.time);
  }
  return warp.answer;
}

void BlockOrder::pass_barrier() {
  uint32_t previous = std::exchange(barrier_time_, tick());
  for (Reach reach : {kBlockScope, kDeviceScope}) {
    if (last_fence_[reach] > previous) fenced_barrier_[reach] = barrier_time_;
  }
  auto share = [&](Knowledge Warp::* part) {
    Knowledge all;
    for (const Warp& warp : warps_) all.include(warp.*part);
    for (Warp& warp : warps_) warp.*part = all;
  };
  if (has_observed_) share(&Warp::observed);
  if (!has_acquired_) return;
  share(&Warp::knowledge);
  for (Warp& warp : warps_) note_learned(warp);
}

void BlockOrder::sync_warp(uint32_t index, uint32_t members) {
  Warp& warp = warps_[index];
  if ((block_.lanes_of(index) & ~members) == 0) {
    warp.sync_time = tick();
    return;
  }
  warp.lane_times.resize(kWarpSize);
  LaneTimes joined = {};
  for_each_bit(members, [&](unsigned member) {
    for (unsigned lane = 0; lane < kWarpSize; ++lane)
      joined[lane] = std::max(joined[lane], warp.lane_times[member][lane]);
  });
  tick();
  for_each_bit(members, [&](unsigned member) { joined[member] = now_; });
  for_each_bit(members, [&](unsigned member) { warp.lane_times[member] = joined; });
}

void BlockOrder::fence(uint32_t warp, Scope scope) {
  if (has_observed_ && warps_[warp].knowledge.include(warps_[warp].observed))
    note_learned(warps_[warp]);
  has_fenced_ = true;
  tick();
  for (Reach reach : {kBlockScope, kDeviceScope}) {
    if (reach == kDeviceScope && scope == Scope::Block) break;
    warps_[warp].fenced[reach] = {.block_time = barrier_time_, .warp_time = now_};
    last_fence_[reach] = now_;
  }
}

Published BlockOrder::pending(uint32_t warp, Reach reach) const {
  Published published = warps_[warp].fenced[reach];
  published.block_time = std::max(published.block_time, fenced_barrier_[reach]);
  return published;
}

void BlockOrder::release(uint32_t index, const Site& site, unsigned channel, bool is_shared) {
  Warp& warp = warps_[index];
  // Unlike a fence, a release serves its own write alone.
  std::array<Published, 2> published = {pending(index, kBlockScope), pending(index, kDeviceScope)};
  if (site.order >= events::Order::Release)
    published.fill({.block_time = barrier_time_, .warp_time = tick()});
  signals_.release(channel, block_.number, index, published[kBlockScope], warp.knowledge);

  Published& to_grid = published[kDeviceScope];
  if (is_shared || site.scope == Scope::Block || to_grid.is_empty()) return;
  // What it has acquired within the block is passed on, with room to spare.
  if (warp.knowledge.of_block != Knowledge::Counts())
    to_grid.block_time = std::max(to_grid.block_time, to_grid.warp_time);
  block_.grid.signals.release(channel, block_.number, index, to_grid, warp.knowledge);
}

bool BlockOrder::learn(Knowledge& knowledge, Scope scope, unsigned channel, bool is_shared) {
  bool has_learned = signals_.acquire(channel, knowledge);
  if (!is_shared && scope != Scope::Block)
    has_learned |= block_.grid.signals.acquire(channel, knowledge);
  return has_learned;
}

void BlockOrder::note_learned(Warp& warp) {
  has_acquired_ = warp.has_acquired = true;
  warp.asked_segment = nullptr;
}

void BlockOrder::acquire(uint32_t warp, Scope scope, unsigned channel, bool is_shared) {
  if (learn(warps_[warp].knowledge, scope, channel, is_shared)) note_learned(warps_[warp]);
}

void BlockOrder::observe(uint32_t warp, Scope scope, unsigned channel, bool is_shared) {
  has_observed_ |= learn(warps_[warp].observed, scope, channel, is_shared);
}

void BlockOrder::arrive(uint32_t warp, uint32_t barrier) {
  signals_.release(barrier, block_.number, warp, {.warp_time = tick()}, warps_[warp].knowledge);
}

void BlockOrder::depart(uint32_t warp, uint32_t barrier) {
  acquire(warp, Scope::Block, barrier, /*is_shared=*/true);
}

}  // namespace heddle::check
