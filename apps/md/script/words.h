// From the text of a script to the words of its commands.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace md {

struct Line {
  int number;  ///< Of its first line in the file.
  std::string text;
};

/// Joins lines that end in `&` or lie within triple quotes, and drops comments and blank lines.
std::vector<Line> split_commands(std::string_view script);

/// Replaces `$x`, `${name}` and `$(formula)` outside quotes. `expand` gets the name or the formula.
std::string substitute(
    std::string text,
    const std::function<std::string(const std::string&, bool is_formula)>& expand);

/// Splits at blanks. What is in quotes is one word, without them.
std::vector<std::string> split_quoted(std::string_view command);

}  // namespace md
