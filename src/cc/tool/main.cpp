// The compiler: `heddle cc`, and `nvcc` in the toolkit's folder.

#include <llvm/Support/ErrorHandling.h>

#include <cstdlib>

#include "cc/build.h"
#include "cc/diagnostics.h"
#include "cc/flags.h"
#include "cc/host_link.h"
#include "cc/machine.h"
#include "cc/targets.h"
#include "support/environment.h"
#include "support/log.h"
#include "toolchain/installation.h"
#include "toolchain/process.h"

namespace heddle::cc {
namespace {

Words read_arguments(int count, char** words) {
  auto flags_in = [](const char* variable) {
    return split_words(environment_text(variable).value_or(""), " \t\r\n");
  };
  Words arguments;
  if (auto compiler = environment_text("NVCC_CCBIN")) arguments = {"-ccbin", *compiler};
  toolchain::append(arguments, flags_in("NVCC_PREPEND_FLAGS"));
  arguments.insert(arguments.end(), words + 1, words + count);
  toolchain::append(arguments, flags_in("NVCC_APPEND_FLAGS"));
  return arguments;
}

/// Build systems recognize a CUDA compiler by the words of the last two lines.
void print_version() {
  fmt::print(
      "Heddle {0}, an independent CUDA compiler that is compatible with\n"
      "nvcc: NVIDIA (R) Cuda compiler driver\n"
      "Cuda compilation tools, release {1}.{2}, V{1}.{2}.0\n",
      HEDDLE_VERSION, toolchain::kCudaMajor, toolchain::kCudaMinor);
}

/// Build systems read these lines to find the toolkit.
void print_toolkit_layout() {
  const toolchain::Installation& heddle = toolchain::installation();
  fmt::print(stderr,
             "#$ TOP={}\n#$ PATH={}\n#$ INCLUDES=\"-I{}\"\n#$ SYSTEM_INCLUDES=\"-isystem\" "
             "\"{}\"\n#$ LIBRARIES= {}\n",
             heddle.toolkit().string(), environment_text("PATH").value_or(""),
             heddle.headers().string(), heddle.cccl_headers().string(),
             toolchain::quote_command({toolkit_library_flag()}));
}

void print_targets(const char* prefix) {
  for (unsigned target : kTargets) fmt::print("{}_{}\n", prefix, target);
}

/// LLVM gives up in this way on what a back end cannot express.
void exit_on_fatal_error(void* /*data*/, const char* reason, bool /*wants_crash_report*/) {
  report_error(reason);
  std::_Exit(EXIT_FAILURE);
}

int compile(const Options& options) {
  if (!options.is_quiet) {
    for (const std::string& warning : options.warnings) report_warning(warning);
  }
  if (options.is_verbose) print_toolkit_layout();
  llvm::install_fatal_error_handler(exit_on_fatal_error);
  initialize_llvm();
  return build(options);
}

int run(const Options& options) {
  switch (options.goal) {
    case Goal::Help: fmt::print("{}", describe_options()); break;
    case Goal::Version: print_version(); break;
    case Goal::TargetList: print_targets("compute"); break;
    case Goal::CodeList: print_targets("sm"); break;
    default: return compile(options);
  }
  return EXIT_SUCCESS;
}

}  // namespace
}  // namespace heddle::cc

int main(int argc, char** argv) {
  using namespace heddle;
  try {
    return cc::run(cc::parse_options(cc::read_arguments(argc, argv)));
  } catch (const cc::StepFailed&) {
    return EXIT_FAILURE;
  } catch (const std::exception& error) {
    report_error(error.what());
    return EXIT_FAILURE;
  }
}
