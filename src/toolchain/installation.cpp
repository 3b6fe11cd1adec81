#include "toolchain/installation.h"

#include "support/error.h"

namespace heddle::toolchain {

namespace fs = std::filesystem;

Installation installation_around(const fs::path& file) {
  for (fs::path folder = file.parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    std::error_code ignored;
    if (fs::exists(Installation{folder}.compiler(), ignored)) return {folder};
  }
  throw UserError(
      "no folder above '{}' holds toolkit/bin/nvcc; link to the program, do not copy it",
      file.string());
}

const Installation& installation() {
  static const Installation found = installation_around(fs::read_symlink("/proc/self/exe"));
  return found;
}

}  // namespace heddle::toolchain
