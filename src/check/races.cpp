#include "check/races.h"

#include <fmt/core.h>

#include "check/stream_races.h"

namespace heddle::check {
namespace {

using events::Order;
using events::Scope;

constexpr uint32_t kSegmentsAtOnce = 16;
constexpr size_t kMostPendingReads = 4096;

/// Numbers that differ by less than the modulus never collide.
uint8_t hash_of(uint64_t bits) { return bits % 251; }

/// `volatile` makes a flag work, but does not hand data from one warp to another.
bool passes_volatile_data(const Site& a, const Site& b) {
  return a.is_volatile && b.is_volatile && (is_volatile_data(a) || is_volatile_data(b));
}

std::string_view advice_on(const Site& site, const Site& other, bool is_same_block,
                           bool is_same_warp) {
  if (passes_volatile_data(site, other))
    return "volatile orders nothing: use a barrier, an atomic operation, or __threadfence() before "
           "a flag";
  if (site.order != Order::Plain && other.order != Order::Plain)
    return "give both atomics a scope that includes both blocks";
  if (site.kind == SiteKind::Store && other.kind == SiteKind::Store)
    return "give each thread an element of its own, let one thread write, or use an atomic "
           "operation";
  if (is_same_warp)
    return "call __syncwarp() or __syncthreads() between the two, since a warp's lanes need not "
           "run in step; for a sum or a count, use an atomic operation";
  if (is_same_block)
    return "call __syncthreads() between the two; for a sum or a count, use an atomic operation";
  return "blocks run in any order: use an atomic operation, a second kernel, or __threadfence() "
         "before a flag or an unlock";
}

}  // namespace

/// One event's pass over the shadow of an object.
template <bool kIsShared>
class RaceChecker::Sweep {
 public:
  Sweep(RaceChecker& checker, const WarpEvent& event, const Site& site, const ObjectView& view,
        uint32_t epoch)
      : checker_(checker),
        order_(checker.order_),
        event_(event),
        site_(site),
        view_(view),
        pages_(kIsShared ? checker.shared_shadow_.data() : view.object->shadow.data()),
        origin_(kIsShared ? -view.bias : view.begin),
        floor_(kIsShared ? order_.barrier_time() : checker.block_.grid.floor),
        access_(epoch, event.site) {}

  void run(uint32_t lanes) {
    if (site_.kind == SiteKind::Load) {
      run<kRead>(lanes);
    } else if (site_.order == Order::Plain) {
      run<kWrite>(lanes);
    } else {
      run<kUpdate>(lanes);
    }
  }

 private:
  template <Plane kPlane>
  void run(uint32_t lanes) {
    // Of the lanes that read one address, two are as good as all.
    if (kPlane == kRead && event_.is_uniform(0)) lanes = (lanes & -lanes) | std::bit_floor(lanes);
    while (lanes != 0) {
      uint64_t index = (event_.operand(0, first_lane(lanes)) - origin_) / ShadowPage::kBytes;
      ShadowPage& page = pages_[index];
      if (!kIsShared) page.lock();
      lanes = sweep_page<kPlane>(page, origin_ + index * ShadowPage::kBytes, lanes);
      if (!kIsShared) page.unlock();
    }
    if (conflict_) checker_.report(event_, conflict_->first, view_, conflict_->second);
  }

