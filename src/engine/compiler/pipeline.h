#pragma once

#include "engine/compiled_kernel.h"

namespace heddle::engine {

/// Turns one kernel of a PTX module into machine code. Throws a UserError if it is unsupported.
CompiledKernel compile_kernel(const CompileRequest& request);

}  // namespace heddle::engine
