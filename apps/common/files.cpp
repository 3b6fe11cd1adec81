#include "common/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <optional>

#include "common/error.h"
#include "common/text.h"

namespace app {

namespace fs = std::filesystem;

namespace {

/// The open file that a name such as /dev/stdout stands for.
std::optional<int> descriptor_named(const fs::path& path) {
  if (path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  if (path.parent_path() != "/dev/fd" && path.parent_path() != "/proc/self/fd") return std::nullopt;
  return parse_integer(path.filename().native());
}

/// One name for a file, whether or not it exists yet.
fs::path resolved(const fs::path& path) {
  std::error_code error;
  fs::path result = fs::weakly_canonical(fs::absolute(path), error);
  return error ? path : result;
}

}  // namespace

std::string read_file(const fs::path& path) {
  auto failure = [&] {
    return Error(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  };
  std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) throw failure();
  std::string bytes;
  std::array<char, 1 << 16> chunk;
  while (!std::feof(file.get())) {
    size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get());
    if (std::ferror(file.get())) throw failure();
    bytes.append(chunk.data(), count);
  }
  return bytes;
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error(fmt::format("cannot write the standard output: {}", std::strerror(errno)));
  }
}

bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return descriptor_named(path) || fs::is_other(path, ignored);
}

OutputFile::OutputFile(const fs::path& path) : path_(path) {
  struct stat old{};
  bool exists = stat(path.c_str(), &old) == 0;
  if (std::optional<int> open_file = descriptor_named(path)) {
    // Opening it anew would lose the place in a file to which the shell has redirected it.
    descriptor_ = fcntl(*open_file, F_DUPFD_CLOEXEC, 0);
  } else if (exists && !S_ISREG(old.st_mode)) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    // Renaming over a link would replace the link, and not what it names.
    if (exists && fs::is_symlink(path)) path_ = fs::canonical(path);
    temporary_ = fmt::format("{}.{}.part", path_.string(), getpid());
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    // A file system without permissions may refuse, and then there are none to keep.
    if (exists && descriptor_ >= 0) fchmod(descriptor_, old.st_mode & 0777);
  }
  if (descriptor_ < 0) fail();
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) fail();
    if (count > 0) bytes.remove_prefix(count);
  }
}

void OutputFile::commit() {
  if (temporary_.empty()) return;
  if (fsync(descriptor_) != 0 || std::rename(temporary_.c_str(), path_.c_str()) != 0) fail();
  temporary_.clear();
}

void OutputFile::fail() const {
  throw Error(fmt::format("cannot write {}: {}", path_.string(), std::strerror(errno)));
}

void replace_file(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void FileRoles::add_input(const fs::path& path) {
  if (!path.empty()) inputs_.push_back(resolved(path));
}

void FileRoles::add_output(const fs::path& path) {
  if (path.empty() || is_stream(path)) return;
  fs::path file = resolved(path);
  auto refuse_among = [&](const std::vector<fs::path>& others, std::string_view role) {
    auto is_same = [&](const fs::path& other) {
      std::error_code missing;
      return other == file || fs::equivalent(other, file, missing);
    };
    if (std::ranges::none_of(others, is_same)) return;
    throw Error(fmt::format("{}: it is {}, and would be overwritten", path.string(), role));
  };
  refuse_among(inputs_, "an input");
  refuse_among(outputs_, "named for two outputs");
  outputs_.push_back(file);
  OutputFile trial(path);
}

}  // namespace app
