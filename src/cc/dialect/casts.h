#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
}  // namespace clang

namespace heddle::cc {

/// Must see device code before the code generator does. As nvcc does, it lets a cast promise the
/// alignment of its type, so that `*(float4*)&tile[i]` is one access. Clang would keep the
/// alignment with which `tile` was declared, and make four. See also `align_objects`.
std::unique_ptr<clang::ASTConsumer> make_cast_adapter();

}  // namespace heddle::cc
