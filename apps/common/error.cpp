#include "common/error.h"

#include <fmt/core.h>

#include <filesystem>

namespace app {

void check(cudaError_t status, std::source_location where) {
  if (status == cudaSuccess) return;
  throw Error(fmt::format("CUDA failed at {}:{}: {}",
                          std::filesystem::path(where.file_name()).filename().string(),
                          where.line(), cudaGetErrorString(status)));
}

}  // namespace app
