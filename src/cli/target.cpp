#include "cli/target.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <set>

#include "cli/program_cache.h"
#include "observe/report_folder.h"
#include "support/environment.h"
#include "support/error.h"
#include "toolchain/devices.h"
#include "toolchain/files.h"
#include "toolchain/installation.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

void prepend_to_path_list(const char* variable, const fs::path& folder) {
  std::optional<std::string> rest = environment_text(variable);
  if (rest && (*rest + ':').starts_with(folder.string() + ':')) return;
  setenv(variable, (folder.string() + (rest ? ':' + *rest : "")).c_str(), /*replace=*/1);
}

/// For clients that load libcuda.so.1 and the other libraries by NVIDIA's names.
void stand_in_for_driver() {
  prepend_to_path_list("LD_LIBRARY_PATH", toolchain::installation().libraries() / "cpu");
}

/// Makes build systems and the dynamic linker find Heddle wherever they look for CUDA.
void enter_toolkit_environment() {
  const toolchain::Installation& heddle = toolchain::installation();
  for (const char* variable :
       {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDA_BIN_PATH", "CUDAToolkit_ROOT"}) {
    setenv(variable, heddle.toolkit().c_str(), /*replace=*/1);
  }
  setenv("CUDACXX", heddle.compiler().c_str(), /*replace=*/1);
  prepend_to_path_list("PATH", heddle.compiler().parent_path());
  prepend_to_path_list("LD_LIBRARY_PATH", heddle.libraries());
  if (toolchain::is_device_the_cpu()) stand_in_for_driver();
  // For makefiles that give the host compiler the usual place of NVIDIA's toolkit.
  prepend_to_path_list("CPATH", heddle.headers());
  prepend_to_path_list("LIBRARY_PATH", heddle.toolkit_libraries());
}

bool is_cuda_source(const std::string& word) {
  return !word.starts_with('-') && word.ends_with(".cu");
}

std::atomic<pid_t> child = 0;

/// A terminal's interrupt reaches the target by itself; a request to end is passed on.
Observed run_to_end(const Target& target) {
  std::fflush(nullptr);
  child = fork();
  if (child < 0) throw UserError("cannot start a process: {}", std::strerror(errno));
  if (child == 0) target.become();
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGQUIT, SIG_IGN);
  std::signal(SIGTERM, [](int number) { kill(child, number); });
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  for (int number : {SIGINT, SIGQUIT, SIGTERM}) std::signal(number, SIG_DFL);
  if (WIFEXITED(status)) return {.status = WEXITSTATUS(status)};
  return {.status = 128 + WTERMSIG(status), .signal = WTERMSIG(status)};
}

}  // namespace

Arguments Target::runnable_command() const {
  Arguments words = command;
  if (program) words.front() = fmt::format("/proc/{}/fd/{}", getpid(), *program);
  return words;
}

std::optional<Target> prepare_target(std::string_view subcommand, const Arguments& arguments) {
  Arguments words(arguments.begin() + (!arguments.empty() && arguments.front() == "--" ? 1 : 0),
                  arguments.end());
  if (words.empty())
    throw UserError("heddle {} needs a .cu file or a command; see heddle --help", subcommand);
  enter_toolkit_environment();
  if (!words.front().starts_with('-') && !is_cuda_source(words.front())) return Target{words};

  auto source = std::ranges::find_if(words, is_cuda_source);
  if (source == words.end()) {
    throw UserError("'{}' is taken for a compiler flag, but no .cu file follows it", words.front());
  }
  Target target = {{source, words.end()}, open_built_program({words.begin(), source + 1})};
  if (!target.program) return std::nullopt;
  target.command.front() = fs::path(*source).replace_extension();
  return target;
}

void select_observer(std::string_view library) {
  fs::path path = toolchain::installation().libraries() / library;
  setenv("HEDDLE_OBSERVER", path.c_str(), /*replace=*/1);
  setenv("HEDDLE_DEVICE", "cpu", /*replace=*/1);
  stand_in_for_driver();
}

Observed run_observed(const Target& target, std::string_view library) {
  toolchain::ScratchDirectory folder;
  select_observer(library);
  setenv(observe::kReportFolderVariable, fs::absolute(folder.path()).c_str(), /*replace=*/1);
  Observed observed = run_to_end(target);

  std::set<fs::path> files(fs::directory_iterator(folder.path()), {});
  for (const fs::path& file : files) {
    if (file.extension() != observe::kReportExtension) continue;
    if (std::optional<std::string> report = toolchain::read_file(file))
      observed.reports.push_back(std::move(*report));
  }
  return observed;
}

void Target::become() const {
  if (program) toolchain::become_command(*program, command);
  toolchain::become_command(command);
}

}  // namespace heddle::cli
