#include <cstdlib>

#include "cli/commands.h"
#include "cli/leading_options.h"
#include "cli/target.h"
#include "profile/report/reports.h"
#include "support/log.h"
#include "toolchain/files.h"
#include "toolchain/installation.h"

namespace heddle::cli {

int run_profile(const Arguments& arguments) {
  Arguments words = arguments;
  std::vector<Option> files;
  const profile::Gpu* gpu = &profile::known_gpus().front();
  bool every_line = false;
  for (const Option& option : take_leading_options(words, kProfileOptions)) {
    if (option.name == "--gpu") {
      gpu = &profile::find_gpu(option.value);
    } else if (option.name == "--all") {
      every_line = true;
    } else if (option.name == "--as-built") {
      setenv(profile::kAsBuiltVariable, "1", /*replace=*/1);
    } else {
      check_report_path(files.emplace_back(option));
    }
  }
  std::optional<Target> target = prepare_target("profile", words);
  if (!target) return EXIT_FAILURE;

  Observed observed = run_observed(*target, "libheddle-profile.so");
  profile::Recording recording;
  for (const std::string& report : observed.reports)
    recording.add(profile::Recording::read(report));
  if (observed.reports.empty()) {
    report_warning(observed.status == 0
                       ? "no process used CUDA through Heddle and then exited normally"
                       : "the target failed, and left no profile");
    // An earlier run's reports are worth more than empty ones.
    if (observed.status != 0) return observed.status;
  }

  fmt::print(stderr, "{}", profile::text_report(recording, *gpu, every_line));
  std::filesystem::path page_parts = toolchain::installation().data() / "profile";
  for (const auto& [option, path] : files) {
    toolchain::write_file(path, option == "--json"
                                    ? profile::json_report(recording, *gpu)
                                    : profile::html_report(recording, *gpu, page_parts));
  }
  return observed.status;
}

}  // namespace heddle::cli
