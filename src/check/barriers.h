// barrier: threads that fail to meet.
#pragma once

#include "check/block.h"

namespace heddle::check {

/// A thread that has left by a `return` statement is excused, as it is on a GPU since Volta. One
/// that passes a barrier or a warp operation by is not, even if it then happens to end.
class BarrierChecker {
 public:
  explicit BarrierChecker(Block& block) : block_(block), warps_(block.warp_count()) {}

  void begin_block();

  /// For every event but Return.
  void note_activity(const WarpEvent& event) {
    Warp& warp = warps_[event.warp];
    warp.returned &= ~event.lanes | warp.left_kernel;
  }
  void note_return(const WarpEvent& event);

  /// For an atomic, which may be a grid's barrier.
  void check_grid_barrier(const WarpEvent& event);

  /// For barriers of the whole block. `pass` gives true for the first warp to leave one.
  void arrive(const WarpEvent& event);
  bool pass(const WarpEvent& event);

  void meet_in_warp(const WarpEvent& event);

  void end_block();

  /// A value that a shuffle took from an absent lane is used.
  void report_absent_source(const WarpEvent& event, unsigned lane);

  /// Threads that returned before a barrier may be why shared memory was not written.
  void blame_early_return();

  void report_deadlock(uint32_t ptx_line);

 private:
  /// A warp operation that some of its members have reached.
  struct Meeting {
    uint32_t site;
    uint32_t members;
    uint32_t arrived;
  };

  struct Warp {
    uint32_t at_barrier = 0;
    uint32_t returned = 0;
    /// Those of `returned` that have only destructors left to run.
    uint32_t left_kernel = 0;
    std::vector<Meeting> open;
    /// Those that went ahead without some members, who may yet turn out to have returned.
    std::vector<Meeting> missed;
  };

  struct Arrival {
    uint32_t site;
    uint32_t thread;
  };

  void join(uint32_t warp, Meeting meeting);
  static void give_up(Warp& warp, const Meeting& meeting);
  void report(uint32_t site, uint32_t thread, std::string_view message,
              const std::function<std::string()>& detail, std::string_view help,
              std::optional<std::pair<uint32_t, std::string_view>> note = {});

  Block& block_;
  std::vector<Warp> warps_;
  /// The first at the current barrier.
  std::optional<Arrival> first_arrival_;
  uint32_t return_site_ = 0;
  /// The first barrier that a thread has missed by returning.
  std::optional<Arrival> early_return_;
};

}  // namespace heddle::check
