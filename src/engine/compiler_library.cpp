#include "engine/compiler_library.h"

#include <dlfcn.h>

#include <cfenv>
#include <filesystem>

#include "engine/immortal.h"
#include "support/error.h"

namespace heddle::engine {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kLibraryName = "libheddle-compiler.so";

fs::path find_library() {
  Dl_info self = {};
  std::error_code error;
  if (dladdr(kLibraryName.data(), &self) != 0) {
    fs::path beside = fs::canonical(self.dli_fname, error).parent_path() / kLibraryName;
    if (!error && fs::exists(beside, error)) return beside;
  }
  return fs::path(HEDDLE_LIBRARY_DIRECTORY) / kLibraryName;
}

struct LibraryFile {
  LibraryFile() {
    std::error_code error;
    identity = fmt::format("{} {}", fs::file_size(path, error),
                           fs::last_write_time(path, error).time_since_epoch().count());
  }

  fs::path path = find_library();
  std::string identity;
};

CompilerEntry* load_library() {
  void* library = dlopen(immortal<LibraryFile>().path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = library == nullptr ? nullptr : dlsym(library, kCompilerEntryName);
  if (entry == nullptr) throw UserError("cannot load the kernel compiler: {}", dlerror());
  return reinterpret_cast<CompilerEntry*>(entry);
}

}  // namespace

const std::string& compiler_identity() { return immortal<LibraryFile>().identity; }

CompiledKernel run_compiler(const CompileRequest& request) {
  static CompilerEntry* const entry = load_library();
  CompiledKernel result;
  std::string error;

  // LLVM folds some constants with the host's arithmetic, whose modes the program may have changed.
  std::fenv_t modes;
  std::fegetenv(&modes);
  std::fesetenv(FE_DFL_ENV);
  bool succeeded = entry(request, result, error);
  std::fesetenv(&modes);

  if (!succeeded) throw UserError("{}", error);
  return result;
}

}  // namespace heddle::engine
