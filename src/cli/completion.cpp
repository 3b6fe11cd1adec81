// Shell completion. The shells' scripts only ask `heddle completion --words`, so they cannot age.

#include <algorithm>
#include <cstdlib>
#include <set>
#include <sstream>

#include "cli/subcommands.h"
#include "support/error.h"
#include "toolchain/files.h"
#include "toolchain/installation.h"

namespace heddle::cli {
namespace {

using Candidates = std::set<std::string>;

constexpr std::string_view kShells[] = {"bash", "fish", "zsh"};

Candidates compiler_flags() {
  Candidates flags;
  std::istringstream help(
      toolchain::output_of({toolchain::installation().compiler(), "--help"}).value_or(""));
  for (std::string word; help >> word;) {
    if (word.starts_with('-')) flags.insert(word.substr(0, word.find_first_of(",;")));
  }
  return flags;
}

/// What may stand in place of the last word. The shell offers files where there is nothing.
Candidates candidates_for(const Arguments& words) {
  Candidates candidates;
  if (words.size() == 1) {
    for (const Subcommand& subcommand : subcommands()) candidates.emplace(subcommand.name);
    candidates.insert({"--help", "--version"});
    return candidates;
  }
  if (words.front() == "completion" && words.size() == 2) {
    for (std::string_view shell : kShells) candidates.emplace(shell);
  }
  if (!words.back().starts_with('-')) return candidates;
  if (words.front() == "cc") return compiler_flags();
  for (const Subcommand& subcommand : subcommands()) {
    if (subcommand.name != words.front()) continue;
    for (const OptionSpec& option : subcommand.options) candidates.emplace(option.name);
    if (subcommand.usage.starts_with("[FLAG]")) candidates.merge(compiler_flags());
  }
  return candidates;
}

}  // namespace

int completion(const Arguments& arguments) {
  if (arguments.size() > 1 && arguments.front() == "--words") {
    for (const std::string& candidate : candidates_for({arguments.begin() + 1, arguments.end()})) {
      if (candidate.starts_with(arguments.back())) fmt::print("{}\n", candidate);
    }
    return EXIT_SUCCESS;
  }
  if (arguments.size() != 1 || std::ranges::count(kShells, arguments.front()) == 0)
    throw UserError("heddle completion needs one of bash, fish and zsh");
  std::filesystem::path script =
      toolchain::installation().data() / "completion" / ("heddle." + arguments.front());
  std::optional<std::string> text = toolchain::read_file(script);
  if (!text) throw UserError("cannot read '{}'", script.string());
  toolchain::write_file("-", *text);
  return EXIT_SUCCESS;
}

}  // namespace heddle::cli
