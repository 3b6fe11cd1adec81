#include "cc/mark_returns.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

#include "cc/dialect/device_statements.h"

namespace heddle::cc {
namespace {

using namespace clang;

class ReturnMarker : public ASTConsumer {
 public:
  explicit ReturnMarker(CodeGenerator& generator) : generator_(generator) {}

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for_each_device_statement(group, [&](FunctionDecl& function, Stmt& statement) {
      const auto* body = dyn_cast<CompoundStmt>(function.getBody());
      if (isa<ReturnStmt>(statement) && body != nullptr && body->body_back() != &statement)
        returns_[function.getCanonicalDecl()].push_back(statement.getBeginLoc());
    });
    return true;
  }

  void HandleTranslationUnit(ASTContext& context) override {
    llvm::Module* module = generator_.GetModule();
    if (module == nullptr || !context.getLangOpts().CUDAIsDevice) return;
    module->getOrInsertNamedMetadata(kReturnMark);
    for (llvm::Function& function : *module) {
      const Decl* source = generator_.GetDeclForMangledName(function.getName());
      if (source == nullptr) continue;
      for (SourceLocation place : returns_.lookup(source->getCanonicalDecl())) {
        // Within a macro, Clang gives an instruction one of these places.
        const SourceManager& files = context.getSourceManager();
        mark(function, files.getPresumedLoc(place));
        mark(function, files.getPresumedLoc(files.getFileLoc(place)));
      }
    }
  }

 private:
  static void mark(llvm::Function& function, PresumedLoc place) {
    for (llvm::BasicBlock& block : function) {
      llvm::Instruction* last = block.getTerminator();
      const llvm::DILocation* location = last != nullptr ? last->getDebugLoc().get() : nullptr;
      if (location != nullptr && last->getNumSuccessors() < 2 && place.isValid() &&
          location->getLine() == place.getLine() && location->getColumn() == place.getColumn())
        last->setMetadata(kReturnMark, llvm::MDNode::get(function.getContext(), {}));
    }
  }

  CodeGenerator& generator_;
  llvm::DenseMap<const Decl*, SmallVector<SourceLocation>> returns_;
};

}  // namespace

std::unique_ptr<ASTConsumer> make_return_marker(CodeGenerator& generator) {
  return std::make_unique<ReturnMarker>(generator);
}

}  // namespace heddle::cc
