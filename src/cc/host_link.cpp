#include "cc/host_link.h"

#include <algorithm>

#include "cc/foreign_toolkit.h"
#include "toolchain/installation.h"
#include "toolchain/process.h"

namespace heddle::cc {
namespace {

namespace fs = std::filesystem;
using toolchain::append;
using toolchain::installation;

bool uses_openmp(const Options& options) {
  return std::ranges::count(options.host_flags, "-fopenmp") +
             std::ranges::count(options.libraries, "gomp") >
         0;
}

}  // namespace

std::string toolkit_library_flag() { return "-L" + installation().toolkit_libraries().string(); }

Words host_link_command(const Options& options, const Words& inputs, const std::string& output) {
  Words command = {options.host_compiler, "-o", output};
  if (options.is_shared_library) append(command, {"-shared"});
  for (const std::string& flag : options.linker_flags) append(command, {"-Xlinker", flag});
  for (const std::string& directory : options.library_directories) {
    // Heddle's libraries must be found before those of the same names.
    if (has_foreign_libraries(directory)) append(command, {toolkit_library_flag()});
    append(command, {"-L" + directory});
  }
  // As with nvcc, the order of the libraries does not matter.
  append(command, {"-Wl,--start-group"});
  append(command, inputs);
  // Clang compiled the CUDA sources' OpenMP for LLVM's runtime, which also serves g++'s code.
  if (uses_openmp(options)) {
    fs::path openmp = fs::weakly_canonical(installation().llvm() / "lib" / "libomp.so");
    append(command, {openmp, "-Xlinker", "-rpath", "-Xlinker", openmp.parent_path()});
  }
  append(command, options.host_flags);
  for (const std::string& library : options.libraries) append(command, {"-l" + library});
  append(command, {toolkit_library_flag()});
  if (options.runtime == RuntimeLinkage::Static) append(command, {"-lcudart_static"});
  if (options.runtime == RuntimeLinkage::Shared) append(command, {"-lcudart"});
  append(command, {"-lpthread", "-ldl"});
  append(command,
         {"-Wl,--end-group", "-Xlinker", "-rpath", "-Xlinker", installation().libraries()});
  return command;
}

Words find_static_libraries(const Options& options) {
  Words paths;
  for (const std::string& library : options.libraries) {
    std::string name = library.starts_with(':') ? library.substr(1) : "lib" + library + ".a";
    for (fs::path directory : options.library_directories) {
      std::error_code ignored;
      if (fs::exists(directory / ("lib" + library + ".so"), ignored)) break;
      if (fs::exists(directory / name, ignored)) {
        paths.push_back(directory / name);
        break;
      }
    }
  }
  return paths;
}

}  // namespace heddle::cc
