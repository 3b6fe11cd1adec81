#pragma once

#include "simd/gang_layout.h"
#include "simd/gang_schedule.h"
#include "simd/lane_shape.h"

namespace heddle::simd {

/// The shape of every value of a function, and the schedule that follows from its branches' shapes.
///
/// Before: normalize_control_flow, or linearize_branches.
/// Method: an optimistic fixed point. A phi is varying if the schedule mixes lanes at its block,
///         which covers both the joins of divergent branches and the exits of divergent loops.
class LaneShapes {
 public:
  /// Across the lanes of one gang. In `unordered` blocks lanes may run at different times, so what
  /// they read from memory may differ.
  static LaneShapes of_gang(llvm::Function& function, const GangLayout& layout,
                            const BlockSet& unordered = {});

  /// Across all the threads of a block, where a value is either uniform or varying.
  static LaneShapes of_block(llvm::Function& function, const BlockSet& unordered = {});

  LaneShape operator[](const llvm::Value& value) const;

  bool is_divergent_branch(const llvm::BasicBlock& block) const {
    return divergent_branches_.contains(&block);
  }

  const GangSchedule& schedule() const { return schedule_; }

  void print(llvm::raw_ostream& stream) const;

 private:
  LaneShapes(llvm::Function& function, const GangLayout* layout, const BlockSet& unordered);

  bool update(const llvm::Instruction& instruction);
  LaneShape infer(const llvm::Instruction& instruction) const;
  LaneShape infer_phi(const llvm::PHINode& phi) const;
  LaneShape infer_load(const llvm::LoadInst& load) const;
  LaneShape infer_builtin(const llvm::CallInst& call) const;

  bool whole_block_;
  GangLayout layout_;
  BlockSet unordered_;
  GangSchedule schedule_;
  BlockSet divergent_branches_;
  llvm::DenseMap<const llvm::Value*, LaneShape> shapes_;
};

}  // namespace heddle::simd