  /// Goes on until a lane leaves the page, and gives the lanes that remain.
  template <Plane kPlane>
  uint32_t sweep_page(ShadowPage& page, uint64_t page_begin, uint32_t lanes) {
    if (kPlane != kRead && site_.size < 1U << page.cell_shift())
      page.refine(std::countr_zero(site_.size));
    uint32_t& last = kPlane == kRead    ? page.last_read
                     : kPlane == kWrite ? page.last_write
                                        : page.last_update;
    const uint32_t floor = floor_.epoch();
    const bool has_rivals = page.last_write >= floor || has_rival_updates(page) ||
                            (kPlane != kRead && page.last_read >= floor);
    last = std::max(last, access_.epoch());
    const bool is_wide = site_.size > 1U << page.cell_shift();
    if (has_rivals) {
      return is_wide ? sweep_lanes<kPlane, true, true>(page, page_begin, lanes)
                     : sweep_lanes<kPlane, true, false>(page, page_begin, lanes);
    }
    // Lanes of this very write may meet each other.
    return is_wide ? sweep_lanes<kPlane, kPlane == kWrite, true>(page, page_begin, lanes)
                   : sweep_lanes<kPlane, kPlane == kWrite, false>(page, page_begin, lanes);
  }

  /// The checker's innermost loop. Without rivals, nothing in the page can race with the access,
  /// which is only recorded. A wide access covers several cells.
  template <Plane kPlane, bool kHasRivals, bool kIsWide>
  [[gnu::noinline]] uint32_t sweep_lanes(ShadowPage& page, uint64_t page_begin, uint32_t lanes) {
    const unsigned size = site_.size;
    const unsigned shift = page.cell_shift();
    const Record floor = floor_;
    const Record access = access_.by(thread_of(event_, 0), 0);
    Record* const own = page.get(kPlane);
    const Record* const writes = page.last_write >= floor.epoch() ? page.find(kWrite) : nullptr;
    const Record* const reads =
        kPlane != kRead && page.last_read >= floor.epoch() ? page.find(kRead) : nullptr;
    const Record* const other_reads = page.find(kOtherRead);
    const bool has_updates = has_rival_updates(page);
    Record* second = kPlane == kWrite ? nullptr : page.find(second_of(kPlane));
    const uint64_t* const addresses = event_.operands[0].data();
    const unsigned lane_mask = event_.is_uniform(0) ? 0 : kWarpSize - 1;
    const uint8_t first_bytes = bytes_in_word(0, size);

    for (; lanes != 0; lanes &= lanes - 1) {
      const unsigned lane = first_lane(lanes);
      const uint64_t offset = addresses[lane & lane_mask] - page_begin;
      if (offset >= ShadowPage::kBytes) break;
      const uint8_t bytes = first_bytes << offset % 4;
      const Record record =
          access.by(lane, kPlane == kWrite ? hash_of(event_.operand(2, lane)) : bytes);
      auto is_rival = [&](Record other) {
        return !other.is_before(floor) && !other.has_thread_of(record);
      };

      uint64_t cell = offset >> shift;
      const uint64_t end = std::min<uint64_t>(offset + size, ShadowPage::kBytes) >> shift;
      do {
        if (kHasRivals) {
          if (writes != nullptr && is_rival(writes[cell]) &&
              (kPlane != kWrite || writes[cell].tag() != record.tag() ||
               agrees_by_chance(writes[cell])))
            test(writes[cell], record);
          if (reads != nullptr &&
              (is_rival(reads[cell]) || (other_reads != nullptr && is_rival(other_reads[cell]))))
            test_pair(page, kRead, cell, record, bytes);
          if (has_updates) test_pair(page, kUpdate, cell, record, bytes);
        }
        Record& first = own[cell];
        if (kPlane == kWrite || first.is_before(floor)) {
          first = record;
        } else if (first.has_thread_of(record)) {
          first = record.by(0, first.tag());  // The thread's reads of a word's bytes add up.
        } else {
          Place place = place_for(first, second != nullptr ? second[cell] : Record(), record);
          if (place == Place::First) first = record;
          if (place == Place::Second && second == nullptr) second = page.get(second_of(kPlane));
          if (place == Place::Second) second[cell] = record;
        }
      } while (kIsWide && ++cell < end);
    }
    return lanes;
  }

