#include <exception>

#include "engine/compiler/pipeline.h"
#include "support/error.h"

using heddle::engine::CompiledKernel;
using heddle::engine::CompileRequest;

extern "C" [[gnu::visibility("default")]] heddle::engine::CompilerEntry heddle_compile_kernel;

bool heddle_compile_kernel(const CompileRequest& request, CompiledKernel& result,
                           std::string& error) {
  try {
    result = heddle::engine::compile_kernel(request);
    return true;
  } catch (const heddle::UserError& failure) {
    error = failure.what();
  } catch (const std::exception& failure) {
    error = fmt::format("cannot compile kernel '{}': {}", request.kernel, failure.what());
  }
  return false;
}
