#pragma once

#include <llvm/ADT/IntrusiveRefCntPtr.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace llvm::vfs {
class FileSystem;
}

namespace heddle::cc {

class Dependencies;

/// The real files, with their launches mended and without the headers of NVIDIA's toolkit.
/// Records each path that Clang tries.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> make_source_file_system(Dependencies& dependencies);

/// Editors that know only C++ write a launch as `kernel<< <1, 2>> >()`, and nvcc accepts it.
/// Closes those gaps without moving any other token. Gives nothing if there are none.
std::optional<std::string> join_launch_brackets(llvm::StringRef source);

}  // namespace heddle::cc
