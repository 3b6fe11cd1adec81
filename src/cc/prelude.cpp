#include "cc/prelude.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>
#include <sys/stat.h>

#include <algorithm>

#include "cc/frontend.h"
#include "support/cache_directory.h"
#include "support/environment.h"
#include "support/error.h"
#include "support/log.h"
#include "toolchain/files.h"
#include "toolchain/installation.h"

namespace heddle::cc {
namespace {

namespace fs = std::filesystem;
using toolchain::installation;

/// Of names such as <bits/types/FILE.h>.
constexpr int kMostPartsInHeaderName = 3;

/// Changes when the file does. Clang would test the same, but not for files that were absent.
std::string stamp(const std::string& path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0) return "absent";
  if (!S_ISREG(status.st_mode)) return "other";
  return fmt::format("{} {}.{}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

bool would_replace(const fs::path& directory, const fs::path& header) {
  std::error_code ignored;
  fs::path name = header.filename();
  fs::path rest = header.parent_path();
  for (int parts = 1; parts <= kMostPartsInHeaderName; ++parts) {
    if (fs::is_regular_file(directory / name, ignored))
      return !fs::equivalent(directory / name, header, ignored);
    name = rest.filename() / name;
    rest = rest.parent_path();
  }
  return false;
}

/// Each path that the prelude depends on, and its stamp. A NUL ends each of the two.
class Manifest {
 public:
  explicit Manifest(std::string bytes) : bytes_(std::move(bytes)) {}

  void add(const std::string& path) {
    bytes_ += fmt::format("{1}{0}{2}{0}", '\0', path, stamp(path));
  }
  const std::string& bytes() const { return bytes_; }

  /// The last entry is `prelude` itself, so a manifest that was cut short is not current.
  bool is_current(const std::string& prelude) const {
    std::vector<Entry> all = entries();
    return !all.empty() && all.back().path == prelude &&
           std::ranges::all_of(all, [](const Entry& old) { return stamp(old.path) == old.stamp; });
  }

  bool is_overridden_by(const fs::path& directory) const {
    std::error_code ignored;
    // Clang keeps a system folder in its place, even if -I names it.
    if (fs::equivalent(directory, installation().headers(), ignored)) return false;
    return std::ranges::any_of(entries(), [&](const Entry& entry) {
      return llvm::isDigit(entry.stamp.front()) && would_replace(directory, entry.path);
    });
  }

 private:
  struct Entry {
    std::string path;
    std::string stamp;
  };

  std::vector<Entry> entries() const {
    llvm::SmallVector<llvm::StringRef> fields;
    llvm::StringRef(bytes_).split(fields, '\0');
    std::vector<Entry> all;
    for (size_t i = 1; i < fields.size(); i += 2)
      all.push_back({fields[i - 1].str(), fields[i].str()});
    return all;
  }

  std::string bytes_;
};

std::string cache_key(Words command) {
  for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH"})
    command.push_back(environment_text(variable).value_or(""));
  return fmt::format("{:016x}", llvm::xxh3_64bits(llvm::join(command, "\n")));
}

Manifest precompile(const Words& command, const std::string& prelude) {
  MessageLog messages;
  Frontend pass(command, messages);
  if (!pass.write_precompiled(prelude)) throw UserError("Clang could not write it");
  Manifest manifest("");
  for (const std::string& path : pass.dependencies().consulted()) manifest.add(path);
  manifest.add(installation().compiler());
  manifest.add(prelude);
  return manifest;
}

}  // namespace

std::optional<std::string> find_precompiled_prelude(const Words& clang_command,
                                                    const Words& header_directories) try {
  CacheDirectory cache = open_cache_directory("headers");
  if (!cache.is_usable()) return std::nullopt;
  std::string prelude = cache.path / cache_key(clang_command);
  std::string manifest_path = prelude + ".manifest";
  std::optional<std::string> stored = toolchain::read_file(manifest_path);
  Manifest manifest(stored.value_or(""));
  if (!manifest.is_current(prelude)) {
    if (!cache.is_writable || cache_limit_bytes() == 0) return std::nullopt;
    if (stored) {
      log(Topic::Cache, "precompiling cuda_runtime.h");
      trim_directory(cache.path, cache_limit_bytes());
      manifest = precompile(clang_command, prelude);
    }
    toolchain::write_file(manifest_path, manifest.bytes());
    if (!stored) return std::nullopt;
  }
  auto overrides = [&](const std::string& folder) { return manifest.is_overridden_by(folder); };
  if (std::ranges::any_of(header_directories, overrides)) return std::nullopt;
  log(Topic::Cache, "using the precompiled cuda_runtime.h");
  return prelude;
} catch (const UserError& error) {
  log(Topic::Cache, "cuda_runtime.h is not precompiled: {}", error.what());
  return std::nullopt;
}

}  // namespace heddle::cc
