// race, with a cp.async that its thread has not waited for.
#pragma once

#include "check/bounds.h"

namespace heddle::check {

/// The CPU makes such a copy at once, so to the other checkers it is a store at that time.
class AsyncCopyChecker {
 public:
  explicit AsyncCopyChecker(Block& block) : block_(block) {}

  void begin_block();

  void check(const WarpEvent& event, const Site& site, uint32_t lanes, const ObjectView& view) {
    if (site.is_async || !copies_.empty()) check_or_record(event, site, lanes, view);
  }

  void commit(const WarpEvent& event);
  void await(const WarpEvent& event);

 private:
  /// A thread's groups are numbered from 1.
  struct Groups {
    uint32_t committed = 0;
    uint32_t finished = 0;
  };

  struct Copy {
    uint32_t group = 0;
    uint32_t thread = 0;
    uint32_t site = 0;
  };

  void check_or_record(const WarpEvent& event, const Site& site, uint32_t lanes,
                       const ObjectView& view);
  void report(const WarpEvent& event, unsigned lane, const ObjectView& view, const Copy& copy);
  Groups& groups_of(uint32_t thread);

  Block& block_;
  // Each is empty until it is needed.
  std::vector<Groups> groups_;
  /// The latest to each word of shared memory.
  std::vector<Copy> copies_;
};

}  // namespace heddle::check
