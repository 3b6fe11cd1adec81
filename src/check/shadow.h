// What is remembered of the accesses to each word of memory.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace heddle::check {

/// One access, in one word. Later epochs compare greater, and 0 is no access.
///
/// In shared memory the epoch is the block's time (see BlockOrder). In global memory it is a
/// segment, which stands for a grid, a block and such a time (see GridHistory).
class Record {
 public:
  static constexpr uint32_t kEpochs = 1U << 30;
  static constexpr uint32_t kSites = 1U << 16;

  constexpr Record() = default;
  constexpr explicit Record(uint32_t epoch, uint32_t site = 0)
      : bits_(uint64_t{epoch} << kEpochShift | uint64_t{site % kSites} << kSiteShift) {}

  /// The tag of a plain write is a hash of its value; that of any other access, its bytes.
  Record by(uint32_t thread, uint8_t tag) const {
    Record record = *this;
    record.bits_ |= uint64_t{thread} << kThreadShift | tag;
    return record;
  }

  uint32_t epoch() const { return bits_ >> kEpochShift; }
  uint32_t thread() const { return (bits_ >> kThreadShift) % 1024; }
  uint32_t warp() const { return thread() / 32; }
  uint32_t site() const { return (bits_ >> kSiteShift) % kSites; }
  uint8_t tag() const { return bits_; }

  bool is_before(Record other) const { return bits_ < other.bits_; }
  /// In the same epoch.
  bool has_thread_of(Record other) const { return (bits_ ^ other.bits_) >> kThreadShift == 0; }
  bool has_warp_of(Record other) const { return (bits_ ^ other.bits_) >> (kThreadShift + 5) == 0; }

 private:
  static constexpr unsigned kSiteShift = 8;
  static constexpr unsigned kThreadShift = 24;
  static constexpr unsigned kEpochShift = 34;

  uint64_t bits_ = 0;
};

/// A cell keeps its last plain write, and two of its reads and of its atomic or volatile writes:
/// the two that are least ordered with each other, so that whatever races with any of them races
/// with one of those two.
enum Plane : unsigned { kWrite, kRead, kOtherRead, kUpdate, kOtherUpdate, kPlaneCount };

/// The cells of kBytes of memory. A plane takes memory only once it is used, so data that is only
/// read or only written costs twice its size.
class ShadowPage {
 public:
  static constexpr uint32_t kBytes = 4096;

  ShadowPage() = default;
  ShadowPage(const ShadowPage&) = delete;
  ShadowPage& operator=(const ShadowPage&) = delete;
  ~ShadowPage() { clear(); }

  /// Cells are words, until something narrower is written.
  unsigned cell_shift() const { return cell_shift_; }
  void refine(unsigned cell_shift);

  /// Null if it has never been used.
  Record* find(Plane plane) const { return planes_[plane]; }
  Record* get(Plane plane) { return planes_[plane] != nullptr ? planes_[plane] : create(plane); }

  void clear();
  /// Forgets the accesses to these bytes, which are whole words.
  void clear(uint32_t offset, uint32_t bytes);

  void lock() {
    if (is_locked_.exchange(true, std::memory_order_acquire)) lock_slowly();
  }
  void unlock() { is_locked_.store(false, std::memory_order_release); }

  /// The latest epochs in the planes, which often show that there is no need to look.
  uint32_t last_read = 0;
  uint32_t last_write = 0;
  uint32_t last_update = 0;

 private:
  Record* create(Plane plane);
  void lock_slowly();

  std::atomic<bool> is_locked_ = false;
  uint8_t cell_shift_ = 2;
  std::array<Record*, kPlaneCount> planes_ = {};
};

}  // namespace heddle::check
