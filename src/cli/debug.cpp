#include <cstdlib>

#include "cli/commands.h"
#include "cli/leading_options.h"
#include "cli/target.h"
#include "support/error.h"
#include "toolchain/files.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kGdbSettings[] = {
    "set breakpoint pending on",  // Kernels appear when they are launched.
    "set print thread-events off",
    "set print inferior-events off",
};

/// gdb opens a program by its name, and a built one may have none any more.
fs::path copy_program(const Target& target, const fs::path& folder) {
  fs::path copy = folder / fs::path(target.command.front()).filename();
  fs::copy_file(target.runnable_command().front(), copy);
  return copy;
}

}  // namespace

int run_debug(const Arguments& arguments) {
  Arguments words = arguments;
  Arguments gdb = {"gdb", "--quiet"};
  for (const char* setting : kGdbSettings) toolchain::append(gdb, {"-iex", setting});
  for (const auto& [name, value] : take_leading_options(words, kDebugOptions)) {
    gdb.emplace_back(name);
    if (!value.empty()) gdb.push_back(value);
  }
  if (!toolchain::find_on_path("gdb"))
    throw UserError("heddle debug needs gdb; on Debian, run: apt-get install gdb");
  if (!words.empty() && words.front() == "--") words.erase(words.begin());
  if (!words.empty() && (words.front().starts_with('-') || words.front().ends_with(".cu")))
    words.insert(words.begin(), {"-g", "-G", "-O0"});
  std::optional<Target> target = prepare_target("debug", words);
  if (!target) return EXIT_FAILURE;

  toolchain::ScratchDirectory scratch;
  Arguments command = target->command;
  if (target->program) command.front() = copy_program(*target, scratch.path());
  if (!fs::exists(command.front()) && !toolchain::find_on_path(command.front()))
    throw UserError("cannot find the program '{}'", command.front());
  gdb.emplace_back("--args");
  toolchain::append(gdb, command);

  // With one worker, `step` and `next` stay in one CUDA thread, and runs repeat.
  setenv("HEDDLE_PATH", "single-thread", /*replace=*/1);
  setenv("HEDDLE_THREADS", "1", /*replace=*/1);
  setenv("HEDDLE_CHECK_STOP", "1", /*replace=*/1);
  unsetenv("HEDDLE_KERNEL_TIMEOUT");
  return run_observed({gdb}, "libheddle-check.so").status;
}

}  // namespace heddle::cli
