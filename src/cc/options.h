// What a command line in nvcc's style asks for.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace heddle::cc {

using Words = std::vector<std::string>;

enum class Goal {
  Program,
  Objects,
  DeviceLink,
  Archive,
  Ptx,
  Container,
  Preprocessed,
  Dependencies,
  Help,
  Version,
  TargetList,
  CodeList,
};

enum class Language { Cuda, Cxx, C, LinkerInput, Unknown };

struct Input {
  std::string path;
  Language language;
};

enum class RuntimeLinkage { Static, Shared, None };

/// The rule for `make` that lists the headers of a source.
struct DependencyOptions {
  bool while_compiling = false;
  bool with_system_headers = true;
  bool with_phony_targets = false;
  std::optional<std::string> file;
  Words targets;
};

struct DeviceOptions {
  /// Compute capabilities; never empty.
  std::set<unsigned> targets;
  bool is_relocatable = false;
  bool is_debug = false;
  bool is_fast_math = false;
  bool fuses_multiply_add = true;
  bool flushes_subnormals = false;
  bool is_division_precise = true;
  bool is_root_precise = true;
  bool embeds_bitcode = true;
};

struct Options {
  Goal goal = Goal::Program;
  std::vector<Input> inputs;
  Words options_files;
  std::optional<Language> forced_language;
  std::optional<std::string> output;
  std::string output_directory;
  const char* container_extension = ".fatbin";
  DependencyOptions dependencies;
  DeviceOptions device;

  /// -I, -D and the like, in the syntax that Clang and g++ share. Each takes two words.
  Words preprocessor_flags;
  std::string standard = "17";
  /// For host code alone: -O, -g and all of -Xcompiler.
  Words host_flags;
  /// For CUDA source alone, in Clang's syntax.
  Words warning_flags;
  std::string host_compiler = "g++";

  Words library_directories;
  Words libraries;
  Words linker_flags;
  RuntimeLinkage runtime = RuntimeLinkage::Static;
  bool is_shared_library = false;
  bool links_device_code = true;

  bool runs_program = false;
  Words program_arguments;
  bool is_verbose = false;
  bool is_dry_run = false;
  /// Where to leave each source's PTX.
  std::optional<std::string> keep_directory;
  /// Where to list every path that the result depends on, for `heddle run`.
  std::optional<std::string> input_list;

  bool forwards_unknown_flags = false;
  bool warns_of_targets = true;
  bool is_quiet = false;
  /// Remarks on the command line itself.
  Words warnings;
};

/// Throws a UserError for a flag that is unknown or misused.
Options parse_options(const Words& arguments);

/// The text of --help.
std::string describe_options();

}  // namespace heddle::cc
