#include "md/script/words.h"

#include <algorithm>

#include "common/text.h"
#include "md/model/failure.h"

namespace md {
namespace {

constexpr std::string_view kBlanks = " \t\n\v\f";
constexpr std::string_view kTripleQuote = R"(""")";
constexpr size_t kNone = std::string_view::npos;

/// The quote mark with which `text` starts, if any.
std::string_view opening_quote(std::string_view text) {
  if (text.starts_with(kTripleQuote)) return kTripleQuote;
  return text.substr(0, text.starts_with('"') || text.starts_with('\'') ? 1 : 0);
}

/// The first `wanted` outside quotes, or else the first quote mark that is never closed.
size_t find_unquoted(std::string_view text, char wanted, size_t from = 0) {
  for (size_t place = from; place < text.size(); ++place) {
    if (text[place] == wanted) return place;
    const std::string_view quote = opening_quote(text.substr(place));
    if (quote.empty()) continue;
    const size_t closing = text.find(quote, place + quote.size());
    if (closing == kNone) return place;
    place = closing + quote.size() - 1;
  }
  return kNone;
}

size_t find_closing_parenthesis(std::string_view text, size_t opening) {
  int depth = 0;
  for (size_t place = opening; place < text.size(); ++place) {
    depth += (text[place] == '(') - (text[place] == ')');
    if (depth == 0) return place;
  }
  return kNone;
}

}  // namespace

std::vector<Line> split_commands(std::string_view script) {
  std::vector<Line> commands;
  const std::vector<std::string_view> lines = app::split_lines(script);
  for (size_t next = 0; next < lines.size();) {
    Line command{int(next + 1), ""};
    size_t comment = kNone;
    while (next < lines.size()) {
      command.text += lines[next++];
      comment = find_unquoted(command.text, '#');
      const size_t last = command.text.find_last_not_of(kBlanks);
      if (comment != kNone && command.text.compare(comment, 3, kTripleQuote) == 0) {
        command.text += '\n';
      } else if (last != kNone && command.text[last] == '&') {
        command.text.resize(last);  // As in LAMMPS, this continues a comment too.
      } else {
        break;
      }
    }
    if (comment < command.text.size() && command.text[comment] == '#') command.text.resize(comment);
    command.text.resize(command.text.find_last_not_of(kBlanks) + 1);
    if (!command.text.empty()) commands.push_back(std::move(command));
  }
  return commands;
}

std::string substitute(std::string text,
                       const std::function<std::string(const std::string&, bool)>& expand) {
  constexpr int kMostSubstitutions = 10000;
  size_t dollar = 0;
  // A value may itself hold a `$`, so the search goes on from where the value starts.
  for (int count = 0; (dollar = find_unquoted(text, '$', dollar)) != kNone; ++count) {
    if (text[dollar] != '$') {
      ++dollar;
      continue;
    }
    if (count == kMostSubstitutions) reject("a variable expands to itself without end");
    if (dollar + 1 == text.size()) reject("a name must follow `$`");
    const char opening = text[dollar + 1];
    const bool is_enclosed = opening == '{' || opening == '(';
    const size_t last = opening == '{'   ? text.find('}', dollar)
                        : opening == '(' ? find_closing_parenthesis(text, dollar + 1)
                                         : dollar + 1;
    if (last == kNone) reject("`${}` is never closed", opening);
    const std::string inner =
        is_enclosed ? text.substr(dollar + 2, last - dollar - 2) : std::string(1, opening);
    text.replace(dollar, last + 1 - dollar, expand(inner, opening == '('));
  }
  return text;
}

std::vector<std::string> split_quoted(std::string_view command) {
  std::vector<std::string> words;
  while (true) {
    command.remove_prefix(std::min(command.find_first_not_of(kBlanks), command.size()));
    if (command.empty()) return words;
    const std::string_view quote = opening_quote(command);
    command.remove_prefix(quote.size());
    const size_t end = quote.empty() ? std::min(command.find_first_of(kBlanks), command.size())
                                     : command.find(quote);
    if (end == kNone) reject("a {} is never closed", quote);
    words.emplace_back(command.substr(0, end));
    command.remove_prefix(end + quote.size());
    if (!command.empty() && kBlanks.find(command[0]) == kNone)
      reject("a blank must follow a closing quote");
  }
}

}  // namespace md
