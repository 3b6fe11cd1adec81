#include "cc/frontend.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/CodeGen/BackendUtil.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Sema/Sema.h>
#include <llvm/IR/Module.h>

#include "cc/dialect/casts.h"
#include "cc/dialect/redeclarations.h"
#include "cc/dialect/sides.h"
#include "cc/dialect/tokens.h"
#include "cc/dialect/variables.h"
#include "cc/mark_returns.h"
#include "cc/source_files.h"
#include "cc/texture_references.h"

namespace heddle::cc {
namespace {

using namespace clang;

std::shared_ptr<CompilerInvocation> parse_command(const Words& command, MessageLog& log) {
  std::vector<const char*> words;
  for (const std::string& word : command) words.push_back(word.c_str());
  std::unique_ptr<DiagnosticOptions> options = CreateAndPopulateDiagOpts(words);
  std::vector<Message> messages;
  CreateInvocationOptions setup;
  setup.Diags =
      CompilerInstance::createDiagnostics(*llvm::vfs::getRealFileSystem(), *options,
                                          make_message_collector(*options, messages).release());
  std::shared_ptr<CompilerInvocation> invocation = createInvocation(words, setup);
  log.print(messages);
  if (!invocation || setup.Diags->hasErrorOccurred()) throw StepFailed();
  return invocation;
}

/// Programs written for nvcc contain these, and Clang goes on correctly after them. It has no flag
/// for them, but honors the mapping unless it is built with assertions.
void soften_errors(DiagnosticsEngine& diagnostics) {
  for (diag::kind error :
       {diag::err_goto_into_protected_scope, diag::err_switch_into_protected_scope,
        diag::err_param_default_argument_template_redecl,
        diag::err_param_default_argument_member_template_redecl}) {
    diagnostics.setSeverity(error, diag::Severity::Ignored, {});  // An error cannot fall directly.
    diagnostics.setSeverity(error, diag::Severity::Warning, {});
  }
}

class HeaderRecorder : public DependencyCollector {
 public:
  explicit HeaderRecorder(cc::Dependencies& dependencies) : dependencies_(dependencies) {}

  bool sawDependency(StringRef path, bool /*from_module*/, bool is_system, bool /*is_module_file*/,
                     bool is_missing) override {
    if (!is_missing && !path.starts_with('<')) dependencies_.add_source(path.str(), is_system);
    return false;
  }

 private:
  cc::Dependencies& dependencies_;
};

class TargetReadRecorder : public PPCallbacks {
 public:
  TargetReadRecorder(const Preprocessor& preprocessor, bool& has_read_target)
      : preprocessor_(preprocessor),
        has_read_target_(has_read_target),
        is_past_forced_header_(!preprocessor.getPreprocessorOpts().ImplicitPCHInclude.empty()) {}

  void LexedFileChanged(FileID file, LexedFileChangeReason reason,
                        SrcMgr::CharacteristicKind /*kind*/, FileID /*previous*/,
                        SourceLocation /*location*/) override {
    is_past_forced_header_ |=
        reason == LexedFileChangeReason::ExitFile && file == preprocessor_.getPredefinesFileID();
  }

  void MacroExpands(const Token& name, const MacroDefinition& /*definition*/, SourceRange /*range*/,
                    const MacroArgs* /*arguments*/) override {
    has_read_target_ |= is_past_forced_header_ && name.getIdentifierInfo()->isStr("__CUDA_ARCH__");
  }

 private:
  const Preprocessor& preprocessor_;
  bool& has_read_target_;
  bool is_past_forced_header_;
};

template <class Action>
class InNvccDialect : public Action {
 public:
  using Action::Action;

 protected:
  bool BeginSourceFileAction(CompilerInstance& compiler) override {
    adapt_preprocessor(compiler.getPreprocessor(), [&compiler] {
      if (compiler.hasSema()) stop_merging_redeclarations(compiler.getSema());
    });
    return Action::BeginSourceFileAction(compiler);
  }
};

class EmitModuleAction : public InNvccDialect<EmitLLVMOnlyAction> {
 public:
  EmitModuleAction(llvm::LLVMContext& context, bool& has_read_target)
      : InNvccDialect(&context), has_read_target_(has_read_target) {}

 protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler,
                                                 StringRef file) override {
    Preprocessor& preprocessor = compiler.getPreprocessor();
    preprocessor.addPPCallbacks(
        std::make_unique<TargetReadRecorder>(preprocessor, has_read_target_));
    std::vector<std::unique_ptr<ASTConsumer>> consumers;
    consumers.push_back(make_redeclaration_merger());
    consumers.push_back(make_variable_adapter(compiler));
    consumers.push_back(make_cast_adapter());
    consumers.push_back(make_side_adapter(compiler));
    consumers.push_back(make_legacy_name_consumer());
    consumers.push_back(EmitLLVMOnlyAction::CreateASTConsumer(compiler, file));
    if (!consumers.back()) return nullptr;
    consumers.push_back(make_wrong_side_trapper(*getCodeGenerator()));
    consumers.push_back(make_return_marker(*getCodeGenerator()));
    return std::make_unique<MultiplexConsumer>(std::move(consumers));
  }

 private:
  bool& has_read_target_;
};

/// Clang would load every function of a precompiled header, to ask if it owes an error.
class DeferredCheckDropper : public ASTConsumer {
 public:
  explicit DeferredCheckDropper(CompilerInstance& compiler) : compiler_(compiler) {}

