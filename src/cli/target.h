// The TARGET of `heddle run`, `check`, `profile` and `debug`: a .cu file or any command.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/commands.h"

namespace heddle::cli {

struct Target {
  Arguments command;
  /// The open program that was built from a .cu file. `command` then only names it.
  std::optional<int> program;

  /// A command that a child process can run, while this process lives.
  Arguments runnable_command() const;

  /// Turns this process into the target.
  [[noreturn]] void become() const;
};

/// Makes Heddle the CUDA toolkit in this process's environment, and builds the target if it is
/// `[FLAG]... FILE.cu [ARG]...`. Nothing if the compiler failed, and has said why.
std::optional<Target> prepare_target(std::string_view subcommand, const Arguments& arguments);

/// Makes the processes that start from now on use the CPU, and load `library` from Heddle's folder.
void select_observer(std::string_view library);

struct Observed {
  int status = 0;  ///< As a shell reports it.
  /// That ended the command, or 0.
  int signal = 0;
  /// What each process last gave to observe::write_report, in the order in which they started.
  std::vector<std::string> reports;
};

/// Runs the target and its children under an observer. An interrupt ends the target, not this
/// process, which can then still report.
Observed run_observed(const Target& target, std::string_view library);

}  // namespace heddle::cli
