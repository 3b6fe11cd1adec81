#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
}  // namespace clang

namespace heddle::cc {

/// Must see each declaration before the code generator does. As nvcc does, it lets
///   - a __shared__ variable have a class with constructors, which then do not run;
///   - each instance of a template give `extern __shared__ T name[]` its own type.
std::unique_ptr<clang::ASTConsumer> make_variable_adapter(clang::CompilerInstance& compiler);

}  // namespace heddle::cc
