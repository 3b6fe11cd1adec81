// How the applications fail. It needs only the standard library, so .cu files can include it.
#pragma once

#include <cuda_runtime.h>

#include <source_location>
#include <stdexcept>

namespace app {

/// The message is complete, and is shown to the user as it is.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws unless a CUDA call has succeeded. After a launch, pass `cudaGetLastError()`.
void check(cudaError_t status, std::source_location where = std::source_location::current());

}  // namespace app
