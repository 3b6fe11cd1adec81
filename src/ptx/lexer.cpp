#include "ptx/lexer.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "ptx/parse.h"
#include "support/error.h"

namespace heddle::ptx {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

bool is_word(char c) {
  static constexpr std::array<bool, 256> kTable = [] {
    std::array<bool, 256> table{};
    for (char letter = 'a'; letter <= 'z'; ++letter)
      table[letter] = table[letter - 'a' + 'A'] = true;
    for (char other : std::string_view("0123456789_$")) table[other] = true;
    return table;
  }();
  return kTable[static_cast<unsigned char>(c)];
}

const char* skip_word(const char* cursor) {
  while (is_word(*cursor)) ++cursor;
  return cursor;
}

const char* skip_suffixes(const char* cursor) {
  while (true) {
    if (cursor[0] == '.' && is_word(cursor[1])) {
      cursor = skip_word(cursor + 1);
    } else if (cursor[0] == ':' && cursor[1] == ':') {
      cursor = skip_word(cursor + 2);
    } else {
      return cursor;
    }
  }
}

const char* skip_number(const char* begin) {
  const char* cursor = begin;
  while (is_digit(*cursor) || *cursor == '.') ++cursor;
  bool has_signed_exponent =
      (*cursor == 'e' || *cursor == 'E') && (cursor[1] == '+' || cursor[1] == '-');
  return skip_word(has_signed_exponent ? cursor + 2 : cursor);
}

std::string_view line_of(std::string_view text, uint32_t line) {
  for (; line > 1; --line) text.remove_prefix(text.find('\n') + 1);
  return text.substr(0, text.find('\n'));
}

}  // namespace

Lexer::Nested::Nested(Lexer& lexer) : lexer_(lexer) {
  if (++lexer.depth_ > kMaxNesting)
    lexer.fail(fmt::format("nested more than {} deep", kMaxNesting));
}

Lexer::Lexer(const std::string& text) : text_(text), cursor_(text.c_str()) {
  if (text.starts_with(kByteOrderMark)) cursor_ += kByteOrderMark.size();
  advance();
}

void Lexer::advance() {
  previous_line_ = token_.line;
  skip_blanks_and_comments();
  const char* begin = cursor_;
  token_.line = line_;
  token_.kind = scan();
  token_.text = {begin, cursor_};
}

void Lexer::skip_blanks_and_comments() {
  while (true) {
    while (is_blank(*cursor_)) line_ += *cursor_++ == '\n';
    if (cursor_[0] != '/') return;
    if (cursor_[1] == '/') {
      cursor_ += std::strcspn(cursor_, "\n");
    } else if (cursor_[1] == '*') {
      size_t end = text_.find("*/", cursor_ + 2 - text_.data());
      if (end == std::string_view::npos) fail_at(line_, "this comment never ends");
      line_ += std::count(cursor_, &text_[end], '\n');
      cursor_ = &text_[end] + 2;
    } else {
      return;
    }
  }
}

Token::Kind Lexer::scan() {
  char first = *cursor_;
  if (first == '\0') {
    if (text_.find_first_not_of('\0', cursor_ - text_.data()) == std::string_view::npos)
      return Token::End;
    fail_at(line_, "a NUL character in the text");
  }
  char second = cursor_[1];
  if (is_digit(first) || (first == '.' && is_digit(second))) {
    cursor_ = skip_number(cursor_);
    return Token::Number;
  }
  if (is_word(first) || (first == '%' && is_word(second))) {
    cursor_ = skip_suffixes(skip_word(cursor_ + 1));
    return Token::Name;
  }
  ++cursor_;
  if (first == '.' && is_word(second)) {
    cursor_ = skip_word(cursor_);
    return Token::Directive;
  }
  if (first == '"') {
    for (bool escaped = false; escaped || *cursor_ != '"'; ++cursor_) {
      if (*cursor_ == '\0' || *cursor_ == '\n') fail_at(line_, "this string never ends");
      escaped = !escaped && *cursor_ == '\\';
    }
    ++cursor_;
    return Token::String;
  }
  bool is_doubled = second == first && std::strchr("<>&|", first) != nullptr;
  bool is_comparison = second == '=' && std::strchr("<>=!", first) != nullptr;
  if (is_doubled || is_comparison) ++cursor_;
  return Token::Symbol;
}

void Lexer::fail_at(uint32_t line, std::string_view problem) const {
  std::string place = function_.empty() ? "" : fmt::format(", in {}", function_);
  std::string source = excerpt(line_of(text_, line));
  throw UserError("PTX line {}{}: {}{}{}", line, place, problem, source.empty() ? "" : ": ",
                  source);
}

void Lexer::fail_expecting(std::string_view description) const {
  if (at(Token::End)) fail(fmt::format("expected {} before the end of the text", description));
  fail_at(token_.line,
          fmt::format("expected {} but found '{}'", description, excerpt(token_.text)));
}

std::string excerpt(std::string_view text) {
  constexpr size_t kLongest = 200;
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    if (result.size() >= kLongest) return result + "...";
    if (text.substr(i).starts_with("//")) {
      i = std::min(text.find('\n', i), text.size()) - 1;
    } else if (!is_blank(text[i])) {
      result += text[i] > ' ' && text[i] <= '~' ? text[i] : '?';
    } else if (!result.empty() && result.back() != ' ') {
      result += ' ';
    }
  }
  if (result.ends_with(' ')) result.pop_back();
  return result;
}

}  // namespace heddle::ptx
