#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace heddle::toolchain {

/// Nothing if it is not a readable file.
std::optional<std::string> read_file(const std::filesystem::path& path);

/// Replaces the file in one step, so that a failure leaves the old one. "-" is stdout.
/// Throws a UserError.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// A private folder that goes away with this object.
class ScratchDirectory {
 public:
  /// Throws a UserError.
  ScratchDirectory();
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;
  ~ScratchDirectory();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace heddle::toolchain
