#include "toolchain/installation.h"

#include "support/error.h"

namespace heddle::toolchain {
namespace {

namespace fs = std::filesystem;

Installation find_installation() {
  fs::path program = fs::read_symlink("/proc/self/exe");
  for (fs::path folder = program.parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    std::error_code ignored;
    if (fs::exists(Installation{folder}.compiler(), ignored)) return {folder};
  }
  throw UserError(
      "no folder above '{}' holds toolkit/bin/nvcc; link to the program, do not copy it",
      program.string());
}

}  // namespace

const Installation& installation() {
  static const Installation found = find_installation();
  return found;
}

}  // namespace heddle::toolchain
