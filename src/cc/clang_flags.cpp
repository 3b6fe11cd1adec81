#include "cc/clang_flags.h"

#include <clang/Options/Options.h>
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/xxhash.h>

#include "cc/dialect/text.h"
#include "cc/flags.h"
#include "cc/targets.h"
#include "support/error.h"
#include "support/log.h"
#include "toolchain/installation.h"
#include "toolchain/process.h"

namespace heddle::cc {
namespace {

using llvm::StringRef;
using toolchain::append;
using toolchain::installation;

/// Where nvcc and g++ accept what Clang rejects, or say nothing where Clang warns.
const Words kLenientFlags = {
    "-Qunused-arguments",
    "-Wno-unknown-warning-option",
    "-Wno-ignored-optimization-argument",
    "-Wno-unknown-cuda-version",
    "-Wno-unknown-pragmas",
    "-Wno-c++11-narrowing",
    "-Wno-register",
    "-Wno-reserved-user-defined-literal",
    "-Wno-missing-template-arg-list-after-template-kw",
    "-Wno-invalid-specialization",
    "-Wno-invalid-constexpr",
    "-Wno-vla-cxx-extension",
    "-Wno-unused-private-field",
    "-Wno-unused-lambda-capture",
    "-Wno-unused-const-variable",
    "-Wno-cuda-compat",
    "-Wno-pass-failed",
    "-Wno-format-security",
    "-Wno-error=non-pod-varargs",
};

bool changes_meaning(StringRef flag) {
  constexpr const char* kPrefixes[] = {"-D",
                                       "-U",
                                       "-I",
                                       "-i",
                                       "-W",
                                       "-w",
                                       "-m",
                                       "-std",
                                       "-pedantic",
                                       "-pthread",
                                       "-fopenmp",
                                       "-fexceptions",
                                       "-fno-exceptions",
                                       "-frtti",
                                       "-fno-rtti",
                                       "-fsigned-char",
                                       "-funsigned-char",
                                       "-fshort-",
                                       "-fms-",
                                       "-fno-strict-aliasing",
                                       "-fwrapv",
                                       "-ftemplate-",
                                       "-fconstexpr-",
                                       "-fdiagnostics-",
                                       "-fno-diagnostics-",
                                       "-fchar8_t",
                                       "-fno-char8_t",
                                       "--sysroot",
                                       "--gcc-"};
  return llvm::any_of(kPrefixes, [&](StringRef prefix) { return flag.starts_with(prefix); });
}

void warn_of_host_compilers_flag(const Options& options, const std::string& flag) {
  if (!toolchain::output_of({options.host_compiler, flag, "-fsyntax-only", "-xc++", "/dev/null"})) {
    throw UserError("unknown flag '{}' for the host compiler", flag);
  }
  if (options.is_quiet) return;
  report_warning(fmt::format("'{}' has no effect on CUDA source, which Clang compiles", flag));
}

/// nvcc preprocesses with the host compiler, so a wrapper such as mpicxx brings its headers along.
Words wrappers_header_flags(const std::string& compiler) {
  if (compiler == Options().host_compiler) return {};
  std::optional<std::string> plan =
      toolchain::output_of({compiler, "-###", "-E", "-xc++", "/dev/null"});
  if (!plan) throw UserError("the host compiler '{}' is neither g++ nor Clang", compiler);
  Words flags;
  // The commands are the lines that begin with a blank.
  for (StringRef line : llvm::split(*plan, '\n')) {
    Words words = line.starts_with(' ') ? split_words(line, " ") : Words();
    for (size_t i = 1; i < words.size(); ++i) {
      if (words[i - 1] == "-I" || words[i - 1] == "-isystem")
        append(flags, {words[i - 1], words[i]});
    }
  }
  return flags;
}

/// What nvcc defines for every source that it compiles.
Words toolkit_flags(const Options& options) {
  Words flags = {
      "-D__NVCC__", "-D__HEDDLE__", fmt::format("-D__CUDACC_VER_MAJOR__={}", toolchain::kCudaMajor),
      fmt::format("-D__CUDACC_VER_MINOR__={}", toolchain::kCudaMinor), "-D__CUDACC_VER_BUILD__=0"};
  append(flags, options.preprocessor_flags);
  append(flags, {"-isystem", installation().headers(), "-isystem", installation().cccl_headers()});
  return flags;
}

}  // namespace

ClangFlags::ClangFlags(const Options& options, const std::string& source)
    : options_(options), source_(source) {
  std::string identity =
      fmt::format("{}\n{}\n{}", std::filesystem::absolute(source).string(),
                  options.goal == Goal::Objects ? options.output.value_or("") : "",
                  fmt::join(options.preprocessor_flags, "\n"));
  unit_id_ = fmt::format("{:016x}", llvm::xxh3_64bits(identity));
  sort_host_flags();
  append(language_flags_, wrappers_header_flags(options.host_compiler));
}

ClangFlags::ClangFlags(const Options& options, const ClangFlags& like)
    : options_(options),
      source_("/dev/null"),
      unit_id_("0"),
      language_flags_(like.language_flags_) {}

void ClangFlags::sort_host_flags() {
  std::vector<const char*> words;
  for (const std::string& flag : options_.host_flags) words.push_back(flag.c_str());
  unsigned missing_index = 0;
  unsigned missing_count = 0;
  llvm::opt::InputArgList flags = clang::getDriverOptTable().ParseArgs(
      words, missing_index, missing_count, llvm::opt::Visibility(clang::options::ClangOption));
  if (missing_count > 0) throw UserError("-Xcompiler {} needs a value", words[missing_index]);

  for (const llvm::opt::Arg* flag : flags) {
    const llvm::opt::Option& option = flag->getOption();
    if (option.matches(clang::options::OPT_UNKNOWN) ||
        option.hasFlag(clang::options::Unsupported)) {
      warn_of_host_compilers_flag(options_, words[flag->getIndex()]);
      continue;
    }
    // These are for the link step, and g++ could not link Clang's form of link-time optimization.
    if (option.matches(clang::options::OPT_INPUT) || option.hasFlag(clang::options::LinkerInput) ||
        flag->getSpelling().starts_with("-flto")) {
      continue;
    }
    llvm::opt::ArgStringList rendered;
    flag->render(flags, rendered);
    Words& sorted = changes_meaning(rendered.front()) ? language_flags_ : host_only_flags_;
    sorted.insert(sorted.end(), rendered.begin(), rendered.end());
  }
}

Words ClangFlags::common(unsigned target) const {
  std::vector<unsigned> architectures;
  architectures.reserve(options_.device.targets.size());
  for (unsigned each : options_.device.targets) architectures.push_back(each * 10);

  // Clang finds its own headers from the path of its driver, which need not exist.
  Words flags = {installation().llvm() / "bin" / "clang++", "-x", "cuda",
                 "-std=gnu++" + options_.standard};
  // Clang must neither look for NVIDIA's toolkit nor assume the launch interface of an old one.
  append(flags, {"-nocudainc", "-nocudalib", "--cuda-path=/nonexistent", "--no-offload-new-driver",
                 "-Xclang", "-target-sdk-version=12.4"});
  append(flags, {fmt::format("--cuda-gpu-arch=sm_{}", target),
                 fmt::format("--cuda-feature={}", kPtxFeature), "-Xclang",
                 "-fcuda-allow-variadic-functions",
                 // Both sides must give static kernels and variables the same names.
                 "-fuse-cuid=none", "-Xclang", "-cuid=" + unit_id_});
  // Programs pass a shuffle a variable that only its source lane has set. If arguments had to be
  // defined, the optimizer would make every lane take that lane's branch.
  append(flags, {"-Xclang", "-no-enable-noundef-analysis"});
  // A function that ends without returning its value is harmless under nvcc.
  append(flags, {"-fno-strict-return"});
  append(flags, {fmt::format("-D{}(...)=_Pragma(#__VA_ARGS__)", kPragmaMacro)});
  append(flags, {"-D__CUDACC__", "-D__CUDACC_EXTENDED_LAMBDA__", "-D__CUDACC_RELAXED_CONSTEXPR__",
                 fmt::format("-D__CUDA_ARCH_LIST__={}", fmt::join(architectures, ","))});
  if (options_.device.is_relocatable) append(flags, {"-fgpu-rdc", "-D__CUDACC_RDC__"});
  if (options_.device.is_debug) append(flags, {"-D__CUDACC_DEBUG__"});
  if (options_.device.is_fast_math)
    append(flags, {"-D__HEDDLE_FAST_MATH__", "-D__USE_FAST_MATH__"});
  append(flags, {"-include", installation().headers() / "cuda_runtime.h"});
  append(flags, toolkit_flags(options_));
  append(flags, language_flags_);
  append(flags, options_.warning_flags);
  append(flags, kLenientFlags);
  append(flags, {source_});
  return flags;
}

Words ClangFlags::for_host() const {
  Words flags = common(*options_.device.targets.rbegin());
  // The device code is attached later, so that all passes can run at once.
  append(flags, {"--cuda-host-only", "-ffp-contract=on", "-Xclang", "-fcuda-include-gpubinary",
                 "-Xclang", "/dev/null"});
  // This pass skips device code, so only the other can tell what is unused.
  append(flags, {"-Wno-unused", "-Wno-unused-parameter", "-Wno-unneeded-internal-declaration"});
  // Host code has only been tried with g++, which draws fewer conclusions from signed overflow.
  append(flags, {"-fwrapv"});
  if (options_.is_shared_library) append(flags, {"-fPIC"});
  // `heddle check` and `heddle profile` name the lines of calls. A later -g or -g0 overrides it.
  // The second flag keeps the linkage names by which an inlined stub is told from its caller.
  append(flags, {"-gline-tables-only", "-fdebug-info-for-profiling"});
  append(flags, host_only_flags_);
  return flags;
}

Words ClangFlags::for_device(unsigned target) const {
  const DeviceOptions& device = options_.device;
  Words flags = common(target);
  // No pass runs in Clang; -O2 makes it describe aliasing and lifetimes for those that run later.
  append(flags, {"--cuda-device-only", "-O2", "-gline-directives-only", "-fno-math-errno"});
  // Only the bitcode keeps the types and variables, for `heddle debug`.
  if (device.is_debug)
    append(flags, {"-g", "--cuda-noopt-device-debug", "-Xclang", "-debug-info-kind=standalone"});
  // A kernel may spin on a plain flag, so a loop without side effects must stay.
  append(flags, {"-fno-finite-loops"});
  // Plain `fast` would override the pragmas that protect the math library's argument reductions.
  append(flags,
         {device.fuses_multiply_add ? "-ffp-contract=fast-honor-pragmas" : "-ffp-contract=off"});
  if (wants_device_code_only(options_)) append(flags, {"-D__HEDDLE_DEVICE_CODE_ONLY__"});
  if (device.flushes_subnormals) append(flags, {"-fgpu-flush-denormals-to-zero"});
  return flags;
}

Words ClangFlags::for_prelude(unsigned target) const {
  Options general = options_;
  general.preprocessor_flags.clear();
  const Words& flags = options_.preprocessor_flags;
  for (size_t i = 1; i < flags.size(); i += 2) {
    if (flags[i - 1] == "-D" || flags[i - 1] == "-U")
      append(general.preprocessor_flags, {flags[i - 1], flags[i]});
  }
  return ClangFlags(general, *this).for_device(target);
}

Words ClangFlags::header_directories() const {
  Words directories;
  const Words& flags = options_.preprocessor_flags;
  for (size_t i = 1; i < flags.size(); i += 2) {
    if (flags[i - 1] == "-I" || flags[i - 1] == "-isystem") directories.push_back(flags[i]);
  }
  return directories;
}

Words host_compiler_command(const Options& options, const Input& source) {
  Words command = {options.host_compiler};
  if (source.language == Language::Cxx) append(command, {"-std=gnu++" + options.standard});
  if (options.is_shared_library) append(command, {"-fPIC"});
  append(command, toolkit_flags(options));
  append(command, options.host_flags);
  append(command, {"-x", source.language == Language::C ? "c" : "c++", source.path});
  return command;
}

}  // namespace heddle::cc
