// uninitialized, in kernels. Compiled code asks about each load that finds poison, and then follows
// the value to its uses.
#pragma once

#include <unordered_map>

#include "check/poison.h"
#include "check/races.h"

namespace heddle::check {

/// From now on, memory may have been written by a library's or the program's own host function.
void note_host_function();

class UndefinedValueChecker {
 public:
  UndefinedValueChecker(Block& block, BoundsChecker& bounds, RaceChecker& races)
      : block_(block), bounds_(bounds), races_(races) {}

  void begin_block();

  /// Sets the results. The lanes in `invalid` have a finding already.
  void judge_poison(WarpEvent& event, const Site& site, uint32_t invalid);

  /// Before an atomic that builds on what is there. Unwritten memory is then cleared, since a lock
  /// or a counter that held the poison would hang the program.
  void check_atomic(const WarpEvent& event, const Site& site, uint32_t lanes,
                    const ObjectView& view);

  /// Before a store of less than a word. If that would leave the word as poison, clears it.
  void note_narrow_store(const WarpEvent& event, const Site& site, uint32_t lanes,
                         const ObjectView& view);

  /// Before any other store. Notes where an undefined value goes, in case the host uses it.
  void note_store(const WarpEvent& event, const Site& site, uint32_t lanes,
                  const ObjectView& view) {
    if (!reads_.empty()) note_copied_poison(event, site, lanes, view);
  }

  /// Undefined results go to shared memory, as poison.
  void note_undefined_store(const WarpEvent& event, const Site& site);

  /// Gives whether the value came from shared memory.
  bool report_use(const WarpEvent& event, unsigned lane);

 private:
  struct Read {
    Object* object = nullptr;
    uint64_t address = 0;
    uint32_t thread = 0;
  };

  /// 0 unless an undefined result has been stored there.
  uint32_t stored_taint(const Object& object, uint64_t address) const;
  std::byte* memory_of(const Object& object, uint64_t address) const;
  bool is_unwritten(Object& object, uint64_t address, unsigned size);
  void note_copied_poison(const WarpEvent& event, const Site& site, uint32_t lanes,
                          const ObjectView& view);
  const Read& read_at(uint32_t site, uint32_t thread);
  Finding describe(uint32_t site, const Read& read) const;
  void report(uint32_t read_site, const Read& read, uint32_t use_site, uint32_t thread);

  Block& block_;
  BoundsChecker& bounds_;
  RaceChecker& races_;
  /// The latest undefined value that each site has read for each thread, and for any.
  std::unordered_map<uint64_t, Read> reads_;
  /// Where each warp has last read one.
  std::array<uint32_t, kMostWarps> last_sites_ = {};
  /// By half word of shared memory.
  std::unordered_map<uint32_t, uint32_t> stored_taints_;
};

}  // namespace heddle::check
