// NVIDIA's toolkit may be installed too, even in the folders that compilers search by default, and
// makefiles often name it outright. Its files cannot be mixed with Heddle's. These tests look at
// names alone and open nothing.
#pragma once

#include <filesystem>

namespace heddle::cc {

bool has_foreign_headers(const std::filesystem::path& directory);
bool has_foreign_libraries(const std::filesystem::path& directory);

/// Whether the path leads to one of those headers, and not to another that shares their folder.
bool is_foreign_header(const std::filesystem::path& path);

}  // namespace heddle::cc
