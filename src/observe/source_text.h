#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "container/call_chains.h"

namespace heddle::observe {

/// The user's source files, each read once.
class SourceText {
 public:
  /// Empty if the file cannot be read. The first is line 1.
  const std::vector<std::string>& lines(const std::string& file);

  std::optional<std::string_view> line(const std::string& file, uint32_t number);

  /// "   19 | out[j] = tile[x][y];\n", safe for a terminal, or nothing if there is no such line.
  std::string quote(const std::string& file, uint32_t number);

 private:
  std::map<std::string, std::vector<std::string>> files_;
};

/// Relative to the working directory, if it is below that.
std::string display_path(const std::string& file);

/// "file:line", or the file alone if the line is unknown. Safe for a terminal.
std::string position_of(const container::Frame& frame);

/// With control characters replaced, so that they cannot command a terminal.
std::string printable(std::string_view text);

}  // namespace heddle::observe
