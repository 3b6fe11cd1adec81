#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include <memory>

namespace llvm {
class Function;
class Module;
class TargetMachine;
}  // namespace llvm

namespace heddle::ir {

/// Runs the steps of a pipeline by name, so that each can be inspected:
///
///   HEDDLE_DUMP=NAME,...|all   prints the module after those steps
///   HEDDLE_SKIP=NAME,...|all   leaves out those of them that only optimise
///   HEDDLE_VERIFY=1            runs LLVM's verifier after every step
///   HEDDLE_LOG=passes          prints the time of every step
class PassRunner {
 public:
  /// Without a machine, LLVM's own passes assume nothing about the target.
  explicit PassRunner(llvm::Module& module, llvm::TargetMachine* machine = nullptr);
  ~PassRunner();

  void operator()(llvm::StringRef name, llvm::function_ref<void()> pass);

  /// A step that visits each function that has a body.
  void on_functions(llvm::StringRef name, llvm::function_ref<void(llvm::Function&)> pass);

  /// A step that the result does not depend on.
  void optional(llvm::StringRef name, llvm::function_ref<void()> pass);

  /// Runs LLVM's passes, written as for `opt -passes=`. This is not a step by itself.
  void run_llvm(llvm::StringRef pipeline);
  void run_llvm(llvm::StringRef pipeline, llvm::Function& function);

 private:
  struct Managers;
  llvm::Module& module_;
  std::unique_ptr<Managers> managers_;
};

}  // namespace heddle::ir
