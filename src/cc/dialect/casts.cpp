#include "cc/dialect/casts.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

#include "cc/dialect/device_statements.h"

namespace heddle::cc {
namespace {

using namespace clang;

class CastAdapter : public ASTConsumer {
 public:
  void Initialize(ASTContext& context) override { context_ = &context; }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for_each_device_statement(group, [&](FunctionDecl& /*function*/, Stmt& statement) {
      if (auto* cast = dyn_cast<ExplicitCastExpr>(&statement)) adapt(*cast);
    });
    return true;
  }

 private:
  /// Clang forgets what it knows of an address that passes through `void*`.
  void adapt(ExplicitCastExpr& cast) {
    Expr* operand = cast.getSubExpr();
    QualType from = operand->getType();
    QualType to = cast.getType();
    if (cast.getCastKind() == CK_BitCast &&
        is_stricter(to->getPointeeType(), from->getPointeeType())) {
      cast.setSubExpr(convert(operand, context_->VoidPtrTy));
    } else if (cast.getCastKind() == CK_LValueBitCast && is_stricter(to, from)) {
      Expr* address = apply(UO_AddrOf, operand, context_->getPointerType(from), VK_PRValue);
      address = convert(convert(address, context_->VoidPtrTy), context_->getPointerType(to));
      cast.setSubExpr(apply(UO_Deref, address, to, VK_LValue));
      cast.setCastKind(CK_NoOp);
    }
  }

  bool is_stricter(QualType to, QualType from) const {
    auto is_laid_out = [&](QualType type) {
      return !type.isNull() && !type->isDependentType() && type->isObjectType() &&
             !context_->getBaseElementType(type)->isIncompleteType() && !type->containsErrors();
    };
    return is_laid_out(to) && is_laid_out(from) &&
           context_->getTypeAlign(to) > context_->getTypeAlign(from);
  }

  Expr* convert(Expr* pointer, QualType type) const {
    return ImplicitCastExpr::Create(*context_, type, CK_BitCast, pointer, nullptr, VK_PRValue, {});
  }

  Expr* apply(UnaryOperatorKind kind, Expr* operand, QualType type, ExprValueKind value) const {
    return UnaryOperator::Create(*context_, operand, kind, type, value, OK_Ordinary,
                                 operand->getExprLoc(), /*CanOverflow=*/false, {});
  }

  ASTContext* context_ = nullptr;
};

}  // namespace

std::unique_ptr<ASTConsumer> make_cast_adapter() { return std::make_unique<CastAdapter>(); }

}  // namespace heddle::cc
