#include "check/grid_history.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>

namespace heddle::check {
namespace {

/// A program that never waits for its streams is remembered this far back.
constexpr size_t kMostGrids = 4096;
constexpr uint32_t kMostSegments = 1U << 21;
constexpr uint32_t kSegmentsPerRelease = 1U << 16;

}  // namespace

Dim3 position_in(const Dim3& extent, uint64_t index) {
  return {static_cast<uint32_t>(index % extent[0]),
          static_cast<uint32_t>(index / extent[0] % extent[1]),
          static_cast<uint32_t>(index / extent[0] / extent[1])};
}

Location CheckedGrid::locate(uint32_t site, std::string note) const {
  container::CallChain chain = kernel.source->find(kernel.sites[site].ptx_line);
  // A kernel of cuRAND's is no more the user's than one of Thrust's.
  if (kernel.name.find("heddle::libs::") != std::string::npos) {
    for (container::Frame& frame : chain) frame.in_library = true;
  }
  return {std::move(note), std::move(chain), operation->stack};
}

std::string CheckedGrid::name_thread(uint32_t block, uint32_t thread) const {
  Dim3 t = position_in(block_size, thread);
  Dim3 b = position_in(grid_size, block);
  return fmt::format("thread ({},{},{}) of block ({},{},{})", t[0], t[1], t[2], b[0], b[1], b[2]);
}

GridHistory::GridHistory() {
  void* memory = mmap(nullptr, Record::kEpochs * sizeof(Segment), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  madvise(memory, Record::kEpochs * sizeof(Segment), MADV_DONTDUMP);
  segments_ = static_cast<Segment*>(memory);
}

GridHistory::Reader::Reader(GridHistory& history) : history_(history) {
  std::scoped_lock lock(history_.mutex_);
  ++history_.readers_;
}

GridHistory::Reader::~Reader() {
  std::scoped_lock lock(history_.mutex_);
  if (--history_.readers_ == 0) history_.forget_old_grids();
}

CheckedGrid& GridHistory::add_grid(const events::GridInfo& info,
                                   std::shared_ptr<const Operation> operation) {
  std::unique_lock lock(mutex_);
  uint32_t first = next_segment_;
  auto& of_stream = grids_[operation->point.stream];
  CheckedGrid& grid = of_stream.emplace_back(info, std::move(operation));
  grid.first_segment = first;
  lock.unlock();
  grid.floor = std::min(first, floor_for(grid.operation->clock));
  return grid;
}

uint32_t GridHistory::floor_for(const StreamClock& clock) {
  std::scoped_lock lock(mutex_);
  uint32_t floor = next_segment_;
  for (const auto& [stream, grids] : grids_) {
    auto first = std::ranges::partition_point(
        grids, [&](const CheckedGrid& grid) { return clock.covers(grid.operation->point); });
    if (first != grids.end()) floor = std::min(floor, first->first_segment);
  }
  return std::max(floor, forgotten_);
}

bool GridHistory::may_have_signaled_host(const StreamClock& clock) {
  std::scoped_lock lock(mutex_);
  return std::ranges::any_of(grids_, [&](const auto& entry) {
    return std::ranges::any_of(entry.second, [&](const CheckedGrid& grid) {
      return grid.signals_host && !clock.covers(grid.operation->point);
    });
  });
}

uint32_t GridHistory::reserve_segments(uint32_t count) {
  constexpr uint32_t kLimit = Record::kEpochs - kMostSegments;
  if (next_segment_.load(std::memory_order_relaxed) < kLimit) return next_segment_.fetch_add(count);
  add_warning("a kernel ran for so long that its later races in global memory were not looked for");
  return 0;
}

void GridHistory::forget_old_grids() {
  if (next_segment_ > Record::kEpochs / 2) return start_over();
  StreamClock host = lasting<StreamOrder>().host_clock();
  uint32_t kept = next_segment_;
  for (const auto& [stream, grids] : grids_) {
    auto first = std::ranges::partition_point(grids, [&](const CheckedGrid& grid) {
      return host.covers(grid.operation->point) ||
             next_segment_ - grid.first_segment > kMostSegments;
    });
    if (static_cast<size_t>(grids.end() - first) > kMostGrids) first = grids.end() - kMostGrids;
    if (first != grids.end()) kept = std::min(kept, first->first_segment);
  }
  // One that ran alongside a grid that stays may own segments above that grid's first.
  for (auto& [stream, grids] : grids_) {
    while (!grids.empty() && grids.front().end_segment <= kept) grids.pop_front();
  }
  std::erase_if(grids_, [](const auto& entry) { return entry.second.empty(); });
  forgotten_ = std::max(forgotten_, kept);

  uint32_t released = forgotten_ / kSegmentsPerRelease * kSegmentsPerRelease;
  if (released == released_segments_) return;
  madvise(segments_ + released_segments_, (released - released_segments_) * sizeof(Segment),
          MADV_DONTNEED);
  released_segments_ = released;
}

void GridHistory::start_over() {
  for (const ObjectPointer& object : lasting<AddressSpace>().all()) {
    for (ShadowPage& page : object->shadow) page.clear();
  }
  madvise(segments_, Record::kEpochs * sizeof(Segment), MADV_DONTNEED);
  grids_.clear();
  next_segment_ = forgotten_ = 1;
  released_segments_ = 0;
}

}  // namespace heddle::check
