// The table of subcommands, which drives the dispatch, --help and completion.
#pragma once

#include <span>
#include <string_view>

#include "cli/commands.h"
#include "cli/leading_options.h"

namespace heddle::cli {

/// The words after a subcommand belong to nvcc's grammar or to the user's program, so no general
/// parser could read them.
struct Subcommand {
  std::string_view name;
  std::string_view usage;
  std::string_view summary;
  int (*run)(const Arguments&);
  std::span<const OptionSpec> options;
};

/// One with several forms has a row for each.
std::span<const Subcommand> subcommands();

}  // namespace heddle::cli
