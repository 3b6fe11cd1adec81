#include "cc/dialect/variables.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclContextInternals.h>
#include <clang/AST/DeclFriend.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>

namespace heddle::cc {
namespace {

using namespace clang;

// Clang rejects a __shared__ variable whose constructor does anything, before we could step in.
// So one that may have a class type passes for a marked __device__ variable while Sema looks at it,
// and becomes __shared__ on its way to the code generator.
constexpr StringRef kSharedMark = "heddle.shared";

bool has_shared_mark(const VarDecl& variable) {
  return llvm::any_of(variable.specific_attrs<AnnotateAttr>(), [](const AnnotateAttr* mark) {
    return mark->getAnnotation() == kSharedMark;
  });
}

class SharedAttribute : public ParsedAttrInfo {
 public:
  SharedAttribute() {
    static constexpr Spelling kSpellings[] = {{ParsedAttr::AS_GNU, "heddle_shared"}};
    Spellings = kSpellings;
  }

  AttrHandling handleDeclAttribute(Sema& sema, Decl* declaration,
                                   const ParsedAttr& attribute) const override {
    auto* variable = dyn_cast<VarDecl>(declaration);
    if (variable == nullptr || isa<ParmVarDecl>(variable)) {
      sema.Diag(attribute.getLoc(),
                sema.getDiagnostics().getCustomDiagID(DiagnosticsEngine::Error,
                                                      "only a variable can be __shared__"));
      return AttributeNotApplied;
    }
    ASTContext& context = sema.getASTContext();
    if (variable->hasLocalStorage()) {
      if (sema.CUDA().DiagIfHostCode(attribute.getLoc(), diag::err_cuda_host_shared)
          << sema.CUDA().CurrentTarget()) {
        return AttributeNotApplied;
      }
      variable->setStorageClass(SC_Static);
    }
    QualType element = context.getBaseElementType(variable->getType());
    if (variable->hasExternalStorage() ||
        !(element->isRecordType() || element->isDependentType())) {
      variable->addAttr(CUDASharedAttr::Create(context, attribute.getRange()));
    } else {
      variable->addAttr(CUDADeviceAttr::Create(context, attribute.getRange()));
      variable->addAttr(
          AnnotateAttr::Create(context, kSharedMark, nullptr, 0, attribute.getRange()));
    }
    return AttributeApplied;
  }
};

const ParsedAttrInfoRegistry::Add<SharedAttribute> kSharedAttribute("heddle_shared", "");

class VariableAdapter : public ASTConsumer {
 public:
  explicit VariableAdapter(CompilerInstance& compiler) : compiler_(compiler) {
    // For the marked variables. The check that this turns off is made up for below.
    compiler_.getLangOpts().GPUAllowDeviceInit = true;
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl* declaration : group) visit(*declaration);
    return true;
  }

  void HandleCXXStaticMemberVarInstantiation(VarDecl* variable) override { visit(*variable); }

 private:
  void visit(Decl& declaration) {
    if (declaration.isInvalidDecl()) return;
    if (auto* variable = dyn_cast<VarDecl>(&declaration)) {
      if (variable->hasAttrs() && !variable->isTemplated()) adapt(*variable);
    } else if (auto* friendship = dyn_cast<FriendDecl>(&declaration)) {
      if (NamedDecl* function = friendship->getFriendDecl()) visit(*function);
    } else if (auto* scope = dyn_cast<DeclContext>(&declaration);
               scope && !scope->isDependentContext()) {
      for (Decl* member : scope->decls()) visit(*member);
    }
  }

  void adapt(VarDecl& variable) {
    if (has_shared_mark(variable)) {
      make_shared(variable);
    } else if (variable.hasAttr<CUDASharedAttr>()) {
      if (variable.isLocalExternDecl()) hide_from_redeclarations(variable);
    } else if (variable.hasAttr<CUDADeviceAttr>() || variable.hasAttr<CUDAConstantAttr>()) {
      check_initializer(variable);
      // Under -rdc, Clang renames a static variable when host code first uses it, and by then it
      // may have emitted a kernel that uses the old name.
      if (compiler_.getLangOpts().GPURelocatableDeviceCode || may_unseen_host_write(variable))
        assume_host_uses(variable);
    }
  }

  bool may_unseen_host_write(const VarDecl& variable) const {
    return compiler_.getPreprocessor().isMacroDefined("__HEDDLE_DEVICE_CODE_ONLY__") &&
           !variable.getType().isConstant(variable.getASTContext());
  }

  void assume_host_uses(VarDecl& variable) {
    ASTContext& context = variable.getASTContext();
    if (variable.isFileVarDecl() && context.mayExternalize(&variable) &&
        !compiler_.getSourceManager().isInSystemHeader(variable.getLocation())) {
      context.CUDADeviceVarODRUsedByHost.insert(&variable);
    }
  }

  void make_shared(VarDecl& variable) {
    SourceRange range = variable.getAttr<CUDADeviceAttr>()->getRange();
    variable.dropAttrs<AnnotateAttr, CUDADeviceAttr>();
    variable.addAttr(CUDASharedAttr::Create(variable.getASTContext(), range));
    if (!variable.hasInit()) return;

    auto* construction = dyn_cast<CXXConstructExpr>(variable.getInit()->IgnoreImplicit());
    if (construction == nullptr) {
      check_initializer(variable);
    } else if (!compiler_.getSema().CUDA().isEmptyConstructor(variable.getLocation(),
                                                              construction->getConstructor())) {
      DiagnosticsEngine& diagnostics = compiler_.getDiagnostics();
      if (diagnostics.getIgnoreAllWarnings() ||
          compiler_.getSourceManager().isInSystemHeader(
              construction->getConstructor()->getLocation())) {
        return;
      }
      diagnostics.Report(
          variable.getLocation(),
          diagnostics.getCustomDiagID(DiagnosticsEngine::Warning,
                                      "the constructor of __shared__ variable %0 does not run"))
          << &variable;
    }
  }

  /// All such arrays are the same memory, so their types need not agree.
  static void hide_from_redeclarations(VarDecl& variable) {
    for (DeclContext* scope = variable.getDeclContext(); scope != nullptr;
         scope = scope->getParent()) {
      StoredDeclsMap* names = scope->getPrimaryContext()->buildLookup();
      if (names == nullptr) continue;
      auto found = names->find(variable.getDeclName());
      if (found != names->end() && !found->second.isNull()) found->second.remove(&variable);
    }
  }

  /// Asks Clang again, without the leniency that the marked variables need.
  void check_initializer(VarDecl& variable) {
    SemaCUDA& cuda = compiler_.getSema().CUDA();
    compiler_.getLangOpts().GPUAllowDeviceInit = false;
    // Clang makes a const variable __constant__ by itself if it allows the initializer.
    if (auto* constant = variable.getAttr<CUDAConstantAttr>(); constant && constant->isImplicit()) {
      variable.dropAttr<CUDAConstantAttr>();
      cuda.MaybeAddConstantAttr(&variable);
    }
    if (variable.hasAttr<CUDADeviceAttr>() || variable.hasAttr<CUDAConstantAttr>()) {
      cuda.checkAllowedInitializer(&variable);
    }
    compiler_.getLangOpts().GPUAllowDeviceInit = true;
  }

  CompilerInstance& compiler_;
};

}  // namespace

std::unique_ptr<ASTConsumer> make_variable_adapter(CompilerInstance& compiler) {
  return std::make_unique<VariableAdapter>(compiler);
}

}  // namespace heddle::cc
