#pragma once

#include <string>

namespace llvm {
class Module;
}

namespace heddle::cc {

struct LoweredModule {
  std::string ptx;
  std::string call_chains;  ///< The container's section.
};

enum class Linkage {
  Whole,  ///< The module is all of a program's device code.
  Open,   ///< Other modules may use its functions, and define what it lacks.
};

/// Optimizes a prepared device module and generates its PTX. In a whole module, a symbol that is
/// used and not defined is an error at the line that uses it. Throws StepFailed.
LoweredModule lower_to_ptx(llvm::Module& module, unsigned target, Linkage linkage);

}  // namespace heddle::cc
