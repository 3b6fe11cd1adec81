// Texture and surface references, which CUDA 12 removed and older code still uses.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
}

namespace llvm {
class Module;
}

namespace heddle::cc {

/// Lets `texture` and `surface` name the old templates, with a warning, wherever the program has
/// not declared those names itself.
std::unique_ptr<clang::ASTConsumer> make_legacy_name_consumer();

/// Turns each reference in device code into a variable that holds an object's handle.
void lower_texture_references(llvm::Module& module);

}  // namespace heddle::cc
