// Reading and replacing whole files. Every failure names the file and the cause.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace app {

std::string read_file(const std::filesystem::path& path);

/// Writes to the standard output at once.
void print(std::string_view text);

/// Whether the path can only be added to: a pipe, a device, or /dev/stdout wherever that leads.
bool is_stream(const std::filesystem::path& path);

/// An output that replaces its file only when it is complete: until `commit`, the bytes go to a
/// temporary file beside it. The file keeps its permissions. A stream is written directly.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  template <class T>
  void write_array(std::span<T> values) {
    write({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
  }
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::string temporary_;
  int descriptor_ = -1;
};

void replace_file(const std::filesystem::path& path, std::string_view bytes);

/// The files of a run, checked before it starts: so that a long one does not end with nowhere to
/// go, and a slip does not cost an input. Empty paths and streams are passed over.
class FileRoles {
 public:
  /// The inputs come first.
  void add_input(const std::filesystem::path& path);
  /// Fails if the file has a role already, or cannot be replaced.
  void add_output(const std::filesystem::path& path);

 private:
  std::vector<std::filesystem::path> inputs_, outputs_;
};

}  // namespace app
