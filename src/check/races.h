// race, and stream-race between kernels.
#pragma once

#include "check/block_order.h"
#include "check/bounds.h"

namespace heddle::check {

/// A volatile read that is no flag.
inline bool is_volatile_data(const Site& site) {
  return site.is_volatile && site.is_data && site.kind == SiteKind::Load;
}

/// Two accesses race if one writes, they are not both atomic or volatile in a scope that includes
/// both threads, and neither comes before the other. Plain writes of the same value are mostly let
/// pass, and volatile accesses count as atomic only within a warp or as flags.
///
/// Like FastTrack (Flanagan and Freund, PLDI 2009), it keeps epochs and no clock for each word.
class RaceChecker {
 public:
  RaceChecker(Block& block, BlockOrder& order)
      : block_(block), order_(order), history_(lasting<GridHistory>()) {}

  void begin_block(bool has_clock_restarted);

  /// The accesses of `lanes` lie within the object.
  void check(const WarpEvent& event, const Site& site, uint32_t lanes, const ObjectView& view);

  /// Whether this block, or in global memory any kernel, has written near this address of the
  /// object.
  bool was_written(Object& object, uint64_t address);

 private:
  template <bool kIsShared>
  class Sweep;

  /// A warp's read of shared memory that has not been recorded in the shadow.
  struct PendingRead {
    uint32_t site;
    uint32_t warp;
    uint32_t lanes;
    std::array<uint32_t, kWarpSize> offsets;
  };

  void check_shared(const WarpEvent& event, const Site& site, uint32_t lanes,
                    const ObjectView& view);
  void record_pending_reads();
  uint32_t current_segment();
  void report(const WarpEvent& event, unsigned lane, const ObjectView& view, Record earlier);

  Block& block_;
  BlockOrder& order_;
  GridHistory& history_;
  std::vector<ShadowPage> shared_shadow_;
  /// Between two barriers, most kernels either write shared memory or read it. So reads wait here
  /// until a write shows that they matter, and the next barrier discards them.
  std::vector<PendingRead> pending_reads_;
  uint32_t pending_time_ = 0;
  uint32_t last_shared_write_ = 0;
  /// The segment for the block's time `segment_time_`, and the end of those reserved.
  uint32_t segment_ = 0;
  uint32_t segment_time_ = 0;
  uint32_t segments_end_ = 0;
};

/// The bytes of its word that an access touches.
constexpr uint8_t bytes_in_word(uint64_t offset, unsigned size) {
  return size >= 4 ? 0xf : ((1U << size) - 1) << offset % 4;
}

}  // namespace heddle::check
