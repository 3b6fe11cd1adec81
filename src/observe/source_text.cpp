#include "observe/source_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "toolchain/files.h"

namespace heddle::observe {

namespace fs = std::filesystem;

const std::vector<std::string>& SourceText::lines(const std::string& file) {
  auto [entry, is_new] = files_.try_emplace(file);
  std::error_code ignored;
  if (!is_new || !fs::is_regular_file(file, ignored)) return entry->second;
  std::istringstream text(toolchain::read_file(file).value_or(""));
  for (std::string line; std::getline(text, line);) {
    if (line.ends_with('\r')) line.pop_back();
    entry->second.push_back(line);
  }
  return entry->second;
}

std::optional<std::string_view> SourceText::line(const std::string& file, uint32_t number) {
  if (number == 0 || number > lines(file).size()) return std::nullopt;
  return lines(file)[number - 1];
}

std::string SourceText::quote(const std::string& file, uint32_t number) {
  constexpr size_t kLongest = 200;
  std::optional<std::string_view> text = line(file, number);
  if (!text) return "";
  text->remove_prefix(std::min(text->find_first_not_of(" \t"), text->size()));
  return fmt::format("{:5} | {}{}\n", number, printable(text->substr(0, kLongest)),
                     text->size() > kLongest ? "..." : "");
}

std::string display_path(const std::string& file) {
  std::error_code error;
  std::string folder = (fs::current_path(error) / "").string();
  return !error && folder != "/" && file.starts_with(folder) ? file.substr(folder.size()) : file;
}

std::string position_of(const container::Frame& frame) {
  std::string file = printable(display_path(frame.file));
  return frame.line == 0 ? file : fmt::format("{}:{}", file, frame.line);
}

std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace(result, '\t', ' ');
  std::ranges::replace_if(result, [](unsigned char c) { return c < ' ' || c == '\x7f'; }, '?');
  return result;
}

}  // namespace heddle::observe
