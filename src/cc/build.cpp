#include "cc/build.h"

#include <unistd.h>

#include <cstring>

#include "cc/cuda_source.h"
#include "cc/device_link.h"
#include "cc/host_link.h"
#include "support/error.h"
#include "toolchain/files.h"
#include "toolchain/installation.h"
#include "toolchain/process.h"

namespace heddle::cc {
namespace {

namespace fs = std::filesystem;
using toolchain::append;
using toolchain::write_file;

bool has_output_per_source(Goal goal) {
  return goal != Goal::Program && goal != Goal::DeviceLink && goal != Goal::Archive;
}

void check_input(const Options& options, const Input& input) {
  std::error_code ignored;
  if (access(input.path.c_str(), R_OK) != 0) {
    throw UserError("cannot read '{}': {}", input.path, std::strerror(errno));
  }
  if (fs::is_directory(input.path, ignored)) throw UserError("'{}' is a folder", input.path);
  if (input.language == Language::Unknown) {
    throw UserError("the name of '{}' does not tell its language; add -x cu", input.path);
  }
  if (options.output && fs::equivalent(*options.output, input.path, ignored)) {
    throw UserError("the output would overwrite the input '{}'", input.path);
  }
  bool needs_cuda = options.goal == Goal::Ptx || options.goal == Goal::Container;
  if (needs_cuda && input.language != Language::Cuda)
    throw UserError("'{}' is not CUDA source", input.path);
  if (has_output_per_source(options.goal) && input.language == Language::LinkerInput) {
    throw UserError("'{}' is for the linker, but nothing is being linked", input.path);
  }
}

void check_request(const Options& options) {
  if (options.inputs.empty()) throw UserError("no input files; see heddle cc --help");
  for (const Input& input : options.inputs) check_input(options, input);
  if (has_output_per_source(options.goal) && options.inputs.size() > 1 &&
      (options.output || options.dependencies.file)) {
    throw UserError("-o and -MF name one file, but each of {} sources has its own",
                    options.inputs.size());
  }
  if (options.goal == Goal::Ptx && options.device.targets.size() > 1) {
    throw UserError("-ptx needs a single target; -fatbin holds several");
  }
}

class Build {
 public:
  explicit Build(const Options& options) : options_(options) {}

  int run() {
    int status = 0;
    if (has_output_per_source(options_.goal)) {
      for (const Input& input : options_.inputs) translate(input, options_.goal, output_for(input));
    } else {
      status = combine();
    }
    if (options_.input_list && are_all_inputs_known_) write_input_list(*options_.input_list);
    return status;
  }

 private:
  std::string output_or(const fs::path& default_name) const {
    return options_.output.value_or(options_.output_directory / default_name);
  }

  static fs::path renamed(const Input& source, const char* extension) {
    return fs::path(source.path).filename().replace_extension(extension);
  }

  std::string output_for(const Input& source) const {
    switch (options_.goal) {
      case Goal::Objects: return output_or(renamed(source, ".o"));
      case Goal::Ptx: return output_or(renamed(source, ".ptx"));
      case Goal::Container: return output_or(renamed(source, options_.container_extension));
      case Goal::Dependencies:
        return options_.dependencies.file.value_or(options_.output.value_or("-"));
      default: return options_.output.value_or("-");
    }
  }

  /// Prints a step under -v, and says whether to take it.
  bool announce(const Words& step) const {
    if (options_.is_verbose) fmt::print(stderr, "#$ {}\n", toolchain::quote_command(step));
    return !options_.is_dry_run;
  }

  void execute(const Words& command) const {
    if (announce(command) && toolchain::run_command(command) != 0) throw StepFailed();
  }

  /// Where the rule for `make` goes, and its target unless -MT names one.
  struct Rule {
    std::string path;
    std::string target;
  };

  std::optional<Rule> rule_for(const Input& source, const std::string& output) const {
    const DependencyOptions& wanted = options_.dependencies;
    std::string object = options_.output_directory / renamed(source, ".o");
    if (options_.goal == Goal::Dependencies) return Rule{output, object};
    if (!wanted.while_compiling) return std::nullopt;
    fs::path target = has_output_per_source(options_.goal) && output != "-"
                          ? output
                          : output_or(renamed(source, ".o"));
    return Rule{wanted.file.value_or(fs::path(target).replace_extension(".d")), target};
  }

  void translate(const Input& source, Goal goal, const std::string& output) {
    if (source.language == Language::Cuda) {
      translate_cuda(source, goal, output);
    } else {
      translate_with_host_compiler(source, goal, output);
    }
  }

