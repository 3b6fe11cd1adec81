#include "check/grid_checker.h"

#include <fmt/core.h>

#include <numeric>
#include <random>

#include "check/api_errors.h"
#include "check/async_copies.h"
#include "check/barriers.h"
#include "check/device_heap.h"
#include "check/endless_waits.h"
#include "check/uninitialized.h"
#include "support/environment.h"

namespace heddle::check {
namespace {

using events::Order;

/// Among a lane's results, under a debugger: its thread is to stop.
constexpr uint32_t kStopLane = 0x80000000;

/// So many blocks can all be resident, so that they may wait for each other in any order.
constexpr uint64_t kMostShuffledWaitingBlocks = 128;

std::atomic<bool> is_fault_explained = false;

/// Hands each of a block's events to the checkers that it concerns.
class BlockChecker final : public events::BlockObserver {
 public:
  BlockChecker(CheckedGrid& grid, uint32_t dynamic_shared_bytes)
      : block_{grid}, bounds_(block_, dynamic_shared_bytes) {}

  void begin_block(const Dim3& index, std::span<std::byte> shared) override {
    const Dim3& size = block_.grid.grid_size;
    block_.number = index[0] + size[0] * (index[1] + size[1] * index[2]);
    block_.shared = shared;
    block_.has_polled = false;
    races_.begin_block(order_.begin_block());
    undefined_.begin_block();
    barriers_.begin_block();
    copies_.begin_block();
    waits_.note_progress();
  }

  bool on_event(WarpEvent& event) override {
    if (stops_) event.results = {};
    bool goes_on = dispatch(event, block_.site(event.site));
    if (stops_ && block_.culprit) {
      uint32_t lanes = event.lanes & 1U << *block_.culprit % kWarpSize;
      event.results[first_lane(lanes != 0 ? lanes : event.lanes)] |= kStopLane;
      block_.culprit.reset();
    }
    return goes_on;
  }

  void end_block() override { barriers_.end_block(); }

  void on_fault(const Fault& fault) override {
    if (fault.is_memory_fault) bounds_.report_fault();
    if (fault.is_deadlock) barriers_.report_deadlock(fault.ptx_line);
    if (fault.summary.find("warp operation") != std::string_view::npos) barriers_.end_block();
    if (block_.has_reported) is_fault_explained = true;
    note_kernel_fault({fmt::format("the kernel is stopped: {}", fault.summary),
                       block_.kernel().source->find(fault.ptx_line)});
  }

 private:
  bool dispatch(WarpEvent& event, const Site& site) {
    barriers_.note_activity(event);
    switch (site.kind) {
      case SiteKind::Atomic: barriers_.check_grid_barrier(event); [[fallthrough]];
      case SiteKind::Load:
      case SiteKind::Store: check_access(event, site); break;
      case SiteKind::Fence: order_.fence(event.warp, site.scope); break;
      case SiteKind::Barrier:
      case SiteKind::AfterBarrier: follow_barrier(event, site); break;
      case SiteKind::WarpSync: sync_warp(event); [[fallthrough]];
      case SiteKind::WarpOperation: barriers_.meet_in_warp(event); break;
      case SiteKind::AfterPoll:
        if (site.order != Order::Plain) acquire(event, site);
        return !site.is_wait || waits_.poll(event, site, bounds_);
      case SiteKind::PoisonLoaded:
        undefined_.judge_poison(event, site, invalid_lanes_[event.warp]);
        break;
      case SiteKind::UndefinedUse:
        site.space == events::Space::Shared ? undefined_.note_undefined_store(event, site)
                                            : report_use(event);
        break;
      case SiteKind::LocalOverrun: bounds_.report_local_overrun(event); break;
      case SiteKind::InnerOverrun: bounds_.report_inner_overrun(event); break;
      case SiteKind::AssertFailed:
        note_kernel_fault(block_.grid.locate(event.site, "an assertion fails"));
        [[fallthrough]];  // Its thread has not skipped the barriers that follow.
      case SiteKind::Return: barriers_.note_return(event); break;
      case SiteKind::AfterMalloc: note_malloc(block_, event); break;
      case SiteKind::Free: check_free(block_, event); break;
      case SiteKind::CommitCopies: copies_.commit(event); break;
      case SiteKind::AwaitCopies: copies_.await(event); break;
      default: break;
    }
    return true;
  }

