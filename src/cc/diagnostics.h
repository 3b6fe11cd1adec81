// Clang's messages about one source, which is compiled once for the host and once for each target.
#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <stdexcept>
#include <string>

namespace clang {
class DiagnosticConsumer;
class DiagnosticOptions;
}  // namespace clang

namespace llvm {
class LLVMContext;
}

namespace heddle::cc {

/// A step has failed and has already said why.
class StepFailed : public std::runtime_error {
 public:
  StepFailed() : std::runtime_error("compilation failed") {}
};

/// Prints each message once, with its notes, however many passes find it. Thread-safe.
class MessageLog {
 public:
  /// A consumer for one pass. The log and the options must outlive it.
  std::unique_ptr<clang::DiagnosticConsumer> make_consumer(clang::DiagnosticOptions& options);

  /// Prints `text` unless a message with the same `identity` came before.
  void print(const std::string& identity, const std::string& text);

 private:
  std::mutex mutex_;
  std::set<std::string> printed_;
};

/// Prints what LLVM's back ends report while it lives, where LLVM would end the process.
class BackendMessages {
 public:
  explicit BackendMessages(llvm::LLVMContext& context);
  BackendMessages(const BackendMessages&) = delete;
  BackendMessages& operator=(const BackendMessages&) = delete;
  ~BackendMessages();

  /// Throws StepFailed if there was an error.
  void check() const;

 private:
  llvm::LLVMContext& context_;
  bool has_error_ = false;
};

}  // namespace heddle::cc
