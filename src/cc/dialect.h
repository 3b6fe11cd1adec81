// Closes the gaps between Clang's CUDA and nvcc's that need a hand in Clang's front end.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
class Preprocessor;
}  // namespace clang

namespace heddle::cc {

/// Hides __NVCC__ from CCCL. Programs test it to learn that they are compiled as CUDA, but CCCL
/// takes it as a promise of nvcc's private built-ins.
void adapt_preprocessor(clang::Preprocessor& preprocessor);

/// Must see each declaration before the code generator does. It lets
///   - a __shared__ variable have a class with constructors, which then do not run;
///   - each instance of a template give `extern __shared__ T name[]` its own type.
std::unique_ptr<clang::ASTConsumer> make_dialect_consumer(clang::CompilerInstance& compiler);

}  // namespace heddle::cc