  void check_access(const WarpEvent& event, const Site& site) {
    if (!site.is_wait) waits_.note_progress();
    uint32_t& invalid = invalid_lanes_[event.warp] = 0;
    if (const ObjectView* view = bounds_.check_warp(event, site)) {
      check_valid_access(event, site, event.lanes, *view);
    } else {
      for_each_bit(event.lanes, [&](unsigned lane) {
        const ObjectView* own = bounds_.check_lane(event, site, lane);
        if (own != nullptr) check_valid_access(event, site, 1U << lane, *own);
        if (own == nullptr) invalid |= 1U << lane;
      });
    }
    if (site.order == Order::Plain || site.kind == SiteKind::Load ||
        !order_.may_release(event.warp, site) ||
        block_.kernel().origins[event.site] == Origin::GridBarrierClaim)
      return;
    for_each_flag(event, site, [&](unsigned channel, bool is_shared) {
      order_.release(event.warp, site, channel, is_shared);
    });
  }

  void check_valid_access(const WarpEvent& event, const Site& site, uint32_t lanes,
                          const ObjectView& view) {
    if (view.object != nullptr && view.object->sort == Object::Sort::Heap) {
      uint32_t invalid = check_heap_access(block_, event, lanes);
      invalid_lanes_[event.warp] |= invalid;
      lanes &= ~invalid;
      if (lanes == 0) return;
    }
    copies_.check(event, site, lanes, view);
    if (site.kind == SiteKind::Atomic && site.combines)
      undefined_.check_atomic(event, site, lanes, view);
    if (site.kind == SiteKind::Store) {
      site.size < 4 ? undefined_.note_narrow_store(event, site, lanes, view)
                    : undefined_.note_store(event, site, lanes, view);
    }
    races_.check(event, site, lanes, view);
    bool may_signal = site.order != Order::Plain &&
                      (site.kind == SiteKind::Store ||
                       (site.kind == SiteKind::Atomic && (site.scope == events::Scope::System ||
                                                          order_.may_release(event.warp, site))));
    if (may_signal && view.object != nullptr && view.object->is_host_visible())
      block_.grid.signals_host = true;
  }

  void acquire(const WarpEvent& event, const Site& site) {
    const Site& read = block_.site(event.site - 1);  // See SiteKind::AfterPoll.
    if (!is_volatile_data(read)) {
      block_.has_polled = true;
      for_each_bit(event.lanes, [&](unsigned lane) {
        block_.last_polled[thread_of(event, lane)] = event.operand(0, lane);
      });
    }
    bool needs_fence =
        site.order == Order::Relaxed && block_.kernel().origins[event.site] == Origin::CcclAtomic;
    if (!order_.may_acquire()) return;
    for_each_flag(event, site, [&](unsigned channel, bool is_shared) {
      needs_fence ? order_.observe(event.warp, site.scope, channel, is_shared)
                  : order_.acquire(event.warp, site.scope, channel, is_shared);
    });
  }

  /// Calls `visit(channel, is_shared)` once for each pair among the lanes.
  void for_each_flag(const WarpEvent& event, const Site& site, auto visit) {
    std::array<uint32_t, 2> channels = {};
    for_each_bit(event.lanes, [&](unsigned lane) {
      uint64_t address = event.operand(0, lane);
      bool is_shared = bounds_.is_shared(site, address);
      if (is_shared && site.space != events::Space::Shared)
        address -= address_of(block_.shared.data());
      channels[is_shared ? 1 : 0] |= 1U << channel_of(address);
    });
    for (bool is_shared : {false, true})
      for_each_bit(channels[is_shared ? 1 : 0],
                   [&](unsigned channel) { visit(channel, is_shared); });
  }

