// The programs that `heddle run` has built.
//
// An entry is two files, named by a hash of the request: the program, and a manifest with the
// fingerprints of that program and of every path that the compiler consulted, itself included.
// Files are replaced in one step and checked on every use, so processes need no lock.
#pragma once

#include <optional>

#include "toolchain/process.h"

namespace heddle::cli {

/// A descriptor of the program that `heddle cc` makes from these arguments, from the cache if
/// nothing has changed. Nothing if the compiler failed, and has said why.
std::optional<int> open_built_program(const toolchain::Command& compiler_arguments);

}  // namespace heddle::cli
