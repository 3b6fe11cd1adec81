#include "cli/program_cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <sstream>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "support/cache_directory.h"
#include "support/environment.h"
#include "support/error.h"
#include "support/log.h"
#include "toolchain/files.h"
#include "toolchain/installation.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::system_clock;
using toolchain::Command;
using toolchain::read_file;

constexpr const char* kCompilerVariables[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS",
                                              "NVCC_CCBIN",         "CPATH",
                                              "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"};

std::string hash(std::string_view bytes) {
  XXH128_hash_t value = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", value.high64, value.low64);
}

/// Strings that may hold anything but a NUL, each ended by one.
std::string join(const std::vector<std::string>& fields) {
  std::string bytes;
  for (const std::string& field : fields) bytes.append(field).push_back('\0');
  return bytes;
}

std::vector<std::string> split(const std::string& bytes) {
  std::istringstream stream(bytes);
  std::vector<std::string> fields;
  for (std::string field; std::getline(stream, field, '\0');) fields.push_back(field);
  return fields;
}

std::string request_key(Command arguments) {
  toolchain::append(arguments, {fs::current_path(), toolchain::installation().root});
  for (const char* variable : kCompilerVariables)
    arguments.push_back(environment_text(variable).value_or(""));
  return hash(join(arguments));
}

std::string fingerprint(const fs::path& path) {
  std::error_code ignored;
  fs::file_status status = fs::status(path, ignored);
  if (!fs::is_regular_file(status)) return fs::exists(status) ? "other" : "absent";
  std::optional<std::string> bytes = read_file(path);
  return bytes ? hash(*bytes) : "unreadable";
}

bool was_changed_since(const fs::path& path, Clock::time_point start) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return false;
  auto changed =
      Clock::from_time_t(status.st_ctim.tv_sec) + std::chrono::nanoseconds(status.st_ctim.tv_nsec);
  return changed > start && changed <= Clock::now();
}

class Entry {
 public:
  Entry(const fs::path& directory, const std::string& key)
      : program_(directory / key), manifest_(directory / (key + ".manifest")) {}

  /// The manifest is the hash of what follows, the program's fingerprint, and then each input's
  /// path and fingerprint.
  std::optional<int> open_if_current() const {
    std::vector<std::string> fields = split(read_file(manifest_).value_or(""));
    if (fields.size() < 2 || fields.size() % 2 != 0 ||
        fields[0] != hash(join({fields.begin() + 1, fields.end()}))) {
      return std::nullopt;
    }
    for (size_t i = 2; i < fields.size(); i += 2) {
      if (fingerprint(fields[i]) != fields[i + 1]) return std::nullopt;
    }
    // What is checked and run is the open file, whatever other processes do to its name.
    int descriptor = open(program_.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return std::nullopt;
    std::string opened = fmt::format("/proc/self/fd/{}", descriptor);
    if (fingerprint(opened) != fields[1] || access(opened.c_str(), X_OK) != 0) {
      close(descriptor);
      return std::nullopt;
    }
    // Trimming removes what was used longest ago.
    for (const fs::path& file : {program_, manifest_})
      utimensat(AT_FDCWD, file.c_str(), nullptr, 0);
    return descriptor;
  }

  /// Throws if the folder cannot take it.
  void store(const fs::path& program, const std::vector<std::string>& inputs,
             Clock::time_point build_start) const {
    std::string bytes = read_file(program).value_or("");
    std::vector<std::string> fields = {hash(bytes)};
    for (const std::string& input : inputs) {
      toolchain::append(fields, {input, fingerprint(input)});
      if (was_changed_since(input, build_start))
        throw UserError("'{}' changed during the build", input);
    }
    toolchain::write_file(program_, bytes);
    fs::permissions(program_, fs::perms::owner_all);
    toolchain::write_file(manifest_, join({hash(join(fields))}) + join(fields));
  }

 private:
  fs::path program_;
  fs::path manifest_;
};

}  // namespace

std::optional<int> open_built_program(const Command& compiler_arguments) {
  const std::string& source = compiler_arguments.back();
  uint64_t limit = cache_limit_bytes();
  CacheDirectory cache = open_cache_directory("programs");
  Entry entry(cache.path, request_key(compiler_arguments));
  if (std::optional<int> program = cache.is_usable() ? entry.open_if_current() : std::nullopt) {
    log(Topic::Cache, "{}: the cached program is current", source);
    return program;
  }

  log(Topic::Cache, "{}: building the program", source);
  toolchain::ScratchDirectory scratch;
  fs::path program = scratch.path() / fs::path(source).stem();
  fs::path input_list = program.string() + ".inputs";
  Command command = {toolchain::installation().compiler(), "-O2"};
  toolchain::append(command, compiler_arguments);
  toolchain::append(command, {"-link", "-o", program, "--list-inputs", input_list});
  Clock::time_point start = Clock::now();
  if (toolchain::run_command(command, toolchain::Output::ToStderr) != 0) return std::nullopt;
  int descriptor = open(program.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw UserError("with these flags, the compiler builds no program");

  try {
    if (!cache.is_usable()) throw UserError("the cache is unusable: {}", cache.problem);
    std::optional<std::string> inputs = read_file(input_list);
    if (!inputs) throw UserError("the headers of C and C++ sources are not tracked");
    entry.store(program, split(*inputs), start);
    trim_directory(cache.path, limit);
  } catch (const std::runtime_error& error) {
    log(Topic::Cache, "{}: not cached: {}", source, error.what());
  }
  return descriptor;
}

}  // namespace heddle::cli
