#pragma once

#include <memory>
#include <string>

#include "cc/dependencies.h"
#include "cc/diagnostics.h"
#include "cc/options.h"

namespace clang {
class CompilerInstance;
class FrontendAction;
}  // namespace clang

namespace llvm {
class Module;
}

namespace heddle::cc {

/// One pass of Clang over one source, in this process and in nvcc's dialect.
/// Each member throws StepFailed after printing an error.
class Frontend {
 public:
  Frontend(const Words& clang_command, MessageLog& log);
  ~Frontend();

  /// The module as Clang emits it, before any pass.
  std::unique_ptr<llvm::Module> emit_module(llvm::LLVMContext& context);

  /// Optimizes the result of `emit_module` as the command line says, and returns an object file.
  std::string emit_object(llvm::Module& module);

  /// "-" is stdout.
  void write_preprocessed(const std::string& path);

  /// Only finds the dependencies.
  void scan();

  const Dependencies& dependencies() const { return dependencies_; }

  /// Whether anything but the forced header has read the value of __CUDA_ARCH__.
  bool has_read_target() const { return has_read_target_; }

 private:
  void execute(clang::FrontendAction& action);

  Dependencies dependencies_;
  bool has_read_target_ = false;
  std::unique_ptr<clang::CompilerInstance> compiler_;
};

}  // namespace heddle::cc
