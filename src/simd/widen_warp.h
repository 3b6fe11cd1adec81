#pragma once

#include "ir/builtins.h"
#include "simd/gang_emitter.h"

namespace heddle::simd {

/// Warp operations, on a gang that is a whole warp. Each runs at once, with the members that are
/// active; the others are taken to be on their way to the exit.
class WarpWidener {
 public:
  explicit WarpWidener(GangEmitter& gang) : gang_(gang) {}

  /// Returns a scalar or a vector, as the call's shape demands, or null for no result.
  llvm::Value* widen(llvm::CallInst& call, ir::Builtin builtin);

 private:
  void check_in_step(llvm::CallInst& call, ir::Builtin builtin);
  llvm::Value* widen_shuffle(llvm::CallInst& call);
  llvm::Value* widen_ballot(llvm::CallInst& call);
  llvm::Value* widen_match(llvm::CallInst& call);
  llvm::Value* widen_reduce(llvm::CallInst& call);
  llvm::Value* for_each_member(
      llvm::CallInst& call,
      llvm::function_ref<llvm::Value*(llvm::Value* lane, llvm::Value* members)> result);

  /// For one kind of operation: the members that some ran without, and the lanes that did so.
  struct Absences {
    llvm::AllocaInst* missed = nullptr;
    llvm::AllocaInst* went_ahead = nullptr;
  };

  GangEmitter& gang_;
  std::map<ir::Builtin, Absences> absences_;
};

}  // namespace heddle::simd
