#include "cc/texture_references.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <clang/Sema/ExternalSemaSource.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/SemaConsumer.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

namespace heddle::cc {
namespace {

/// In `a.surface < b`, where a's type is dependent, Clang looks for a template of that name.
bool names_member(const clang::LookupResult& result) {
  const clang::SourceManager& sources = result.getSema().getSourceManager();
  std::optional<clang::Token> previous =
      clang::Lexer::findPreviousToken(sources.getSpellingLoc(result.getNameLoc()), sources,
                                      result.getSema().getLangOpts(), /*IncludeComments=*/false);
  return previous && previous->isOneOf(clang::tok::period, clang::tok::arrow);
}

/// Clang asks this about each name that it cannot find.
class LegacyNames : public clang::ExternalSemaSource {
 public:
  bool LookupUnqualified(clang::LookupResult& result, clang::Scope* /*scope*/) override {
    const clang::IdentifierInfo* name = result.getLookupName().getAsIdentifierInfo();
    if (name == nullptr || !(name->isStr("texture") || name->isStr("surface")) ||
        result.isForRedeclaration() || result.getLookupKind() != clang::Sema::LookupOrdinaryName ||
        names_member(result)) {
      return false;
    }
    clang::Sema& sema = result.getSema();
    clang::ASTContext& context = sema.getASTContext();
    auto* legacy = context.getTranslationUnitDecl()
                       ->lookup(&context.Idents.get("__heddle_legacy"))
                       .find_first<clang::NamespaceDecl>();
    return legacy != nullptr && sema.LookupQualifiedName(result, legacy);
  }
};

class LegacyNameConsumer : public clang::SemaConsumer {
 public:
  void InitializeSema(clang::Sema& sema) override {
    sema.addExternalSource(llvm::makeIntrusiveRefCnt<LegacyNames>());
  }
};

/// The variable that an entry of nvvm.annotations marks as a reference, if it does.
llvm::GlobalVariable* annotated_reference(const llvm::MDNode& annotation) {
  auto* kind = llvm::dyn_cast<llvm::MDString>(annotation.getOperand(1));
  if (kind == nullptr || (kind->getString() != "texture" && kind->getString() != "surface")) {
    return nullptr;
  }
  return llvm::mdconst::dyn_extract_or_null<llvm::GlobalVariable>(annotation.getOperand(0));
}

/// Clang calls an intrinsic wherever a reference is copied.
void load_handles(llvm::GlobalVariable& reference) {
  for (llvm::User* user : llvm::make_early_inc_range(reference.users())) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(user);
    if (call == nullptr || call->getIntrinsicID() != llvm::Intrinsic::nvvm_texsurf_handle_internal)
      continue;
    call->replaceAllUsesWith(llvm::IRBuilder<>(call).CreateLoad(call->getType(), &reference));
    call->eraseFromParent();
  }
}

}  // namespace

std::unique_ptr<clang::ASTConsumer> make_legacy_name_consumer() {
  return std::make_unique<LegacyNameConsumer>();
}

void lower_texture_references(llvm::Module& module) {
  llvm::NamedMDNode* annotations = module.getNamedMetadata("nvvm.annotations");
  if (annotations == nullptr) return;
  auto all = llvm::to_vector(annotations->operands());
  annotations->clearOperands();
  for (llvm::MDNode* annotation : all) {
    llvm::GlobalVariable* reference = annotated_reference(*annotation);
    if (reference == nullptr) {
      annotations->addOperand(annotation);
      continue;
    }
    load_handles(*reference);
    if (reference->isDeclaration()) continue;
    reference->setInitializer(llvm::Constant::getNullValue(reference->getValueType()));
    reference->setExternallyInitialized(true);
    reference->setAlignment(llvm::Align(8));
  }
}

}  // namespace heddle::cc
