// The table of nvcc's flags, which drives both the parser and --help.
#pragma once

#include <span>
#include <string_view>

#include "cc/options.h"

namespace heddle::cc {

struct Flag {
  std::string_view long_name;   ///< Follows two hyphens.
  std::string_view short_name;  ///< Follows one.
  /// The value's name in the help; empty for a flag that takes none.
  std::string_view value;
  /// Empty for a flag that is accepted and means nothing here.
  std::string_view help;
  /// Throws a UserError that says what is wrong with the value.
  void (*apply)(Options& options, const std::string& value) = nullptr;
};

std::span<const Flag> all_flags();

/// Splits at unquoted `separators` and removes quotes and backslashes, as a shell would.
Words split_words(std::string_view text, std::string_view separators);

/// A list of paths, unless the commas are part of one path's name.
Words split_paths(const std::string& value);

}  // namespace heddle::cc
