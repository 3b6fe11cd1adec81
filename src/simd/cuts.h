// Where a kernel is cut into regions, each of which is one loop over the block's gangs.
#pragma once

#include <vector>

#include "simd/lane_shapes.h"

namespace heddle::simd {

/// An edge at which a thread stops, so that others can run.
struct Cut {
  enum class Kind {
    Barrier,
    /// In a loop that lets others run: it waits for someone else, or it pauses.
    Wait,
    /// Where several regions run into the same code, which would otherwise be copied into each.
    Join,
  };

  Kind kind;
  /// The edge is the only way out of `stop`, and the only way into `resume`.
  llvm::BasicBlock* stop;
  llvm::BasicBlock* resume;
};

/// What is known about how a block's threads pass their cuts.
struct Synchrony {
  /// All threads that reach a barrier reach the same one, in the same round of its loops.
  bool barriers_are_uniform = true;
  bool has_waits = false;
  /// Some threads may exit while others go on to a barrier.
  bool has_early_exits = false;

  /// Whether the whole block is always in one region.
  bool is_in_step() const { return barriers_are_uniform && !has_waits; }
};

/// Whether a gang may start before another has finished.
bool gangs_take_turns(const llvm::Function& kernel);

/// Replaces each Barrier and Suspend with a cut. A BarrierCount becomes an addition to the i32 at
/// `votes` before its cut, and a load from `count` after it.
std::vector<Cut> cut_at_builtins(llvm::Function& kernel, llvm::Value* votes, llvm::Value* count);

/// For each cut's `resume`, the values that are live there.
using LiveValues = llvm::DenseMap<const llvm::BasicBlock*, llvm::SmallVector<llvm::Instruction*>>;
LiveValues find_live_values(llvm::Function& kernel, llvm::ArrayRef<Cut> cuts);

/// The blocks that some threads may run late, after waiting, while their neighbours have gone on.
BlockSet find_unordered_blocks(llvm::ArrayRef<Cut> cuts);

Synchrony analyze_synchrony(llvm::ArrayRef<Cut> cuts, const LaneShapes& block_shapes);

/// Adds joins so that, where possible, no block before a barrier or after a wait lies in more than
/// two regions, which keeps code size linear in the number of conditional cuts. A loop whose
/// barrier is conditional may get one at its header. A join goes only where `shapes` shows that it
/// parts no lanes, or where a wait may have parted them already. After: the schedule of `shapes` is
/// stale.
void add_joins(std::vector<Cut>& cuts, const LaneShapes& shapes);

}  // namespace heddle::simd
