#include <cstdlib>
#include <string_view>

#include "cli/subcommands.h"
#include "support/error.h"
#include "support/log.h"
#include "toolchain/installation.h"

namespace heddle::cli {
namespace {

constexpr int kUsageError = 2;

int compile(const Arguments& arguments) {
  toolchain::Command command = {toolchain::installation().compiler()};
  toolchain::append(command, arguments);
  toolchain::become_command(command);
}

constexpr Subcommand kSubcommands[] = {
    {"run", "[FLAG]... FILE.cu [ARG]...", "Build a CUDA program, cache it and run it", run},
    {"run", "COMMAND [ARG]...", "Run any command with Heddle as the CUDA toolkit", run},
    {"check", "[OPTION]... TARGET [ARG]...", "Find memory errors, races and bad barriers",
     run_check, kCheckOptions},
    {"profile", "[OPTION]... TARGET [ARG]...", "Show how the program would use a GPU", run_profile,
     kProfileOptions},
    {"debug", "[OPTION]... TARGET [ARG]...", "Start gdb, with breakpoints in kernels", run_debug,
     kDebugOptions},
    {"cc", "[FLAG]... FILE...", "Compile and link as nvcc does; see heddle cc --help", compile},
    {"bundle", "PROGRAM DIR", "Make a folder that runs without Heddle installed", bundle},
    {"completion", "bash|fish|zsh", "Print the script that completes this command", completion},
    {"info", "", "Show the devices, the cache and what is missing", info},
};

void print_usage(std::FILE* stream) {
  fmt::print(stream,
             "Heddle compiles CUDA programs and runs them, with or without a GPU.\n\nUsage:\n");
  for (const Subcommand& subcommand : kSubcommands) {
    fmt::print(stream, "  heddle {:35} {}\n",
               fmt::format("{} {}", subcommand.name, subcommand.usage), subcommand.summary);
  }
  fmt::print(stream,
             "  heddle [SUBCOMMAND] --help | --version\n\n"
             "A TARGET is a .cu file, with any of heddle cc's flags before it, or a command.\n");
}

/// Returns whether there is such a subcommand.
bool print_help_of(std::string_view name) {
  bool is_known = false;
  for (const Subcommand& subcommand : kSubcommands) {
    if (subcommand.name != name) continue;
    fmt::print("{}Usage: heddle {} {}\n{}.\n", is_known ? "\n" : "", name, subcommand.usage,
               subcommand.summary);
    if (!subcommand.options.empty()) fmt::print("\n");
    for (const OptionSpec& option : subcommand.options)
      fmt::print("  {:22} {}\n", fmt::format("{} {}", option.name, option.value), option.help);
    is_known = true;
  }
  return is_known;
}

bool asks_for_help(std::string_view word) {
  return word == "--help" || word == "-h" || word == "help";
}

int dispatch(const Arguments& words) {
  if (words.empty()) {
    print_usage(stderr);
    return kUsageError;
  }
  const std::string& name = words.front();
  if (name != "cc" && words.size() == 2 && words[1].starts_with('-') && asks_for_help(words[1]) &&
      print_help_of(name)) {
    return EXIT_SUCCESS;
  }
  if (asks_for_help(name)) {
    print_usage(stdout);
    return EXIT_SUCCESS;
  }
  if (name == "--version" || name == "-V") {
    fmt::print("heddle {}\n", HEDDLE_VERSION);
    return EXIT_SUCCESS;
  }
  for (const Subcommand& subcommand : kSubcommands) {
    if (subcommand.name == name) return subcommand.run({words.begin() + 1, words.end()});
  }
  report_error(fmt::format("unknown command '{}'; see heddle --help", name));
  return kUsageError;
}

}  // namespace

std::span<const Subcommand> subcommands() { return kSubcommands; }

}  // namespace heddle::cli

int main(int argc, char** argv) {
  try {
    return heddle::cli::dispatch({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    heddle::report_error(error.what());
    return EXIT_FAILURE;
  }
}
