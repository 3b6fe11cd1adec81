#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace heddle::ptx {

struct Token {
  enum Kind : uint8_t {
    Name,       ///< With all its suffixes: `%tid.x`, `ld.shared::cta.u32`.
    Directive,  ///< One dotted word: `.reg`.
    Number,
    String,  ///< With its quotes.
    Symbol,
    End,
  };

  Kind kind = End;
  uint32_t line = 1;
  std::string_view text;
};

/// A stream of tokens with one of look-ahead. It also words the parser's errors.
class Lexer {
 public:
  /// Counts a level of recursion against kMaxNesting while it lives.
  class Nested {
   public:
    explicit Nested(Lexer& lexer);
    Nested(const Nested&) = delete;
    ~Nested() { --lexer_.depth_; }

   private:
    Lexer& lexer_;
  };

  explicit Lexer(const std::string& text);

  const Token& peek() const { return token_; }
  bool at(std::string_view text) const { return token_.text == text; }
  bool at(Token::Kind kind) const { return token_.kind == kind; }

  Token next() {
    Token token = token_;
    advance();
    return token;
  }

  bool accept(std::string_view text) {
    if (!at(text)) return false;
    advance();
    return true;
  }

  void expect(std::string_view text) {
    if (!accept(text)) fail_expecting("'" + std::string(text) + "'");
  }

  std::string_view expect(Token::Kind kind, std::string_view description) {
    if (!at(kind)) fail_expecting(description);
    return next().text;
  }

  /// Errors name this function until another is set. Empty at module scope.
  void set_function(std::string_view name) { function_ = name; }

  [[noreturn]] void fail_at(uint32_t line, std::string_view problem) const;
  /// Blames the token last taken.
  [[noreturn]] void fail(std::string_view problem) const { fail_at(previous_line_, problem); }
  [[noreturn]] void fail_expecting(std::string_view description) const;

 private:
  void advance();
  void skip_blanks_and_comments();
  Token::Kind scan();

  std::string_view text_;
  /// The NUL after the text stops every scan, so none checks for the end.
  const char* cursor_;
  uint32_t line_ = 1;
  uint32_t previous_line_ = 1;
  unsigned depth_ = 0;
  Token token_;
  std::string_view function_;
};

/// Text that is safe to show in a message: short, printable, and on one line without comments.
std::string excerpt(std::string_view text);

}  // namespace heddle::ptx
