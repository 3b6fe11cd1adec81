#include "cc/dialect/redeclarations.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>

namespace heddle::cc {
namespace {

using namespace clang;

constexpr const char* kHookName = "heddle_function";

template <class Space>
bool names(const FunctionDecl& function) {
  const Space* space = function.getAttr<Space>();
  return space != nullptr && !space->isImplicit();
}

struct Spaces {
  explicit Spaces(const FunctionDecl& function)
      : host(names<CUDAHostAttr>(function)),
        device(names<CUDADeviceAttr>(function)),
        global(names<CUDAGlobalAttr>(function)) {}
  bool operator==(const Spaces&) const = default;
  bool is_unqualified() const { return !host && !device && !global; }

  bool host;
  bool device;
  bool global;
};

/// A program may add a __device__ overload to a function of the C library.
bool is_users(const FunctionDecl& function) {
  return !function.isImplicit() && function.getDeclName() &&
         !function.getASTContext().getSourceManager().isInSystemHeader(function.getLocation());
}

bool can_merge(Sema& sema, FunctionDecl& earlier, FunctionDecl& later) {
  Spaces a(earlier);
  Spaces b(later);
  if (a == b || !is_users(earlier)) return false;
  // Code that is written for Clang overloads on purpose, once for each side.
  bool overlap =
      a.is_unqualified() || b.is_unqualified() || (a.host && b.host) || (a.device && b.device);
  return overlap && !earlier.isDefined() &&
         !sema.IsOverload(&later, &earlier, /*UseMemberUsingDeclRules=*/false,
                          /*ConsiderCudaAttrs=*/false);
}

template <class... Space>
void copy_spaces(const FunctionDecl& from, FunctionDecl& to) {
  auto copy = [&]<class Each>(const Each* space) {
    if (space != nullptr && !space->isImplicit() && !names<Each>(to)) {
      to.dropAttr<Each>();
      to.addAttr(space->clone(to.getASTContext()));
    }
  };
  (copy(from.getAttr<Space>()), ...);
}

/// An attribute that every function gets, since that is the one moment at which Clang calls out
/// between reading a declaration and comparing it with earlier ones.
class FunctionHook : public ParsedAttrInfo {
 public:
  FunctionHook() {
    static constexpr Spelling kSpellings[] = {{ParsedAttr::AS_GNU, kHookName}};
    Spellings = kSpellings;
  }

  AttrHandling handleDeclAttribute(Sema& sema, Decl* declaration,
                                   const ParsedAttr& /*hook*/) const override {
    auto& function = cast<FunctionDecl>(*declaration);
    if (!is_users(function)) return AttributeNotApplied;
    for (NamedDecl* found :
         function.getDeclContext()->getRedeclContext()->lookup(function.getDeclName())) {
      FunctionDecl* earlier = found->getAsFunction();
      if (earlier == nullptr || !can_merge(sema, *earlier, function)) continue;
      copy_spaces<CUDAHostAttr, CUDADeviceAttr, CUDAGlobalAttr>(*earlier, function);
      for (FunctionDecl* each : earlier->redecls()) {
        copy_spaces<CUDAHostAttr, CUDADeviceAttr, CUDAGlobalAttr>(function, *each);
      }
      break;
    }
    return AttributeApplied;
  }
};

const ParsedAttrInfoRegistry::Add<FunctionHook> kFunctionHook(kHookName, "");

/// Does what `#pragma clang attribute push` would.
class HookInstaller : public SemaConsumer {
 public:
  void InitializeSema(Sema& sema) override {
    IdentifierInfo* name = &sema.getASTContext().Idents.get(kHookName);
    ParsedAttr* hook = pool_.create(name, {}, {}, nullptr, 0, ParsedAttr::Form::GNU());
    sema.PragmaAttributeStack.push_back(
        {{}, name, {{{}, hook, {attr::SubjectMatchRule_function}, /*IsUsed=*/true}}});
  }

 private:
  AttributeFactory factory_;
  AttributePool pool_{factory_};
};

}  // namespace

std::unique_ptr<ASTConsumer> make_redeclaration_merger() {
  return std::make_unique<HookInstaller>();
}

void stop_merging_redeclarations(Sema& sema) {
  llvm::erase_if(sema.PragmaAttributeStack, [](const Sema::PragmaAttributeGroup& group) {
    return group.Namespace != nullptr && group.Namespace->getName() == kHookName;
  });
}

}  // namespace heddle::cc
