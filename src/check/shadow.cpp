#include "check/shadow.h"

#include <sched.h>
#include <sys/mman.h>

#include <algorithm>
#include <mutex>
#include <new>
#include <span>
#include <utility>
#include <vector>

#include "host/processor.h"

namespace heddle::check {
namespace {

/// Hands out planes from huge pages, since page faults would otherwise cost as much as the checks.
class PlanePool {
 public:
  static PlanePool& instance() {
    static auto* pool = new PlanePool;  // Outlives every static destructor.
    return *pool;
  }

  Record* take(unsigned cell_shift) {
    const size_t count = ShadowPage::kBytes >> cell_shift;
    std::unique_lock lock(mutex_);
    if (std::vector<Record*>& spare = spare_[cell_shift]; !spare.empty()) {
      Record* plane = spare.back();
      spare.pop_back();
      lock.unlock();
      std::fill_n(plane, count, Record());
      return plane;
    }
    if (fresh_.size() < count) fresh_ = map_chunk();
    return std::exchange(fresh_, fresh_.subspan(count)).data();
  }

  void give_back(Record* plane, unsigned cell_shift) {
    std::scoped_lock lock(mutex_);
    spare_[cell_shift].push_back(plane);
  }

 private:
  static std::span<Record> map_chunk() {
    constexpr size_t kChunkBytes = 64 << 20;
    void* memory =
        mmap(nullptr, kChunkBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    madvise(memory, kChunkBytes, MADV_HUGEPAGE);
    return {static_cast<Record*>(memory), kChunkBytes / sizeof(Record)};
  }

  std::mutex mutex_;
  std::span<Record> fresh_;
  /// By the size of their cells.
  std::array<std::vector<Record*>, 3> spare_;
};

}  // namespace

Record* ShadowPage::create(Plane plane) {
  return planes_[plane] = PlanePool::instance().take(cell_shift_);
}

void ShadowPage::refine(unsigned cell_shift) {
  unsigned coarse_shift = std::exchange(cell_shift_, cell_shift);
  for (unsigned plane = 0; plane < kPlaneCount; ++plane) {
    Record* coarse = planes_[plane];
    if (coarse == nullptr) continue;
    Record* fine = create(static_cast<Plane>(plane));
    for (uint32_t cell = 0; cell < kBytes >> cell_shift; ++cell)
      fine[cell] = coarse[cell << cell_shift >> coarse_shift];
    PlanePool::instance().give_back(coarse, coarse_shift);
  }
}

void ShadowPage::clear() {
  for (Record* plane : std::exchange(planes_, {})) {
    if (plane != nullptr) PlanePool::instance().give_back(plane, cell_shift_);
  }
  cell_shift_ = 2;
  last_read = last_write = last_update = 0;
}

void ShadowPage::clear(uint32_t offset, uint32_t bytes) {
  for (Record* plane : planes_) {
    if (plane != nullptr)
      std::fill_n(plane + (offset >> cell_shift_), bytes >> cell_shift_, Record());
  }
}

void ShadowPage::lock_slowly() {
  constexpr unsigned kSpins = 200;
  for (unsigned round = 0; is_locked_.load(std::memory_order_relaxed) ||
                           is_locked_.exchange(true, std::memory_order_acquire);
       ++round) {
    if (round < kSpins) {
      host::relax();
    } else {
      sched_yield();
    }
  }
}

}  // namespace heddle::check
