#include "cc/dialect/device_statements.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/ExprCXX.h>

namespace heddle::cc {
namespace {

using namespace clang;
using Visit = llvm::function_ref<void(FunctionDecl&, Stmt&)>;

void visit_body(FunctionDecl& function, Visit visit) {
  for (SmallVector<Stmt*> pending = {function.getBody()}; !pending.empty();) {
    Stmt* statement = pending.pop_back_val();
    // A lambda's body is a function of its own.
    if (statement == nullptr || isa<LambdaExpr>(statement)) continue;
    append_range(pending, statement->children());
    visit(function, *statement);
  }
}

void visit_declaration(Decl& declaration, Visit visit) {
  if (auto* friendship = dyn_cast<FriendDecl>(&declaration)) {
    if (NamedDecl* function = friendship->getFriendDecl()) visit_declaration(*function, visit);
  }
  auto* scope = dyn_cast<DeclContext>(&declaration);
  if (declaration.isInvalidDecl() || scope == nullptr || scope->isDependentContext()) return;
  for (Decl* member : scope->decls()) visit_declaration(*member, visit);
  auto* function = dyn_cast<FunctionDecl>(scope);
  if (function != nullptr && function->doesThisDeclarationHaveABody() &&
      (function->hasAttr<CUDADeviceAttr>() || function->hasAttr<CUDAGlobalAttr>()))
    visit_body(*function, visit);
}

}  // namespace

void for_each_device_statement(DeclGroupRef declarations, Visit visit) {
  for (Decl* declaration : declarations) {
    if (declaration->getLangOpts().CUDAIsDevice) visit_declaration(*declaration, visit);
  }
}

}  // namespace heddle::cc
