// What the dynamic linker would load.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace heddle::cli {

/// Files, by the names under which they are asked for.
using SharedLibraries = std::map<std::string, std::filesystem::path>;

/// All that a program or library needs, directly or not, except for the parts of the C library.
/// Throws a UserError if one is missing.
SharedLibraries libraries_needed_by(const std::filesystem::path& file);

/// Throws a UserError if `dlopen` cannot load it.
std::filesystem::path find_library(const std::string& name);

}  // namespace heddle::cli
