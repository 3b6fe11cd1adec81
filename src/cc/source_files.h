#pragma once

#include <llvm/ADT/IntrusiveRefCntPtr.h>

namespace llvm::vfs {
class FileSystem;
}

namespace heddle::cc {

class Dependencies;

/// The real files, mended for Clang and without the headers of NVIDIA's toolkit.
/// Records each path that Clang tries.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> make_source_file_system(Dependencies& dependencies);

}  // namespace heddle::cc
