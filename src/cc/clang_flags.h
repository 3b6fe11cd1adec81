// From nvcc's options to the command lines of Clang and of the host compiler.
#pragma once

#include <string>

#include "cc/options.h"

namespace heddle::cc {

/// Clang's command lines for the passes over one CUDA source.
class ClangFlags {
 public:
  /// Warns of each -Xcompiler flag that only g++ knows. Throws a UserError if neither does.
  ClangFlags(const Options& options, const std::string& source);

  Words for_host() const;
  Words for_device(unsigned target) const;

  /// As `for_device`, for an empty source and without what cannot change the prelude's meaning.
  Words for_prelude(unsigned target) const;
  /// The folders that `for_prelude` leaves out.
  Words header_directories() const;

  /// Tells this compilation from any other that may end up in the same program.
  const std::string& unit_id() const { return unit_id_; }

 private:
  ClangFlags(const Options& options, const ClangFlags& like);

  void sort_host_flags();
  Words common(unsigned target) const;

  const Options& options_;
  std::string source_;
  std::string unit_id_;
  Words host_only_flags_;
  /// Those of the host's flags that change what the source means.
  Words language_flags_;
};

/// As with -ptx and -cubin, where the host's side is some other program.
inline bool wants_device_code_only(const Options& options) {
  return options.goal == Goal::Ptx || options.goal == Goal::Container;
}

/// The host compiler's command for a C or C++ source, without the flags that choose the output.
Words host_compiler_command(const Options& options, const Input& source);

}  // namespace heddle::cc
