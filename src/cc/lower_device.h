#pragma once

#include <functional>
#include <string>

namespace llvm {
class Module;
class TargetMachine;
}  // namespace llvm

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
/// `after_optimizing` may change the module further.
LoweredModule lower_to_ptx(llvm::Module& module, unsigned target, Linkage linkage,
                           const std::function<void(llvm::TargetMachine&)>& after_optimizing = {});

}  // namespace heddle::cc