  void translate_cuda(const Input& input, Goal goal, const std::string& output) {
    Words step = {"compile-cuda", input.path, "-o", output};
    for (unsigned target : options_.device.targets)
      append(step, {"-arch", fmt::format("compute_{}", target)});
    if (!announce(step)) return;

    CudaSource source(options_, input.path);
    switch (goal) {
      case Goal::Ptx: write_file(output, source.compile_device_code().ptx().front().bytes); break;
      case Goal::Container: write_file(output, source.compile_device_code().to_container()); break;
      case Goal::Preprocessed: source.write_preprocessed(output); break;
      case Goal::Dependencies: source.scan_dependencies(); break;
      default: write_file(output, source.compile_object());
    }
    if (std::optional<Rule> rule = rule_for(input, output)) {
      write_file(rule->path, source.dependencies().make_rule(options_.dependencies, rule->target));
    }
    inputs_.merge(source.dependencies());
  }

  void translate_with_host_compiler(const Input& source, Goal goal, const std::string& output) {
    Words command = host_compiler_command(options_, source);
    if (goal != Goal::Dependencies)
      append(command, {goal == Goal::Preprocessed ? "-E" : "-c", "-o", output});
    if (std::optional<Rule> rule = rule_for(source, output)) {
      const DependencyOptions& wanted = options_.dependencies;
      std::string mode = wanted.with_system_headers ? "-M" : "-MM";
      append(command, {goal == Goal::Dependencies ? mode : mode + "D", "-MF", rule->path});
      for (const std::string& target : wanted.targets) append(command, {"-MT", target});
      if (wanted.targets.empty()) append(command, {"-MQ", rule->target});
      if (wanted.with_phony_targets) append(command, {"-MP"});
    }
    execute(command);
    are_all_inputs_known_ = false;
  }

  int combine() {
    toolchain::ScratchDirectory scratch;
    Words objects;
    for (const Input& input : options_.inputs) {
      if (input.language == Language::LinkerInput) {
        objects.push_back(input.path);
        continue;
      }
      // An archive's members keep their names, so each has a folder of its own.
      fs::path folder = scratch.path() / std::to_string(objects.size());
      fs::create_directory(folder);
      objects.push_back(folder / renamed(input, ".o"));
      translate(input, Goal::Objects, objects.back());
    }

    if (options_.goal == Goal::Archive) {
      make_archive(objects, scratch.path() / "library.a");
    } else if (options_.goal == Goal::DeviceLink) {
      std::string output = output_or("a_dlink.o");
      if (!device_link(objects, output) && !options_.is_dry_run)
        write_file(output, make_empty_object());
    } else {
      return make_program(std::move(objects), scratch.path() / "device-link.o");
    }
    return 0;
  }

  /// Returns whether there was anything to link.
  bool device_link(Words inputs, const std::string& output) {
    if (!announce({"device-link", "-o", output})) return false;
    append(inputs, find_static_libraries(options_));
    std::optional<std::string> object = link_device_code(inputs, options_.device.embeds_bitcode);
    if (object) write_file(output, *object);
    return object.has_value();
  }

  /// `ar` adds to an archive that exists, so it works on a new one.
  void make_archive(const Words& objects, const std::string& draft) {
    Words command = {"ar", "qcs", draft};
    append(command, objects);
    execute(command);
    if (std::optional<std::string> bytes = toolchain::read_file(draft))
      write_file(output_or("a.a"), *bytes);
  }

  int make_program(Words objects, const std::string& device_object) {
    if (options_.links_device_code && device_link(objects, device_object))
      objects.push_back(device_object);
    std::string program = output_or("a.out");
    execute(host_link_command(options_, objects, program));
    if (!options_.runs_program) return 0;
    Words command = {fs::absolute(program)};
    append(command, options_.program_arguments);
    return announce(command) ? toolchain::run_command(command) : 0;
  }

  void write_input_list(const std::string& path) {
    const toolchain::Installation& heddle = toolchain::installation();
    inputs_.add_consulted(heddle.compiler());
    inputs_.add_consulted(heddle.libraries() / "libheddle-runtime.a");
    for (const Input& input : options_.inputs) inputs_.add_consulted(input.path);
    for (const std::string& file : options_.options_files) inputs_.add_consulted(file);
    for (const std::string& library : find_static_libraries(options_))
      inputs_.add_consulted(library);
    write_file(path, inputs_.list_consulted());
  }

  const Options& options_;
  Dependencies inputs_;
  bool are_all_inputs_known_ = true;
};

}  // namespace

int build(const Options& options) {
  check_request(options);
  return Build(options).run();
}

}  // namespace heddle::cc