  /// For a write of the same value. Threads set a flag, or store a shared scalar, all alike on
  /// purpose. But data that is the same in every lane, such as a test's ones, proves nothing.
  [[gnu::noinline]] bool agrees_by_chance(Record earlier) const {
    if (!site_.is_data) return false;
    bool is_same_block = kIsShared || distance(earlier, access_) <= 1;
    bool is_flat = true;
    for_each_bit(event_.lanes, [&](unsigned lane) {
      is_flat &= event_.operand(2, lane) == event_.operand(2, first_lane(event_.lanes));
    });
    return is_flat && (site_.is_per_thread || !is_same_block);
  }

  /// Two atomic accesses race only in global memory, and only if one has the scope of a block.
  bool has_rival_updates(const ShadowPage& page) const {
    return page.last_update >= floor_.epoch() &&
           (site_.order == Order::Plain || is_volatile_data(site_) ||
            (!kIsShared && CheckedKernel::any_has_block_scope));
  }

  static constexpr Plane second_of(Plane first) { return static_cast<Plane>(first + 1); }

  [[gnu::noinline]] void test(Record earlier, Record record) {
    if (!conflict_ && !precedes(earlier, record) && races(earlier, record.thread()))
      conflict_ = {record.thread() % kWarpSize, earlier};
  }

  [[gnu::noinline]] void test_pair(const ShadowPage& page, Plane first, uint64_t cell,
                                   Record record, uint8_t bytes) {
    for (Plane plane : {first, second_of(first)}) {
      const Record* records = page.find(plane);
      if (records == nullptr) return;
      Record earlier = records[cell];
      if (!earlier.is_before(floor_) && (earlier.tag() & bytes) != 0) test(earlier, record);
    }
  }

  enum class Place : uint8_t { First, Second, Neither };

  /// `choose_place`, without a look at the history where the records themselves tell, or where the
  /// lane before met the same epochs.
  [[gnu::always_inline]] Place place_for(Record first, Record second, Record record) {
    if (!has_only_barriers_) return choose_place(first, second, record);
    if (first.epoch() == record.epoch()) {
      if (second.is_before(floor_)) return Place::Second;
      if (second.epoch() == record.epoch())
        return second.has_warp_of(first) && !record.has_warp_of(first) ? Place::Second
                                                                       : Place::Neither;
    }
    uint64_t epochs = uint64_t{first.epoch()} << 32 | second.epoch();
    if (epochs != last_epochs_) {
      last_epochs_ = epochs;
      last_place_ = choose_place(first, second, record);
    }
    return last_place_;
  }

  /// A cell's first record gives way only to an access that follows it. Its second is the one that
  /// is farthest from the first.
  [[gnu::noinline]] Place choose_place(Record first, Record second, Record record) const {
    if (precedes(first, record)) return Place::First;
    bool replaces = second.is_before(floor_) || distance(first, record) > distance(first, second) ||
                    precedes(second, record);
    return replaces ? Place::Second : Place::Neither;
  }

  /// 0 within a warp, 1 within a block, 2 within a grid, and else 3.
  unsigned distance(Record a, Record b) const {
    if (!kIsShared && a.epoch() != b.epoch()) {
      const Segment& first = checker_.history_[a.epoch()];
      const Segment& second = checker_.history_[b.epoch()];
      if (first.grid != second.grid) return 3;
      if (first.block != second.block) return 2;
    }
    return a.warp() != b.warp() ? 1 : 0;
  }

  [[gnu::always_inline]] bool precedes(Record earlier, Record record) const {
    if (kIsShared) return order_.precedes(earlier.thread(), earlier.epoch(), record.thread());
    const Segment& segment = checker_.history_[earlier.epoch()];
    const Block& block = checker_.block_;
    if (segment.grid != &block.grid) return block.grid.operation->follows(*segment.grid->operation);
    if (segment.block == block.number)
      return order_.precedes(earlier.thread(), segment.time, record.thread());
    return order_.has_acquired(event_.warp) &&
           order_.precedes(segment, earlier.warp(), event_.warp);
  }

