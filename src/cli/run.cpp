#include <algorithm>
#include <cstdlib>

#include "cli/commands.h"
#include "cli/program_cache.h"
#include "support/environment.h"
#include "support/error.h"
#include "toolchain/installation.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

void prepend_to_path_list(const char* variable, const fs::path& folder) {
  std::optional<std::string> rest = environment_text(variable);
  if (rest && (*rest + ':').starts_with(folder.string() + ':')) return;
  setenv(variable, (folder.string() + (rest ? ':' + *rest : "")).c_str(), /*replace=*/1);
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
  // For makefiles that give the host compiler the usual place of NVIDIA's toolkit.
  prepend_to_path_list("CPATH", heddle.headers());
  prepend_to_path_list("LIBRARY_PATH", heddle.toolkit_libraries());
}

bool is_cuda_source(const std::string& word) {
  return !word.starts_with('-') && word.ends_with(".cu");
}

}  // namespace

int run(const Arguments& arguments) {
  Arguments words(arguments.begin() + (!arguments.empty() && arguments.front() == "--" ? 1 : 0),
                  arguments.end());
  if (words.empty()) throw UserError("heddle run needs a .cu file or a command; see heddle --help");
  enter_toolkit_environment();
  if (!words.front().starts_with('-') && !is_cuda_source(words.front()))
    toolchain::become_command(words);

  auto source = std::ranges::find_if(words, is_cuda_source);
  if (source == words.end()) {
    throw UserError("'{}' is taken for a compiler flag, but no .cu file follows it", words.front());
  }
  std::optional<int> program = open_built_program({words.begin(), source + 1});
  if (!program) return EXIT_FAILURE;
  toolchain::Command command(source, words.end());
  command.front() = fs::path(*source).replace_extension();
  toolchain::become_command(*program, command);
}

}  // namespace heddle::cli
