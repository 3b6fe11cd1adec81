#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Dominators.h>

namespace heddle::engine {

/// Finds the branches that do nothing but choose the values of phis, as `x > 0 ? x : 0` does before
/// it is optimised, and as most branches of the maths library do. Gives the block where the arms of
/// each one meet. The arms have no other way in.
llvm::DenseMap<llvm::BasicBlock*, llvm::BasicBlock*> find_choices(
    llvm::Function& function, const llvm::DominatorTree& dominators);

}  // namespace heddle::engine
