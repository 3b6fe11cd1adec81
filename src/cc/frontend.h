#pragma once

#include <memory>
#include <string>

#include "cc/dependencies.h"
#include "cc/diagnostics.h"
#include "cc/options.h"

namespace clang {
class CompilerInstance;
class CompilerInvocation;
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

  /// The module as Clang emits it, before any pass. Errors in a function template
  /// that is never used do not count.
  std::unique_ptr<llvm::Module> emit_module(llvm::LLVMContext& context);

  /// The same, starting from the result of `write_precompiled`. After an error it is null and has
  /// printed nothing, so that a pass from the start can have the last word.
  std::unique_ptr<llvm::Module> emit_module_after(const std::string& precompiled,
                                                  llvm::LLVMContext& context);

  /// Stores the state after parsing. Prints nothing, and returns whether it succeeded.
  bool write_precompiled(const std::string& path);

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
  void start(std::shared_ptr<clang::CompilerInvocation> invocation);
  /// Null after an error. Prints nothing.
  std::unique_ptr<llvm::Module> try_to_emit_module(llvm::LLVMContext& context);
  void execute(clang::FrontendAction& action);
  void finish_step(bool has_succeeded);

  MessageLog& log_;
  std::vector<Message> messages_;
  bool has_error_in_template_ = false;
  Dependencies dependencies_;
  bool has_read_target_ = false;
  std::unique_ptr<clang::CompilerInstance> compiler_;
};

}  // namespace heddle::cc
