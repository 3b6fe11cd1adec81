// out-of-bounds, misaligned, use-after-free, and host-pointer in kernels.
#pragma once

#include "check/block.h"

namespace heddle::check {

/// An object as one launch sees it.
struct ObjectView {
  /// Null for a stretch of addresses without objects: local memory, or nothing at all.
  ObjectPointer object;
  /// Of the addresses as events give them.
  uint64_t begin = 0;
  uint64_t size = 0;
  /// Turns such an address into the object's own.
  uint64_t bias = 0;
  bool is_freed = false;
  /// The copies and fills that do not come before the launch.
  std::vector<Transfer> unordered;
};

class BoundsChecker {
 public:
  BoundsChecker(Block& block, uint32_t dynamic_shared_bytes);

  /// The object that all lanes' accesses stay within, if there is one.
  const ObjectView* check_warp(const WarpEvent& event, const Site& site);

  /// Null after a finding.
  const ObjectView* check_lane(const WarpEvent& event, const Site& site, unsigned lane);

  /// The object that holds an address, which is valid or stray.
  const ObjectView& find(events::Space space, uint64_t address);

  bool is_shared(const Site& site, uint64_t address) const;

  void report_local_overrun(const WarpEvent& event);
  void report_inner_overrun(const WarpEvent& event);

  /// Explains a launch that has been stopped at an address that belongs to nothing.
  void report_fault();

 private:
  const ObjectView& view_of(const ObjectPointer& object, uint64_t bias);
  bool holds_all(const ObjectView& view, const WarpEvent& event, const Site& site) const;
  const ObjectView& choose(const Site& site, uint64_t address, uint64_t anchor);
  const ObjectView& choose_shared(events::Space space, uint64_t address, uint64_t anchor);
  const ObjectView& choose_global(uint64_t address, uint64_t anchor);
  void report(Kind kind, const WarpEvent& event, unsigned lane, const ObjectView& view);

  Block& block_;
  std::vector<ObjectPointer> shared_objects_;
  /// By object and bias; or, without an object, by where they begin.
  std::map<std::pair<const Object*, uint64_t>, ObjectView> views_;
  std::vector<const ObjectView*> last_views_;

  /// The latest access, if it was to no known object.
  struct Stray {
    uint32_t site;
    uint32_t thread;
    uint64_t address;
  };
  std::optional<Stray> stray_;
};

}  // namespace heddle::check
