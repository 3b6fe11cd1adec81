#include "cc/foreign_toolkit.h"

#include <algorithm>
#include <string_view>

namespace heddle::cc {
namespace {

namespace fs = std::filesystem;

// clang-format off
constexpr std::string_view kHeaderPrefixes[] = {
    "cccl", "cooperative_groups", "crt", "cub", "cuda", "cudnn", "cufft", "cufile", "cupti",
    "curand", "cusolver", "cusparse", "device_", "driver_", "library_types", "nccl", "npp", "nv",
    "sm_", "surface_", "texture_", "thrust", "vector_"};
// clang-format on

bool has(const fs::path& directory, const char* name) {
  std::error_code ignored;
  return fs::exists(directory / name, ignored);
}

}  // namespace

bool has_foreign_headers(const fs::path& directory) {
  return has(directory, "crt/host_config.h") && has(directory, "cuda_runtime_api.h");
}

bool has_foreign_libraries(const fs::path& directory) {
  return has(directory, "libcudart.so") || has(directory, "libcudart_static.a") ||
         has(directory, "libcuda.so");
}

bool is_foreign_header(const fs::path& path) {
  fs::path directory;
  for (const fs::path& name : path) {
    auto begins_name = [&](std::string_view prefix) { return name.native().starts_with(prefix); };
    if (std::ranges::any_of(kHeaderPrefixes, begins_name) && has_foreign_headers(directory))
      return true;
    directory /= name;
  }
  return false;
}

}  // namespace heddle::cc
