// Tells `heddle check` which jumps are `return` statements. In the IR, `if (c) return; sync();`
// and `if (c) {} else sync();` are alike, but only in the first do threads leave on purpose.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class CodeGenerator;
}  // namespace clang

namespace heddle::cc {

/// The kind of metadata on the terminator of each early `return` in device code, and the name of
/// the module's metadata which says that they have been marked.
inline constexpr const char* kReturnMark = "heddle.return";
/// On each jump of a macro that has such a `return`.
inline constexpr const char* kPossibleReturnMark = "heddle.possible_return";

/// Must come after `generator`.
std::unique_ptr<clang::ASTConsumer> make_return_marker(clang::CodeGenerator& generator);

}  // namespace heddle::cc
