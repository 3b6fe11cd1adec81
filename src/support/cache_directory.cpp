#include "support/cache_directory.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <vector>

#include "support/environment.h"

namespace heddle {
namespace {

namespace fs = std::filesystem;

void make_private_directories(const fs::path& path) {
  if (mkdir(path.c_str(), S_IRWXU) == 0 || errno != ENOENT || !path.has_relative_path()) return;
  make_private_directories(path.parent_path());
  mkdir(path.c_str(), S_IRWXU);
}

/// The cache holds code, so whoever can write to it could run programs as this user.
std::string find_problem(const fs::path& path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0) return "it cannot be created";
  if (!S_ISDIR(status.st_mode)) return "it is not a folder";
  if (status.st_uid != geteuid()) return "it belongs to another user";
  if ((status.st_mode & (S_IWGRP | S_IWOTH)) != 0) return "other users can write to it";
  return "";
}

/// Other processes may remove files meanwhile, so errors only end the walk.
template <class Visit>
void for_each_entry(const fs::path& directory, Visit visit) {
  std::error_code error;
  for (fs::directory_iterator entry(directory, error), end; !error && entry != end;
       entry.increment(error)) {
    visit(*entry);
  }
}

uint64_t entry_bytes(const fs::directory_entry& entry) {
  std::error_code error;
  if (entry.is_symlink(error)) return 0;
  if (entry.is_directory(error)) return directory_bytes(entry.path());
  uint64_t size = entry.file_size(error);
  return error ? 0 : size;
}

}  // namespace

fs::path cache_root() {
  std::error_code error;
  if (auto path = environment_text("HEDDLE_CACHE_DIR")) return fs::absolute(*path, error);
  if (auto path = environment_text("XDG_CACHE_HOME"); path && path->starts_with('/')) {
    return fs::path(*path) / "heddle";
  }
  if (auto path = environment_text("HOME")) return fs::absolute(*path, error) / ".cache" / "heddle";
  return {};
}

CacheDirectory open_cache_directory(std::string_view section) {
  fs::path root = cache_root();
  if (root.empty()) return {.problem = "neither HEDDLE_CACHE_DIR nor HOME is set"};
  CacheDirectory directory = {.path = root / section};
  make_private_directories(directory.path);
  directory.problem = find_problem(directory.path);
  directory.is_writable = directory.is_usable() && access(directory.path.c_str(), W_OK) == 0;
  return directory;
}

uint64_t cache_limit_bytes() {
  return environment_number("HEDDLE_CACHE_MB", 0, 1 << 24).value_or(512) << 20;
}

uint64_t directory_bytes(const fs::path& directory) {
  uint64_t total = 0;
  for_each_entry(directory, [&](const fs::directory_entry& entry) { total += entry_bytes(entry); });
  return total;
}

size_t trim_directory(const fs::path& directory, uint64_t limit) {
  struct Entry {
    fs::file_time_type modified;
    uint64_t bytes;
    fs::path path;
  };
  std::vector<Entry> entries;
  uint64_t total = 0;
  std::error_code error;
  for_each_entry(directory, [&](const fs::directory_entry& entry) {
    entries.push_back({entry.last_write_time(error), entry_bytes(entry), entry.path()});
    total += entries.back().bytes;
  });
  if (total <= limit) return 0;

  // Going well below the limit keeps the next writers from having to trim again.
  std::ranges::sort(entries, {}, &Entry::modified);
  size_t removed = 0;
  for (; removed < entries.size() && total > limit / 4 * 3; ++removed) {
    fs::remove_all(entries[removed].path, error);
    total -= entries[removed].bytes;
  }
  return removed;
}

}  // namespace heddle
