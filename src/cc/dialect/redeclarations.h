// nvcc sees one function where Clang sees two overloads, or an error:
//
//   struct Ray { __device__ float length() const; };
//   float Ray::length() const { ... }
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class Sema;
}  // namespace clang

namespace heddle::cc {

/// Gives all declarations of a function the execution spaces that any of them names.
std::unique_ptr<clang::ASTConsumer> make_redeclaration_merger();

/// Call it when the source ends.
void stop_merging_redeclarations(clang::Sema& sema);

}  // namespace heddle::cc