  /// For an access that is not ordered with this one.
  bool races(Record earlier, uint32_t thread) const {
    const Block& block = checker_.block_;
    bool is_other_warp = earlier.warp() != event_.warp;
    if (kIsShared) {
      // Shared memory keeps a thread's writes in order, so a flag needs no fence there.
      const Site& other = block.site(earlier.site());
      return site_.order == Order::Plain || other.order == Order::Plain ||
             (passes_volatile_data(site_, other) && is_other_warp && !block.has_polled);
    }
    const Segment& segment = checker_.history_[earlier.epoch()];
    const Site& other = segment.grid->kernel.sites[earlier.site()];
    if (site_.order != Order::Plain && other.order != Order::Plain) {
      bool is_same_block = segment.grid == &block.grid && segment.block == block.number;
      bool rereads_flag = block.last_polled[thread] == event_.operand(0, thread % kWarpSize);
      if (passes_volatile_data(site_, other) && segment.grid == &block.grid && !rereads_flag)
        return is_other_warp || !is_same_block;
      return !is_same_block && (site_.scope == Scope::Block || other.scope == Scope::Block);
    }
    // A release does not publish its own flag, which the last block resets once it has seen it.
    if (segment.grid == &block.grid && other.order != Order::Plain &&
        order_.has_acquired(event_.warp)) {
      return false;
    }
    // CUB compacts in place, and counts on a tile having been read once its sum is seen.
    if (segment.grid == &block.grid && block.has_polled && other.kind == SiteKind::Load &&
        block.kernel().is_in_cccl(event_.site) && block.kernel().is_in_cccl(earlier.site())) {
      return false;
    }
    // Signals are not followed from one grid to another, so those that use them are trusted.
    return segment.grid == &block.grid || segment.grid->signals.is_empty() || !block.has_polled;
  }

