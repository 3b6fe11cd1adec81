#pragma once

#include "container/call_chains.h"

namespace llvm {
class DILocation;
class Module;
}  // namespace llvm

namespace heddle::cc {

/// The inlined calls behind a location, with absolute paths.
container::CallChain call_chain_of(const llvm::DILocation& location);

/// Replaces the module's debug information by bare line tables, in which every instruction is at
/// the user's own line and its column selects its chain in the result. Run it after inlining.
container::CallChainTable flatten_line_tables(llvm::Module& module);

}  // namespace heddle::cc
