#include "support/environment.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "support/error.h"

namespace heddle {
namespace {

std::string_view trim(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

}  // namespace

std::optional<std::string> environment_text(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::optional<int64_t> environment_number(const char* name, int64_t least, int64_t most) {
  std::optional<std::string> text = environment_text(name);
  if (!text) return std::nullopt;
  std::string_view digits = trim(*text);
  int64_t value = 0;
  auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (error != std::errc() || end != digits.end() || value < least || value > most) {
    throw UserError("{} is '{}', but must be a whole number from {} to {}", name, *text, least,
                    most);
  }
  return value;
}

std::vector<std::string> environment_list(const char* name) {
  std::string text = environment_text(name).value_or("");
  std::vector<std::string> items;
  for (size_t begin = 0; begin < text.size();) {
    size_t end = std::min(text.find(',', begin), text.size());
    std::string_view item = trim(std::string_view(text).substr(begin, end - begin));
    if (!item.empty()) items.emplace_back(item);
    begin = end + 1;
  }
  return items;
}

}  // namespace heddle
