// The grids to which records in global memory may still refer.
#pragma once

#include <deque>

#include "check/checked_kernel.h"
#include "check/signals.h"

namespace heddle::check {

struct CheckedGrid {
  CheckedGrid(const events::GridInfo& info, std::shared_ptr<const Operation> operation)
      : kernel(CheckedKernel::of(info)),
        operation(std::move(operation)),
        grid_size(info.grid_size),
        block_size(info.block_size),
        is_cooperative(info.is_cooperative) {}

  const CheckedKernel& kernel;
  std::shared_ptr<const Operation> operation;
  Dim3 grid_size;
  Dim3 block_size;
  bool is_cooperative;
  /// Its segments lie in this range, among those of the grids that ran at the same time.
  uint32_t first_segment = 0;
  uint32_t end_segment = UINT32_MAX;
  /// All the segments below this one come before the grid.
  uint32_t floor = 0;
  SignalBoard signals{&Knowledge::of_grid};
  /// It has written to a flag that the host can see, so the host may know how far it has come.
  std::atomic<bool> signals_host = false;

  Location locate(uint32_t site, std::string note = {}) const;
  /// "thread (1,0,0) of block (3,0,0)", from linear indices.
  std::string name_thread(uint32_t block, uint32_t thread) const;
};

/// What a block has done between two of its synchronisations.
struct Segment {
  CheckedGrid* grid;
  uint32_t block;
  uint32_t time;
};

class GridHistory {
 public:
  GridHistory();

  /// While it lives, no segment is forgotten.
  class Reader {
   public:
    explicit Reader(GridHistory& history);
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;
    ~Reader();

   private:
    GridHistory& history_;
  };

  /// For a Reader. The grid lasts at least as long as that.
  CheckedGrid& add_grid(const events::GridInfo& info, std::shared_ptr<const Operation> operation);

  void end_grid(CheckedGrid& grid) const { grid.end_segment = next_segment_; }

  /// For a Reader: all the segments below this one come before whoever has that clock.
  uint32_t floor_for(const StreamClock& clock);
  bool has_grids_after(const StreamClock& clock) { return floor_for(clock) < next_segment_; }
  bool may_have_signaled_host(const StreamClock& clock);

  /// The first of `count` new segments. 0 if there are none left.
  uint32_t reserve_segments(uint32_t count);
  Segment& operator[](uint32_t segment) const { return segments_[segment]; }

 private:
  void forget_old_grids();
  void start_over();

  Segment* segments_;
  std::atomic<uint32_t> next_segment_ = 1;
  std::mutex mutex_;
  unsigned readers_ = 0;
  /// No floor is below this segment.
  uint32_t forgotten_ = 1;
  /// The pages of the segments below this one have gone back to the system.
  uint32_t released_segments_ = 0;
  /// By stream, in order.
  std::map<uint64_t, std::deque<CheckedGrid>> grids_;
};

Dim3 position_in(const Dim3& extent, uint64_t index);

}  // namespace heddle::check
