// heddle bundle: a program and the CPU device, in a folder that runs where Heddle is not installed.
//
//   NAME              the launcher
//   bin/NAME          the program
//   lib/              Heddle's libraries and the program's
//   lib/fallback/X/   the library X, for a system that has none
//   llvm/lib/         what only the kernel compiler loads

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "cli/commands.h"
#include "cli/shared_libraries.h"
#include "cli/target.h"
#include "support/environment.h"
#include "support/error.h"
#include "toolchain/installation.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;
using toolchain::installation;

/// The files to copy, by their paths in the bundle.
using Contents = std::map<fs::path, fs::path>;

constexpr std::string_view kFallbacks[] = {"libstdc++.so.6", "libgcc_s.so.1", "libcuda.so.1"};

void add_libraries(Contents& contents, const fs::path& folder, const SharedLibraries& libraries) {
  for (const auto& [name, file] : libraries) {
    bool is_fallback = std::ranges::count(kFallbacks, name) != 0;
    contents.emplace((is_fallback ? fs::path("lib/fallback") / name : folder) / name, file);
  }
}

/// By Heddle's name for it or by NVIDIA's.
bool has_library(const SharedLibraries& libraries, std::string_view stem) {
  return std::ranges::any_of(libraries, [&](const auto& library) {
    return library.first.starts_with(fmt::format("libheddle-{}.so", stem)) ||
           library.first.starts_with(fmt::format("lib{}.so", stem));
  });
}

/// With those that Heddle's libraries load while the program runs.
SharedLibraries libraries_for(const fs::path& program) {
  SharedLibraries libraries = libraries_needed_by(program);
  if (has_library(libraries, "nvrtc"))
    throw UserError(
        "the program uses NVRTC, which needs all of Heddle; ship the wheel or the .deb");
  auto add = [&](const std::string& name, const fs::path& file) {
    libraries.emplace(name, file);
    libraries.merge(libraries_needed_by(file));
  };
  fs::path heddle = installation().libraries();
  add("libcuda.so.1", heddle / "cpu" / "libcuda.so.1");
  add("libheddle-driver.so", heddle / "libheddle-driver.so");
  if (has_library(libraries, "cublas")) {
    const char* name = "libopenblas.so.0";
    add(name, find_library(environment_text("HEDDLE_OPENBLAS").value_or(name)));
  }
  if (has_library(libraries, "cufft")) {
    for (const fs::path& file : fs::directory_iterator(heddle)) {
      if (file.filename().native().starts_with("libheddle-fft-")) add(file.filename(), file);
    }
  }
  return libraries;
}

Contents list_contents(const fs::path& program, const fs::path& name) {
  fs::path compiler = installation().libraries() / "libheddle-compiler.so";
  Contents contents = {{name, installation().data() / "bundle" / "launcher"},
                       {"bin" / name, program},
                       {"lib" / compiler.filename(), compiler}};
  for (const fs::path& file : fs::directory_iterator(installation().data() / "licenses"))
    contents.emplace("licenses" / file.filename(), file);
  add_libraries(contents, "lib", libraries_for(program));
  add_libraries(contents, "llvm/lib", libraries_needed_by(compiler));
  return contents;
}

/// The folder appears whole or not at all. Returns its size.
uint64_t write_folder(const fs::path& folder, const Contents& contents) {
  fs::path draft = fmt::format("{}.{}.partial", folder.string(), getpid());
  uint64_t bytes = 0;
  try {
    for (const auto& [place, file] : contents) {
      fs::create_directories((draft / place).parent_path());
      fs::copy_file(file, draft / place);
      bool is_text = *place.begin() == "licenses";
      fs::permissions(draft / place, static_cast<fs::perms>(is_text ? 0644 : 0755));
      bytes += fs::file_size(file);
    }
    fs::rename(draft, folder);
  } catch (const fs::filesystem_error& error) {
    std::error_code ignored;
    fs::remove_all(draft, ignored);
    throw UserError("cannot write '{}': {}", folder.string(), error.code().message());
  }
  return bytes;
}

}  // namespace

int bundle(const Arguments& arguments) {
  if (arguments.size() < 2) throw UserError("heddle bundle needs a program and a new folder");
  fs::path folder = fs::weakly_canonical(fs::absolute(arguments.back()));
  if (!folder.has_filename()) folder = folder.parent_path();
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder)))
    throw UserError("'{}' exists; name a new or empty folder", arguments.back());

  std::optional<Target> target = prepare_target("bundle", {arguments.begin(), arguments.end() - 1});
  if (!target) return EXIT_FAILURE;
  if (target->command.size() > 1)
    throw UserError("heddle bundle takes one program, but got '{}' too", target->command[1]);
  fs::path program = target->runnable_command().front();
  if (!fs::exists(program)) program = toolchain::find_on_path(program).value_or(program);
  if (!fs::is_regular_file(program))
    throw UserError("cannot find the program '{}'", program.string());

  fs::path name = fs::path(target->command.front()).filename();
  if (name == "bin" || name == "lib" || name == "llvm" || name == "licenses")
    throw UserError("a bundle has a folder named '{}', so rename the program", name.string());
  uint64_t bytes = write_folder(folder, list_contents(program, name));
  fmt::print("{}: {} MiB in all\n", (fs::path(arguments.back()) / name).string(), bytes >> 20);
  return EXIT_SUCCESS;
}

}  // namespace heddle::cli
