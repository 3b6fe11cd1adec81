#include "cc/diagnostics.h"

#include <clang/Basic/DiagnosticOptions.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/Support/raw_ostream.h>

#include "support/log.h"

namespace heddle::cc {
namespace {

using Level = clang::DiagnosticsEngine::Level;

/// Renders as Clang does, and holds a message back until its last note has arrived.
class GroupingConsumer : public clang::DiagnosticConsumer {
 public:
  GroupingConsumer(MessageLog& log, clang::DiagnosticOptions& options)
      : log_(log), printer_(stream_, options) {
    stream_.enable_colors(options.ShowColors);
  }
  ~GroupingConsumer() override { flush(); }

  void BeginSourceFile(const clang::LangOptions& language,
                       const clang::Preprocessor* source) override {
    printer_.BeginSourceFile(language, source);
  }

  void EndSourceFile() override {
    flush();
    printer_.EndSourceFile();
  }

  void HandleDiagnostic(Level level, const clang::Diagnostic& diagnostic) override {
    DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
    if (level != Level::Note) {
      flush();
      identity_ = identify(diagnostic);
    }
    printer_.HandleDiagnostic(level, diagnostic);
  }

 private:
  static std::string identify(const clang::Diagnostic& diagnostic) {
    llvm::SmallString<128> identity;
    diagnostic.FormatDiagnostic(identity);
    if (diagnostic.hasSourceManager()) {
      identity += diagnostic.getLocation().printToString(diagnostic.getSourceManager());
    }
    return identity.str().str();
  }

  void flush() {
    if (!text_.empty()) log_.print(identity_, text_);
    text_.clear();
  }

  MessageLog& log_;
  std::string identity_;
  std::string text_;
  llvm::raw_string_ostream stream_{text_};
  clang::TextDiagnosticPrinter printer_;
};

void handle_backend_message(const llvm::DiagnosticInfo* message, void* has_error) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::DiagnosticPrinterRawOStream printer(stream);
  message->print(printer);
  if (message->getSeverity() == llvm::DS_Error) {
    *static_cast<bool*>(has_error) = true;
    report_error(llvm::StringRef(text).rtrim());
  } else if (message->getSeverity() == llvm::DS_Warning &&
             message->getKind() != llvm::DK_OptimizationFailure) {
    // A `#pragma unroll` that cannot be honored is no cause for a warning.
    report_warning(llvm::StringRef(text).rtrim());
  }
}

}  // namespace

std::unique_ptr<clang::DiagnosticConsumer> MessageLog::make_consumer(
    clang::DiagnosticOptions& options) {
  return std::make_unique<GroupingConsumer>(*this, options);
}

void MessageLog::print(const std::string& identity, const std::string& text) {
  std::scoped_lock lock(mutex_);
  if (printed_.insert(identity).second) llvm::errs() << text;
}

BackendMessages::BackendMessages(llvm::LLVMContext& context) : context_(context) {
  context_.setDiagnosticHandlerCallBack(handle_backend_message, &has_error_,
                                        /*RespectFilters=*/true);
}

BackendMessages::~BackendMessages() { context_.setDiagnosticHandlerCallBack(nullptr); }

void BackendMessages::check() const {
  if (has_error_) throw StepFailed();
}

}  // namespace heddle::cc
