// A folder of files that can be rebuilt, which processes share and which is private to its user.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace heddle {

struct CacheDirectory {
  /// Empty if the environment names none.
  std::filesystem::path path;
  /// Why nothing in it may be trusted, such as "it belongs to another user". Empty if all is well.
  std::string problem;
  bool is_writable = false;

  bool is_usable() const { return problem.empty(); }
};

/// HEDDLE_CACHE_DIR, $XDG_CACHE_HOME/heddle or ~/.cache/heddle. Empty if none of them is set.
std::filesystem::path cache_root();

/// The folder `section` of the root, which is made if need be.
CacheDirectory open_cache_directory(std::string_view section);

/// The most that one section may hold: HEDDLE_CACHE_MB, or 512 MiB.
uint64_t cache_limit_bytes();

/// The size of the files in `directory` and below it.
uint64_t directory_bytes(const std::filesystem::path& directory);

/// If `directory` holds more than `limit` bytes, removes the files and folders in it that were
/// modified longest ago. Gives their number.
size_t trim_directory(const std::filesystem::path& directory, uint64_t limit);

}  // namespace heddle