  void HandleTranslationUnit(ASTContext& /*context*/) override {
    compiler_.getSema().DeclsToCheckForDeferredDiags.clear();
  }

 private:
  CompilerInstance& compiler_;
};

class PrecompileAction : public InNvccDialect<GeneratePCHAction> {
 protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler,
                                                 StringRef file) override {
    std::vector<std::unique_ptr<ASTConsumer>> consumers;
    consumers.push_back(make_variable_adapter(compiler));
    consumers.push_back(make_cast_adapter());
    consumers.push_back(std::make_unique<DeferredCheckDropper>(compiler));
    consumers.push_back(GeneratePCHAction::CreateASTConsumer(compiler, file));
    if (!consumers.back()) return nullptr;
    return std::make_unique<MultiplexConsumer>(std::move(consumers));
  }
};

}  // namespace

Frontend::Frontend(const Words& clang_command, MessageLog& log) : log_(log) {
  start(parse_command(clang_command, log));
}

void Frontend::start(std::shared_ptr<CompilerInvocation> invocation) {
  compiler_ = std::make_unique<CompilerInstance>(std::move(invocation));
  compiler_->getFrontendOpts().DisableFree = false;
  compiler_->getCodeGenOpts().DisableFree = false;
  compiler_->getCodeGenOpts().ClearASTBeforeBackend = false;
  compiler_->createVirtualFileSystem(make_source_file_system(dependencies_));
  auto on_error = [this] {
    const DeclContext* place = compiler_->hasSema() ? compiler_->getSema().CurContext : nullptr;
    has_error_in_template_ |= place && place->isFunctionOrMethod() && place->isDependentContext();
  };
  compiler_->createDiagnostics(
      make_message_collector(compiler_->getDiagnosticOpts(), messages_, on_error).release());
  soften_errors(compiler_->getDiagnostics());
  compiler_->addDependencyCollector(std::make_shared<HeaderRecorder>(dependencies_));
  // It would count each pass's errors aloud.
  compiler_->setVerboseOutputStream(std::make_unique<llvm::raw_null_ostream>());
}

Frontend::~Frontend() = default;

std::unique_ptr<llvm::Module> Frontend::emit_module(llvm::LLVMContext& context) {
  auto lazy = std::make_shared<CompilerInvocation>(compiler_->getInvocation());
  std::unique_ptr<llvm::Module> module = try_to_emit_module(context);
  // Parsing templates only when they are used can change what a name means, so it comes second.
  if (!module && has_error_in_template_) {
    size_t first_errors = compiler_->getDiagnostics().getNumErrors();
    std::vector<Message> first_messages = std::exchange(messages_, {});
    lazy->getLangOpts().DelayedTemplateParsing = true;
    start(std::move(lazy));
    module = try_to_emit_module(context);
    if (compiler_->getDiagnostics().getNumErrors() >= first_errors) messages_ = first_messages;
  }
  finish_step(module != nullptr);
  return module;
}

std::unique_ptr<llvm::Module> Frontend::emit_module_after(const std::string& precompiled,
                                                          llvm::LLVMContext& context) {
  PreprocessorOptions& preprocessor = compiler_->getPreprocessorOpts();
  preprocessor.ImplicitPCHInclude = precompiled;
  preprocessor.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
  std::unique_ptr<llvm::Module> module = try_to_emit_module(context);
  if (module) log_.print(messages_);
  return module;
}

bool Frontend::write_precompiled(const std::string& path) {
  compiler_->getFrontendOpts().OutputFile = path;
  compiler_->getLangOpts().PCHInstantiateTemplates = true;
  PrecompileAction action;
  return compiler_->ExecuteAction(action);
}

std::unique_ptr<llvm::Module> Frontend::try_to_emit_module(llvm::LLVMContext& context) {
  compiler_->getCodeGenOpts().DisableLLVMPasses = true;
  EmitModuleAction action(context, has_read_target_);
  return compiler_->ExecuteAction(action) ? action.takeModule() : nullptr;
}

std::string Frontend::emit_object(llvm::Module& module) {
  compiler_->getCodeGenOpts().DisableLLVMPasses = false;
  BackendMessages messages(module.getContext());
  SmallString<0> object;
  emitBackendOutput(*compiler_, compiler_->getCodeGenOpts(), module.getDataLayoutStr(), &module,
                    Backend_EmitObj, compiler_->getVirtualFileSystemPtr(),
                    std::make_unique<llvm::raw_svector_ostream>(object));
  finish_step(!compiler_->getDiagnostics().hasErrorOccurred());
  messages.check();
  return object.str().str();
}

void Frontend::write_preprocessed(const std::string& path) {
  compiler_->getFrontendOpts().OutputFile = path;
  compiler_->getPreprocessorOutputOpts().ShowCPP = true;
  InNvccDialect<PrintPreprocessedAction> action;
  execute(action);
}

void Frontend::scan() {
  InNvccDialect<PreprocessOnlyAction> action;
  execute(action);
}

void Frontend::execute(FrontendAction& action) { finish_step(compiler_->ExecuteAction(action)); }

void Frontend::finish_step(bool has_succeeded) {
  log_.print(messages_);
  if (!has_succeeded) throw StepFailed();
}

}  // namespace heddle::cc