  void follow_barrier(const WarpEvent& event, const Site& site) {
    unsigned lane = first_lane(event.lanes);
    bool is_for_all = event.operand(1, lane) == 0;
    if (site.kind == SiteKind::Barrier) {
      is_for_all ? barriers_.arrive(event) : order_.arrive(event.warp, event.operand(0, lane));
    } else if (!is_for_all) {
      order_.depart(event.warp, event.operand(0, lane));
    } else if (barriers_.pass(event)) {
      order_.pass_barrier();
    }
  }

  void sync_warp(const WarpEvent& event) {
    for (uint32_t rest = event.lanes; rest != 0;) {
      auto members = static_cast<uint32_t>(event.operand(0, first_lane(rest)));
      order_.sync_warp(event.warp, members);
      rest &= (rest - 1) & ~members;
    }
  }

  void report_use(const WarpEvent& event) {
    unsigned lane = first_lane(event.lanes);
    uint32_t origin = events::origin_of(event.operand(0, lane));
    if (block_.site(origin).kind != SiteKind::PoisonLoaded) {
      if (!block_.kernel().is_in_cccl(origin)) barriers_.report_absent_source(event, lane);
    } else if (undefined_.report_use(event, lane)) {
      barriers_.blame_early_return();
    }
  }

  const bool stops_ = stops_at_findings();
  Block block_;
  BlockOrder order_{block_};
  BoundsChecker bounds_;
  RaceChecker races_{block_, order_};
  UndefinedValueChecker undefined_{block_, bounds_, races_};
  BarrierChecker barriers_{block_};
  WaitChecker waits_{block_};
  AsyncCopyChecker copies_{block_};
  /// Of each warp's latest access.
  std::array<uint32_t, kMostWarps> invalid_lanes_ = {};
};

class GridChecker final : public events::GridObserver {
 public:
  GridChecker(const events::GridInfo& info, std::shared_ptr<const Operation> operation)
      : grid_(history_.add_grid(info, std::move(operation))),
        dynamic_shared_bytes_(info.dynamic_shared_bytes) {
    static const uint64_t seed = environment_number("HEDDLE_CHECK_SEED", 0, UINT32_MAX).value_or(0);
    if (seed == 0 || blocks_ > UINT32_MAX || (info.waits && blocks_ > kMostShuffledWaitingBlocks))
      return;
    std::mt19937_64 random(seed << 32 | grid_.operation->number);
    first_ = random() % blocks_;
    for (step_ = random() % blocks_; std::gcd(step_, blocks_) != 1;) ++step_;
  }

  ~GridChecker() override { history_.end_grid(grid_); }

  std::unique_ptr<events::BlockObserver> observe_blocks() override {
    return std::make_unique<BlockChecker>(grid_, dynamic_shared_bytes_);
  }

  uint64_t block_for_turn(uint64_t turn) const override {
    return (first_ + turn * step_) % blocks_;
  }

 private:
  GridHistory& history_ = lasting<GridHistory>();
  GridHistory::Reader reader_{history_};
  CheckedGrid& grid_;
  uint32_t dynamic_shared_bytes_;
  uint64_t blocks_ = volume(grid_.grid_size);
  uint64_t first_ = 0;
  uint64_t step_ = 1;
};

}  // namespace

std::unique_ptr<events::GridObserver> check_grid(const events::GridInfo& info,
                                                 std::shared_ptr<const Operation> operation) {
  count_launch();
  return std::make_unique<GridChecker>(info, std::move(operation));
}

bool has_explained_fault() { return is_fault_explained; }

}  // namespace heddle::check
