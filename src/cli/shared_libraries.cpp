#include "cli/shared_libraries.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <sstream>

#include "support/error.h"
#include "toolchain/process.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

/// These must match the system's dynamic linker.
constexpr std::string_view kPartsOfCLibrary[] = {
    "libc", "libm", "libmvec", "libdl", "libpthread", "librt", "libutil", "libresolv", "libanl"};

bool is_part_of_c_library(const std::string& name) {
  return fs::path(name).filename().native().starts_with("ld-") ||
         std::ranges::count(kPartsOfCLibrary, name.substr(0, name.find('.'))) != 0;
}

}  // namespace

SharedLibraries libraries_needed_by(const fs::path& file) {
  std::optional<std::string> listing = toolchain::output_of({"ldd", fs::absolute(file)});
  if (!listing) throw UserError("'{}' is not a dynamically linked program", file.string());
  SharedLibraries libraries;
  std::istringstream lines(*listing);
  // Each is "\tNAME => PATH (ADDRESS)", or "\tPATH (ADDRESS)" if it was asked for by its path.
  for (std::string line; std::getline(lines, line);) {
    size_t arrow = line.find(" => ");
    size_t address = line.rfind(" (");
    if (!line.starts_with('\t')) continue;
    std::string name = line.substr(1, std::min(arrow, address) - 1);
    if (is_part_of_c_library(name)) continue;
    if (name.find('/') != std::string::npos)
      throw UserError("'{}' names '{}' by its path, so it cannot move", file.string(), name);
    if (arrow == std::string::npos) continue;  // The kernel's own.
    if (line.ends_with("=> not found"))
      throw UserError("'{}' needs {}; put its folder on LD_LIBRARY_PATH", file.string(), name);
    libraries[name] = line.substr(arrow + 4, address - arrow - 4);
  }
  return libraries;
}

fs::path find_library(const std::string& name) {
  void* library = dlopen(name.c_str(), RTLD_LAZY);
  link_map* loaded = nullptr;
  if (library == nullptr || dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&loaded)) != 0)
    throw UserError("{}; see heddle info", dlerror());
  return loaded->l_name;
}

}  // namespace heddle::cli
