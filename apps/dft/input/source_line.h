// Where in a user's file something was written.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace dft {

struct SourceLine {
  std::string file;
  int number = 0;

  /// Throws "FILE:LINE: message".
  [[noreturn]] void fail(std::string_view message) const;
  /// The word as a number, which may have Fortran's exponent letter. `what` names it in an error.
  double real(std::string_view word, std::string_view what) const;
};

/// A word of the user's, fit to print whatever the file held.
std::string in_quotes(std::string_view word);

}  // namespace dft
