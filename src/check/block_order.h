#pragma once

#include "check/block.h"

namespace heddle::check {

/// The happens-before order of the PTX memory model, as one block's threads see it.
///
/// The block has one clock, which ticks at each synchronisation. An access precedes a thread if its
/// time is before the last barrier, before a `__syncwarp` that both threads took part in, or within
/// what a release has published. Fences and acquires count for a whole warp. Any atomic or volatile
/// read acquires, as the usual locks and the last-block idiom assume, unless it was told to be
/// relaxed.
class BlockOrder {
 public:
  explicit BlockOrder(Block& block) : block_(block), warps_(block.warp_count()) {}

  /// Gives whether the clock has started again, so that old times mean nothing.
  bool begin_block();

  uint32_t now() const { return now_; }
  uint32_t start_time() const { return start_time_; }
  uint32_t barrier_time() const { return barrier_time_; }
  /// The clock has stopped, after a billion synchronisations.
  bool is_exhausted() const { return now_ == Record::kEpochs - 1; }
  bool has_acquired(uint32_t warp) const { return warps_[warp].has_acquired; }
  /// Only barriers have ordered anything since the last one.
  bool has_only_barriers() const { return now_ == barrier_time_; }

  /// Whether what `earlier` did at `time` in this block comes before what `later` does now.
  bool precedes(uint32_t earlier, uint32_t time, uint32_t later) {
    if (time < barrier_time_ || earlier == later) return true;
    return !has_only_barriers() && precedes_without_barrier(earlier, time, later);
  }

  /// Likewise for a warp of another block of the grid.
  bool precedes(const Segment& segment, uint32_t earlier_warp, uint32_t later_warp);

  void pass_barrier();
  void sync_warp(uint32_t warp, uint32_t members);
  void fence(uint32_t warp, events::Scope scope);

  /// For an atomic or volatile write, and a read. `is_shared` says where the flag is.
  bool may_release(uint32_t warp, const Site& site) const {
    return site.order >= events::Order::Release ||
           (has_fenced_ && !pending(warp, kBlockScope).is_empty());
  }
  void release(uint32_t warp, const Site& site, unsigned channel, bool is_shared);
  bool may_acquire() const { return !signals_.is_empty() || !block_.grid.signals.is_empty(); }
  void acquire(uint32_t warp, events::Scope scope, unsigned channel, bool is_shared);

  /// A read that acquires only at the warp's next fence.
  void observe(uint32_t warp, events::Scope scope, unsigned channel, bool is_shared);

  /// A barrier for some of the block's warps.
  void arrive(uint32_t warp, uint32_t barrier);
  void depart(uint32_t warp, uint32_t barrier);

 private:
  enum Reach { kBlockScope, kDeviceScope };
  using LaneTimes = std::array<uint32_t, kWarpSize>;

  struct Warp {
    uint32_t sync_time = 0;
    /// [later][earlier], once some lanes have synchronised without the others.
    std::vector<LaneTimes> lane_times;
    std::array<Published, 2> fenced = {};
    bool has_acquired = false;
    Knowledge knowledge;
    Knowledge observed;
    /// The latest answer about another block, since the next lane mostly asks the same.
    const Segment* asked_segment = nullptr;
    uint32_t asked_warp = 0;
    bool answer = false;
  };

  bool learn(Knowledge& knowledge, events::Scope scope, unsigned channel, bool is_shared);
  void note_learned(Warp& warp);
  uint32_t tick() { return now_ += is_exhausted() ? 0 : 1; }
  bool precedes_without_barrier(uint32_t earlier, uint32_t time, uint32_t later);
  Published pending(uint32_t warp, Reach reach) const;

  Block& block_;
  uint32_t now_ = 0;
  uint32_t start_time_ = 0;
  uint32_t barrier_time_ = 0;
  std::vector<Warp> warps_;
  /// Whether any warp has, in this block.
  bool has_fenced_ = false;
  bool has_acquired_ = false;
  bool has_observed_ = false;
  /// A fence before a barrier serves a flag that another warp sets after it.
  std::array<uint32_t, 2> last_fence_ = {};
  std::array<uint32_t, 2> fenced_barrier_ = {};
  SignalBoard signals_{&Knowledge::of_block};
};

}  // namespace heddle::check
