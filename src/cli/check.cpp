#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>

#include "check/report/fold.h"
#include "check/report/formats.h"
#include "check/report/suppressions.h"
#include "cli/commands.h"
#include "cli/leading_options.h"
#include "cli/target.h"
#include "support/error.h"
#include "toolchain/files.h"

namespace heddle::cli {
namespace {

struct CheckOptions {
  std::optional<std::string> json;
  std::optional<std::string> sarif;
  check::Suppressions suppressions;
};

void set_seed(const std::string& text) {
  uint32_t seed = 0;
  auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seed);
  if (error != std::errc() || end != text.data() + text.size())
    throw UserError("--seed needs a whole number from 0 to {}, not '{}'", UINT32_MAX, text);
  setenv("HEDDLE_CHECK_SEED", text.c_str(), /*replace=*/1);
}

CheckOptions take_options(Arguments& words) {
  CheckOptions options;
  for (const Option& option : take_leading_options(words, kCheckOptions)) {
    if (option.name == "--seed") {
      set_seed(option.value);
    } else if (option.name == "--suppressions") {
      std::optional<std::string> text = toolchain::read_file(option.value);
      if (!text) throw UserError("cannot read the suppressions '{}'", option.value);
      options.suppressions.read(option.value, *text);
    } else {
      check_report_path(option);
      (option.name == "--json" ? options.json : options.sarif) = option.value;
    }
  }
  return options;
}

bool lacks_line(const check::Finding& finding) {
  const container::CallChain& chain = finding.locations.front().chain;
  return !chain.empty() && container::user_frame(chain).line == 0;
}

}  // namespace

int run_check(const Arguments& arguments) {
  Arguments words = arguments;
  CheckOptions options = take_options(words);
  std::optional<Target> target = prepare_target("check", words);
  if (!target) return EXIT_FAILURE;
  Observed observed = run_observed(*target, "libheddle-check.so");

  std::vector<check::Report> reports;
  reports.reserve(observed.reports.size());
  for (const std::string& text : observed.reports) reports.push_back(check::from_json(text));
  check::Report report = check::fold(reports);
  if (reports.empty())
    report.warnings.emplace_back("nothing was checked: no process used Heddle's CPU device");
  options.suppressions.apply(report);
  if (std::ranges::any_of(report.findings, lacks_line))
    report.warnings.emplace_back("for the missing lines, compile the host's code with -g");
  if (observed.signal != 0)
    report.warnings.push_back(
        fmt::format("the command was ended by a signal: {}", strsignal(observed.signal)));

  std::fputs(check::to_text(report).c_str(), stderr);
  if (options.json) toolchain::write_file(*options.json, check::to_json(report));
  if (options.sarif) toolchain::write_file(*options.sarif, check::to_sarif(report));
  return observed.status != 0 || report.findings.empty() ? observed.status : EXIT_FAILURE;
}

}  // namespace heddle::cli
