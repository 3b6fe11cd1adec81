#include "engine/compiler_library.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cfenv>
#include <cstdlib>
#include <filesystem>
#include <list>
#include <mutex>
#include <shared_mutex>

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

CompilerEntry* entry_of(void* library) {
  void* entry = library == nullptr ? nullptr : dlsym(library, kCompilerEntryName);
  if (entry == nullptr) throw UserError("cannot load the kernel compiler: {}", dlerror());
  return reinterpret_cast<CompilerEntry*>(entry);
}

struct Answer {
  bool succeeded = false;
  CompiledKernel kernel;
  std::string error;
};

void ask(CompilerEntry* entry, const CompileRequest& request, Answer& answer) {
  // LLVM folds some constants with the host's arithmetic, whose modes the program may have changed.
  std::fenv_t modes;
  std::fegetenv(&modes);
  std::fesetenv(FE_DFL_ENV);
  answer.succeeded = entry(request, answer.kernel, answer.error);
  std::fesetenv(&modes);
}

/// LLVM is loaded after the program's static objects are made, so it is destroyed before them.
class Compiler {
 public:
  Compiler() : entry_(entry_of(dlopen(path(), RTLD_NOW | RTLD_LOCAL))) {
    std::atexit([] { immortal<Compiler>().retire(); });
  }

  Answer run(const CompileRequest& request) {
    std::shared_lock lock(mutex_);
    if (is_retired_) return run_while_exiting(request);
    Answer answer;
    ask(entry_, request, answer);
    return answer;
  }

 private:
  static const char* path() { return immortal<LibraryFile>().path.c_str(); }

  /// Lets the compilations of other threads end first. After a fork, there are no such threads.
  void retire() {
    if (getpid() != process_) return;
    std::scoped_lock lock(mutex_);
    is_retired_ = true;
  }

  /// A static destructor's kernel gets a second LLVM. That has a C library and a heap of its own,
  /// so its answer is copied and never freed.
  Answer run_while_exiting(const CompileRequest& request) {
    static CompilerEntry* const second = entry_of(dlmopen(LM_ID_NEWLM, path(), RTLD_NOW));
    std::scoped_lock lock(late_mutex_);
    ask(second, request, late_answers_.emplace_back());
    return late_answers_.back();
  }

  CompilerEntry* entry_;
  pid_t process_ = getpid();
  std::shared_mutex mutex_;
  bool is_retired_ = false;
  std::mutex late_mutex_;
  std::list<Answer> late_answers_;
};

}  // namespace

const std::string& compiler_identity() { return immortal<LibraryFile>().identity; }

CompiledKernel run_compiler(const CompileRequest& request) {
  Answer answer = immortal<Compiler>().run(request);
  if (!answer.succeeded) throw UserError("{}", answer.error);
  return std::move(answer.kernel);
}

}  // namespace heddle::engine
