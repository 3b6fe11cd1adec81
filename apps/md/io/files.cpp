#include "md/io/files.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "common/files.h"
#include "common/text.h"
#include "md/model/failure.h"

namespace md {
namespace {

namespace fs = std::filesystem;

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

std::string find_latest(const fs::path& pattern) {
  const std::string name = pattern.filename();
  const size_t star = name.find('*');
  if (star == std::string::npos) return pattern;
  const std::string before = name.substr(0, star), after = name.substr(star + 1);

  int64_t highest = -1;
  std::string latest;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_of(pattern), ignored)) {
    const std::string found = entry.path().filename();
    if (found.size() < name.size() || !found.starts_with(before) || !found.ends_with(after))
      continue;
    const int64_t step =
        app::parse_integer(found.substr(star, found.size() - name.size() + 1)).value_or(-1);
    if (step <= highest) continue;
    highest = step;
    latest = pattern.parent_path() / found;
  }
  if (latest.empty()) fail("no file matches {}", pattern.string());
  return latest;
}

}  // namespace

TextStream::TextStream(const std::string& path, bool append)
    : path_(path), file_(std::fopen(path.c_str(), append ? "a" : "w")) {
  require(file_ != nullptr);
}

void TextStream::write(std::string_view text) {
  if (!file_) return;
  require(std::fwrite(text.data(), 1, text.size(), file_.get()) == text.size() &&
          std::fflush(file_.get()) == 0);
}

void TextStream::rewrite_from(size_t size, std::string_view text) {
  if (!file_) return;
  require(std::fseek(file_.get(), size, SEEK_SET) == 0);
  write(text);
  require(ftruncate(fileno(file_.get()), size + text.size()) == 0);
}

void TextStream::require(bool succeeded) const {
  if (!succeeded) fail("cannot write {}: {}", path_, std::strerror(errno));
}

std::string Files::read(const std::string& path) const {
  if (path.ends_with(".gz")) reject("compressed files are not supported: unpack {} first", path);
  if (auto found = rehearsed_.find(path); found != rehearsed_.end()) return found->second;
  return ranks_.from_root([&] { return app::read_file(path); });
}

std::string Files::latest(const std::string& pattern) const {
  return ranks_.from_root([&] { return find_latest(pattern); });
}

void Files::require_writable(const std::string& path) const {
  ranks_.from_root([&] {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) reject("cannot write {}: it is a folder", path);
    const fs::path tested = fs::exists(path, ignored) ? fs::path(path) : folder_of(path);
    if (access(tested.c_str(), W_OK) != 0)
      reject("cannot write {}: {}", path, std::strerror(errno));
    return std::string();
  });
}

TextStream Files::open(const std::string& path, bool append) const {
  require_writable(path);
  return are_written() ? TextStream(path, append) : TextStream();
}

void Files::write_text(const std::string& path, const std::string& text, bool append) {
  open(path, append).write(text);
  if (is_rehearsal_) rehearsed_[path] = (append ? rehearsed_[path] : "") + text;
}

void Files::replace(const std::string& path, std::string bytes) {
  require_writable(path);
  if (are_written()) app::replace_file(path, bytes);
  if (is_rehearsal_) rehearsed_[path] = std::move(bytes);
}

std::string with_step(std::string pattern, int64_t step, int padded_width) {
  if (const size_t star = pattern.find('*'); star != std::string::npos) {
    pattern.replace(star, 1, formatted("{:0>{}}", step, padded_width));
  }
  return pattern;
}

void require_plain_file(const std::string& path) {
  if (path.find('%') != std::string::npos)
    reject("a file for each rank, as in {}, is not supported", path);
  for (std::string_view suffix : {".gz", ".zst", ".bin", ".lammpsbin"}) {
    if (path.ends_with(suffix)) reject("{} files are not supported, only plain text", suffix);
  }
}

}  // namespace md
