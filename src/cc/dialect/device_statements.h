#pragma once

#include <clang/AST/DeclGroup.h>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace clang {
class FunctionDecl;
class Stmt;
}  // namespace clang

namespace heddle::cc {

/// Visits the statements and expressions of the device's functions among the declarations, at any
/// depth, but not those of templates. In the host's pass it does nothing.
void for_each_device_statement(clang::DeclGroupRef declarations,
                               llvm::function_ref<void(clang::FunctionDecl&, clang::Stmt&)> visit);

}  // namespace heddle::cc
