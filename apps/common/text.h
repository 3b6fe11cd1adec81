// Text files as people save them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace app {

/// Lines may end in LF, CRLF or CR, and the last in nothing. A byte-order mark is dropped.
std::vector<std::string_view> split_lines(std::string_view text);

/// What lies between runs of spaces and tabs.
std::vector<std::string_view> split_words(std::string_view line);

/// Nothing unless the whole word is a finite number. A leading plus is allowed.
std::optional<double> parse_real(std::string_view word);
std::optional<int64_t> parse_integer(std::string_view word);

}  // namespace app
