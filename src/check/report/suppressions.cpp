#include "check/report/suppressions.h"

#include <algorithm>

#include "observe/source_text.h"
#include "support/demangle.h"
#include "support/error.h"

namespace heddle::check {
namespace {

std::string_view trim(std::string_view text) {
  constexpr std::string_view kBlanks = " \t";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

/// Only `*` is special, since brackets and question marks occur in names.
bool matches_whole(std::string_view pattern, std::string_view text) {
  size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == text;
  if (!text.starts_with(pattern.substr(0, star))) return false;
  text.remove_prefix(star);
  pattern.remove_prefix(star + 1);
  while ((star = pattern.find('*')) != std::string_view::npos) {
    size_t found = text.find(pattern.substr(0, star));
    if (found == std::string_view::npos) return false;
    text.remove_prefix(found + star);
    pattern.remove_prefix(star + 1);
  }
  return text.ends_with(pattern);
}

/// With or without its parameters, template arguments and result type.
bool matches_function(std::string_view pattern, std::string_view name) {
  std::string_view bare = bare_name(name);
  std::string_view rest = name.substr(bare.data() - name.data());
  return !name.empty() &&
         std::ranges::any_of(std::array{name, bare, rest, rest.substr(0, rest.rfind('('))},
                             [&](std::string_view text) { return matches_whole(pattern, text); });
}

/// With or without its line, and without any number of its folders.
bool matches_file(const std::string& pattern, const container::Frame& frame) {
  return std::ranges::any_of(std::array{frame.file, fmt::format("{}:{}", frame.file, frame.line)},
                             [&](const std::string& text) {
                               return matches_whole(pattern, text) ||
                                      matches_whole("*/" + pattern, text);
                             });
}

}  // namespace

void Suppressions::read(std::string_view file_name, std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  for (unsigned number = 1; !text.empty(); ++number) {
    size_t end = std::min(text.find_first_of("\r\n"), text.size());
    std::string_view line = trim(text.substr(0, end));
    text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
    if (line.empty() || line.starts_with('#')) continue;

    size_t colon = line.find(':');
    std::string_view kind = trim(line.substr(0, colon));
    std::string_view pattern = colon == std::string_view::npos ? "" : trim(line.substr(colon + 1));
    if (pattern.empty())
      throw UserError("{}:{}: expected KIND:PATTERN, such as race:scan.cu", file_name, number);
    if (kind != "*" && !kind_named(kind))
      throw UserError("{}:{}: '{}' is no kind of finding", file_name, number,
                      observe::printable(kind));
    rules_.push_back({kind_named(kind), std::string(pattern)});
  }
}

bool Suppressions::Rule::matches(const Finding& finding) const {
  if (kind && kind != finding.kind) return false;
  return pattern == "*" || matches_function(pattern, finding.kernel) ||
         std::ranges::any_of(finding.locations, [&](const Location& location) {
           return std::ranges::any_of(location.chain, [&](const container::Frame& frame) {
             return matches_function(pattern, frame.function) || matches_file(pattern, frame);
           });
         });
}

void Suppressions::apply(Report& report) const {
  report.suppressed += std::erase_if(report.findings, [&](const Finding& finding) {
    return std::ranges::any_of(rules_, [&](const Rule& rule) { return rule.matches(finding); });
  });
}

}  // namespace heddle::check
