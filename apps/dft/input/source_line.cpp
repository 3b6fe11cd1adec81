#include "dft/input/source_line.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/error.h"
#include "common/text.h"

namespace dft {

void SourceLine::fail(std::string_view message) const {
  throw app::Error(fmt::format("{}:{}: {}", file, number, message));
}

double SourceLine::real(std::string_view word, std::string_view what) const {
  std::string spelling(word);
  std::ranges::replace_if(spelling, [](char c) { return c == 'D' || c == 'd'; }, 'e');
  std::optional<double> value = app::parse_real(spelling);
  if (!value) fail(fmt::format("expected a number for {}, not {}", what, in_quotes(word)));
  return *value;
}

std::string in_quotes(std::string_view word) {
  constexpr size_t kLongest = 40;
  std::string text = "'";
  for (unsigned char c : word.substr(0, kLongest)) {
    text += c >= ' ' && c <= '~' ? std::string(1, c) : fmt::format("\\x{:02x}", c);
  }
  return text + (word.size() > kLongest ? "...'" : "'");
}

}  // namespace dft