  RaceChecker& checker_;
  BlockOrder& order_;
  const WarpEvent& event_;
  const Site& site_;
  const ObjectView& view_;
  ShadowPage* const pages_;
  /// The address, as the event gives it, of the first page's first byte.
  const uint64_t origin_;
  const Record floor_;
  const Record access_;
  const bool has_only_barriers_ = order_.has_only_barriers() && !order_.has_acquired(event_.warp);
  uint64_t last_epochs_ = 0;
  Place last_place_ = Place::Neither;
  std::optional<std::pair<unsigned, Record>> conflict_;
};

void RaceChecker::begin_block(bool has_clock_restarted) {
  if (has_clock_restarted || shared_shadow_.empty())
    shared_shadow_ = std::vector<ShadowPage>(block_.shared.size() / ShadowPage::kBytes + 1);
  segment_time_ = 0;
  pending_reads_.clear();
  last_shared_write_ = 0;
}

uint32_t RaceChecker::current_segment() {
  if (segment_time_ == order_.now()) return segment_;
  if (segment_ != 0 && segment_ + 1 != segments_end_) {
    ++segment_;
  } else {
    segment_ = history_.reserve_segments(kSegmentsAtOnce);
    segments_end_ = segment_ + kSegmentsAtOnce;
  }
  segment_time_ = order_.now();
  history_[segment_] = {&block_.grid, block_.number, segment_time_};
  return segment_;
}

void RaceChecker::check(const WarpEvent& event, const Site& site, uint32_t lanes,
                        const ObjectView& view) {
  if (view.object == nullptr || order_.is_exhausted()) return;
  if (view.object->is_shared()) return check_shared(event, site, lanes, view);
  if (!view.unordered.empty()) check_against_transfers(block_, event, lanes, view);
  if (uint32_t segment = current_segment())
    Sweep<false>(*this, event, site, view, segment).run(lanes);
}

void RaceChecker::check_shared(const WarpEvent& event, const Site& site, uint32_t lanes,
                               const ObjectView& view) {
  if (pending_time_ != order_.barrier_time()) pending_reads_.clear();
  pending_time_ = order_.barrier_time();
  if (site.kind != SiteKind::Load) last_shared_write_ = order_.now();
  bool can_wait = last_shared_write_ < pending_time_ && order_.has_only_barriers();
  if (!can_wait || pending_reads_.size() == kMostPendingReads) record_pending_reads();
  if (!can_wait) return Sweep<true>(*this, event, site, view, order_.now()).run(lanes);

  PendingRead read = {event.site, event.warp, lanes};
  if (event.is_uniform(0)) {
    read.offsets.fill(event.operands[0][0] + view.bias);
  } else {
    for (unsigned lane = 0; lane < kWarpSize; ++lane)
      read.offsets[lane] = event.operands[0][lane] + view.bias;
  }
  pending_reads_.push_back(read);
}

void RaceChecker::record_pending_reads() {
  if (pending_reads_.empty()) return;
  const ObjectView window;
  WarpEvent event = {};
  for (const PendingRead& read : pending_reads_) {
    event.site = read.site;
    event.warp = read.warp;
    std::ranges::copy(read.offsets, event.operands[0].begin());
    Sweep<true>(*this, event, block_.site(read.site), window, pending_time_).run(read.lanes);
  }
  pending_reads_.clear();
}

bool RaceChecker::was_written(Object& object, uint64_t address) {
  uint64_t offset = object.is_shared() ? address : address - object.begin;
  ShadowPage& page =
      (object.is_shared() ? shared_shadow_ : object.shadow)[offset / ShadowPage::kBytes];
  Record first(object.is_shared() ? order_.start_time() : 1);
  std::scoped_lock lock(page);
  for (Plane plane : {kWrite, kUpdate}) {
    const Record* records = page.find(plane);
    if (records != nullptr &&
        !records[offset % ShadowPage::kBytes >> page.cell_shift()].is_before(first))
      return true;
  }
  return false;
}

void RaceChecker::report(const WarpEvent& event, unsigned lane, const ObjectView& view,
                         Record earlier) {
  Object& object = *view.object;
  Segment segment =
      object.is_shared() ? Segment{&block_.grid, block_.number} : history_[earlier.epoch()];
  const CheckedGrid& other_grid = *segment.grid;
  bool is_same_grid = &other_grid == &block_.grid;
  Kind kind = is_same_grid ? Kind::Race : Kind::StreamRace;
  uint32_t thread = thread_of(event, lane);
  block_.report(
      {kind, block_.kernel().key(event.site), other_grid.kernel.key(earlier.site())}, thread, [&] {
        const Site& site = block_.site(event.site);
        const Site& other = other_grid.kernel.sites[earlier.site()];
        bool is_same_block = is_same_grid && segment.block == block_.number;
        Finding finding = {
            .message = fmt::format("{} races with {} {} {}", noun_of(site),
                                   other.kind == SiteKind::Atomic ? "an" : "a", noun_of(other),
                                   !is_same_grid        ? "by a kernel in another stream"
                                   : object.is_shared() ? "in shared memory"
                                                        : "in global memory"),
            .detail = fmt::format("{} {} {}", block_.name_thread(thread), verb_of(site),
                                  object.describe(event.operand(0, lane) + view.bias)),
            .locations = {block_.grid.locate(event.site),
                          other_grid.locate(
                              earlier.site(),
                              fmt::format("{} {} it, and nothing orders the two",
                                          other_grid.name_thread(segment.block, earlier.thread()),
                                          verb_of(other)))},
            .help =
                std::string(is_same_grid ? advice_on(site, other, is_same_block,
                                                     is_same_block && earlier.warp() == event.warp)
                                         : kStreamAdvice)};
        if (!is_same_grid)
          finding.locations.push_back(
              host_location(other_grid.operation->stack, "the other kernel was launched here"));
        object.add_notes(finding);
        return finding;
      });
}

}  // namespace heddle::check
