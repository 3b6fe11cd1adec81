#include "toolchain/files.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <sstream>

#include "support/environment.h"
#include "support/error.h"

namespace heddle::toolchain {
namespace {

namespace fs = std::filesystem;

bool write_in_place(const fs::path& path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  file << bytes;
  file.close();
  return file.good();
}

bool write_and_rename(const fs::path& path, std::string_view bytes) {
  fs::path draft = path.parent_path() / fmt::format(".heddle-{}.tmp", getpid());
  if (write_in_place(draft, bytes) && std::rename(draft.c_str(), path.c_str()) == 0) return true;
  int error = errno;
  unlink(draft.c_str());
  errno = error;
  return false;
}

}  // namespace

std::optional<std::string> read_file(const fs::path& path) {
  std::error_code ignored;
  std::ifstream file(path, std::ios::binary);
  if (!file || fs::is_directory(path, ignored)) return std::nullopt;
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
}

void write_file(const fs::path& path, std::string_view bytes) {
  std::error_code ignored;
  bool is_written = false;
  if (path == "-") {
    is_written = std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() &&
                 std::fflush(stdout) == 0;
  } else if (fs::is_other(path, ignored) || fs::is_symlink(path, ignored)) {
    is_written = write_in_place(path, bytes);  // Such as /dev/null, which must stay what it is.
  } else {
    is_written = write_and_rename(path, bytes);
  }
  if (!is_written) throw UserError("cannot write '{}': {}", path.string(), std::strerror(errno));
}

ScratchDirectory::ScratchDirectory() {
  std::string parent = environment_text("TMPDIR").value_or("/tmp");
  std::string name = parent + "/heddle-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw UserError("cannot make a folder in '{}': {}; set TMPDIR", parent, std::strerror(errno));
  }
  path_ = fs::absolute(name);
}

ScratchDirectory::~ScratchDirectory() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace heddle::toolchain
