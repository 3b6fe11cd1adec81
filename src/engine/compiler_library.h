// The kernel compiler is a library of its own, so that a run which finds its kernels in the cache
// never loads LLVM, and so that LLVM's symbols stay out of the program's namespace.
#pragma once

#include <string>

#include "engine/compiled_kernel.h"

namespace heddle::engine {

/// Changes whenever the library is rebuilt. Does not load it.
const std::string& compiler_identity();

/// Throws a UserError if the kernel cannot be compiled, or the library cannot be loaded.
CompiledKernel run_compiler(const CompileRequest& request);

}  // namespace heddle::engine
