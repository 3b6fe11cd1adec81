#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "events/kernel_events.h"
#include "profile/observer/footprint.h"
#include "profile/observer/kernel_plan.h"

namespace heddle::profile {

struct AtomicTarget {
  uint64_t updates = 0;
  uint32_t line = 0;
};

/// What some of a grid's blocks have done.
struct GridCounts {
  explicit GridCounts(const KernelPlan& plan) : lines(plan.lines.size()) {}

  std::vector<LineProfile> lines;  ///< As in KernelPlan::lines.
  Footprints footprints;
  std::unordered_map<uint64_t, AtomicTarget> atomic_targets;
  std::mutex mutex;
};

/// Counts a worker's events, and adds them to the grid's when it goes.
class BlockCounter final : public events::BlockObserver {
 public:
  /// `global_memory` is sorted. It tells generic addresses in global memory from local ones.
  BlockCounter(const KernelPlan& plan, std::span<const ByteRange> global_memory, GridCounts& grid);
  ~BlockCounter() override;

  void begin_block(const Dim3& index, std::span<std::byte> shared) override;
  bool on_event(events::WarpEvent& event) override;

 private:
  struct BlockPasses {
    uint64_t warps = 0;
    uint64_t lanes = 0;
  };

  struct Warp {
    uint32_t all_lanes = 0;
    uint32_t last_lanes = 0;
    const SitePlan* last_block = nullptr;
    const SitePlan* last_divergence = nullptr;
    bool has_first_half = false;
  };

  void enter_basic_block(const SitePlan& block, const events::WarpEvent& event);
  bool is_local(uint64_t address) const;
  void access_memory(const SitePlan& access, const events::WarpEvent& event, uint8_t offset);
  void access_half(const SitePlan& access, const events::WarpEvent& event);
  void access_spaces(const SitePlan& access, const events::WarpEvent& event);
  void access_global(const SitePlan& access, uint32_t warp);
  void access_shared(const SitePlan& access, uint32_t warp);
  void count_retries(const SitePlan& access, uint32_t warp);
  void count(const SitePlan& access, Access kind, Cost cost, uint32_t warp);
  void settle_basic_blocks();

  const KernelPlan& plan_;
  std::span<const ByteRange> global_memory_;
  GridCounts& grid_;
  GridCounts own_;
  std::vector<BlockPasses> passes_;  ///< For each site.
  std::array<Warp, kMaxBlockThreads / kWarpSize> warps_;
  /// For each warp, the addresses of a halved access whose second half is yet to come.
  std::array<std::array<uint64_t, kWarpSize>, kMaxBlockThreads / kWarpSize> first_halves_;
  Dim3 block_ = {};
  ByteRange shared_;
  WarpRequest request_;  ///< The one that is being counted.
};

}  // namespace heddle::profile
