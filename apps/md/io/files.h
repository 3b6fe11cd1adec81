// A script's files. Only the root rank touches them, and a rehearsal only checks that it could.
#pragma once

#include <cstdint>
#include <cstdio>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "md/engine/ranks.h"

namespace md {

/// A text file that grows as a run goes on. Each write reaches the file at once, so that a run
/// that is killed leaves all that it had reported.
class TextStream {
 public:
  /// Discards what it is given.
  TextStream() = default;
  TextStream(const std::string& path, bool append);

  void write(std::string_view text);
  /// Replaces all that was written since the file had this size.
  void rewrite_from(size_t size, std::string_view text);

 private:
  struct Closer {
    void operator()(FILE* file) const { std::fclose(file); }
  };
  void require(bool succeeded) const;

  std::string path_;
  std::unique_ptr<FILE, Closer> file_;
};

class Files {
 public:
  Files(const Ranks& ranks, bool is_rehearsal) : ranks_(ranks), is_rehearsal_(is_rehearsal) {}

  /// Whether what is written goes anywhere, and so is worth formatting.
  bool are_written() const { return !is_rehearsal_ && ranks_.is_root(); }

  std::string read(const std::string& path) const;
  /// If `pattern` has a `*`, the file with the highest step number in its place.
  std::string latest(const std::string& pattern) const;

  /// Fails now if writing would fail later for want of a folder or of permission.
  void require_writable(const std::string& path) const;
  TextStream open(const std::string& path, bool append) const;
  void write_text(const std::string& path, const std::string& text, bool append);
  /// Atomically: the file is never seen half-written.
  void replace(const std::string& path, std::string bytes);

 private:
  const Ranks& ranks_;
  bool is_rehearsal_;
  std::map<std::string, std::string> rehearsed_;  ///< Files that a script may read back.
};

/// Replaces a `*` in `pattern`, if there is one.
std::string with_step(std::string pattern, int64_t step, int padded_width = 0);

/// Rejects the names by which LAMMPS chooses compressed, binary or per-rank files.
void require_plain_file(const std::string& path);

}  // namespace md
