// fmt::format, with its machinery compiled once instead of in every file that uses it.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

namespace md {

std::string format_arguments(fmt::string_view format, fmt::format_args arguments);

template <class... Values>
std::string formatted(fmt::format_string<Values...> format, Values&&... values) {
  return format_arguments(format, fmt::make_format_args(values...));
}

template <class Words>
std::string joined(const Words& words, std::string_view separator) {
  std::string text;
  for (std::string_view word : words) text.append(text.empty() ? "" : separator).append(word);
  return text;
}

}  // namespace md
