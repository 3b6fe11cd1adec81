#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/commands.h"

namespace heddle::cli {

struct OptionSpec {
  std::string_view name;   ///< With its dashes.
  std::string_view value;  ///< Its name in the help; empty for an option that takes none.
  std::string_view help;

  bool takes_value() const { return !value.empty(); }
};

inline constexpr OptionSpec kCheckOptions[] = {
    {"--json", "FILE", "Also write the report as JSON"},
    {"--sarif", "FILE", "Also write the report as SARIF, for code scanning"},
    {"--suppressions", "FILE", "Leave out the findings that this file describes"},
    {"--seed", "N", "Start blocks in another order"},
};
inline constexpr OptionSpec kProfileOptions[] = {
    {"--json", "FILE", "Also write the report as JSON"},
    {"--html", "FILE", "Also write the report as a page"},
    {"--gpu", "NAME", "The GPU for which times are estimated"},
    {"--all", "", "Print every kernel, line and piece of advice"},
    {"--as-built", "", "Count the program's own PTX, not code optimized like nvcc's"},
};
inline constexpr OptionSpec kDebugOptions[] = {
    {"-ex", "COMMAND", "Run this gdb command"},
    {"--command", "FILE", "Run the gdb commands in this file"},
    {"--batch", "", "Leave gdb after the commands"},
    {"-batch", "", "The same"},
};

struct Option {
  std::string_view name;
  std::string value;
};

/// Removes a subcommand's own options from the front of `words`, up to the first word that is none
/// of them. A value is the next word, or follows `=`. Throws a UserError if it is missing.
std::vector<Option> take_leading_options(Arguments& words, std::span<const OptionSpec> known);

/// Throws a UserError now, rather than after a long run, if a report cannot go to this file.
void check_report_path(const Option& option);

}  // namespace heddle::cli
