// What the parts of add_probes share.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <vector>

#include "engine/compiler/ir_helpers.h"
#include "events/site.h"
#include "ir/probe_calls.h"

namespace heddle::engine {

class SiteTable {
 public:
  /// Makes a site at the builder's line, and its call. Missing operands are zero.
  llvm::CallInst* probe(llvm::IRBuilderBase& builder, events::Site site,
                        llvm::ArrayRef<llvm::Value*> operands = {},
                        llvm::Value* condition = nullptr);

  events::Site& operator[](uint32_t index) { return sites_[index]; }
  std::vector<events::Site> take() { return std::move(sites_); }

 private:
  std::vector<events::Site> sites_;
};

/// The call that announces each access and each warp operation; null for a load of local memory.
using Announcements = llvm::DenseMap<llvm::Instruction*, llvm::CallInst*>;

/// Sets `is_data` and `is_per_thread` in the sites of loads and stores.
void describe_values(llvm::Function& function, const Announcements& announcements,
                     SiteTable& sites);

/// Follows the values that a function loads from unwritten memory, or shuffles from absent lanes,
/// and probes where they are used: in a branch, an address, an atomic, a vote, or a result that is
/// stored. Memory needs no shadow, since a copy of events::kPoison is still poison.
void track_undefined_values(llvm::Function& function, const Announcements& announcements,
                            SiteTable& sites);

/// The loads and atomics that decide whether a loop ends, where nothing else does: no counter and
/// no clock. Such a loop goes on for ever unless another thread writes.
llvm::SmallPtrSet<llvm::Instruction*, 4> find_waits(llvm::Function& function);

}  // namespace heddle::engine
