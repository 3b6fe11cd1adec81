// Reading and replacing whole files. Every failure names the file and the cause.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace app {

std::string read_file(const std::filesystem::path& path);

/// An output that replaces its file only when it is complete: until `commit`, the bytes go to a
/// temporary file beside it. Opening it early tells whether the result of a long run can be saved.
/// A path that is no regular file, such as /dev/stdout, is written directly.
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

}  // namespace app
