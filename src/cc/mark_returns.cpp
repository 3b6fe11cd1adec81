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

bool ends_in_return(const Stmt& statement) {
  const auto* scope = dyn_cast<CompoundStmt>(&statement);
  if (scope == nullptr) return isa<ReturnStmt>(statement);
  return !scope->body_empty() && ends_in_return(*scope->body_back());
}

class ReturnMarker : public ASTConsumer {
 public:
  explicit ReturnMarker(CodeGenerator& generator) : generator_(generator) {}

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for_each_device_statement(group, [&](FunctionDecl& function, Stmt& statement) {
      const auto* body = dyn_cast<CompoundStmt>(function.getBody());
      if (body == nullptr || &statement == body || &statement == body->body_back()) return;
      if (isa<ReturnStmt>(statement))
        returns_[function.getCanonicalDecl()].push_back(statement.getBeginLoc());
      // The jump merges with the scope's clean-ups, which are at its closing brace.
      if (isa<CompoundStmt>(statement) && ends_in_return(statement))
        returns_[function.getCanonicalDecl()].push_back(statement.getEndLoc());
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
        const SourceManager& files = context.getSourceManager();
        if (place.isFileID()) {
          mark(function, files.getPresumedLoc(place), kReturnMark);
          continue;
        }
        // Clang gives each instruction of a macro one of these places.
        mark(function, files.getPresumedLoc(place), kPossibleReturnMark);
        mark(function, files.getPresumedLoc(files.getFileLoc(place)), kPossibleReturnMark);
      }
    }
  }

 private:
  static void mark(llvm::Function& function, PresumedLoc place, const char* kind) {
    auto is_there = [&](const llvm::Instruction& instruction) {
      const llvm::DebugLoc& location = instruction.getDebugLoc();
      return location && place.isValid() && location.getLine() == place.getLine() &&
             location.getCol() == place.getColumn();
    };
    for (llvm::BasicBlock& block : function) {
      llvm::Instruction* last = block.getTerminator();
      if (last != nullptr && last->getNumSuccessors() < 2 && llvm::any_of(block, is_there))
        last->setMetadata(kind, llvm::MDNode::get(function.getContext(), {}));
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
