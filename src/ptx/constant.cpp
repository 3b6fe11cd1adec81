#include "ptx/constant.h"

#include <bit>
#include <charconv>

#include "support/dim3.h"
#include "support/error.h"

namespace heddle::ptx {
namespace {

struct Constant {
  Operand::Kind kind = Operand::Integer;
  uint64_t bits = 0;
  bool is_unsigned = false;
};

Constant from_double(double value) { return {Operand::Float64, std::bit_cast<uint64_t>(value)}; }
Constant from_bool(bool value) { return {Operand::Integer, value}; }

double to_double(Operand::Kind kind, uint64_t bits) {
  if (kind == Operand::Float64) return std::bit_cast<double>(bits);
  if (kind == Operand::Float32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  return static_cast<double>(static_cast<int64_t>(bits));
}

template <class T, class... Base>
T read_digits(const Lexer& lexer, std::string_view digits, Base... base) {
  T value{};
  auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base...);
  if (error != std::errc() || end != digits.end()) lexer.fail("a malformed or too large number");
  return value;
}

Constant parse_literal(Lexer& lexer) {
  std::string_view text = lexer.expect(Token::Number, "a number");
  int prefix = text.size() > 1 && text[0] == '0' ? text[1] | 0x20 : 0;
  if (prefix == 'f' && text.size() == 10)
    return {Operand::Float32, read_digits<uint64_t>(lexer, text.substr(2), 16)};
  if (prefix == 'd' && text.size() == 18)
    return {Operand::Float64, read_digits<uint64_t>(lexer, text.substr(2), 16)};
  if (prefix != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
    return from_double(read_digits<double>(lexer, text));
  }
  bool is_unsigned = text.ends_with('U');
  if (is_unsigned) text.remove_suffix(1);
  int base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : prefix != 0 ? 8 : 10;
  if (base == 16 || base == 2) text.remove_prefix(2);
  auto bits = read_digits<uint64_t>(lexer, text, base);
  return {Operand::Integer, bits, is_unsigned || bits > INT64_MAX};
}

/// Zero for a token that is no binary operator.
int precedence_of(std::string_view token) {
  if (token == "," || token == ";" || token == "]") return 0;  // By far the most common.
  constexpr std::pair<std::string_view, int> kOperators[] = {
      {"||", 1}, {"&&", 2}, {"|", 3}, {"^", 4},  {"&", 5},  {"==", 6},
      {"!=", 6}, {"<", 7},  {">", 7}, {"<=", 7}, {">=", 7}, {"<<", 8},
      {">>", 8}, {"+", 9},  {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10}};
  for (auto [text, precedence] : kOperators) {
    if (text == token) return precedence;
  }
  return 0;
}

Constant apply_to_doubles(const Lexer& lexer, std::string_view op, double a, double b) {
  if (op == "+") return from_double(a + b);
  if (op == "-") return from_double(a - b);
  if (op == "*") return from_double(a * b);
  if (op == "/") return from_double(a / b);
  lexer.fail(fmt::format("'{}' needs integers", op));
}

Constant apply(const Lexer& lexer, std::string_view op, Constant left, Constant right) {
  if (left.kind != Operand::Integer || right.kind != Operand::Integer) {
    return apply_to_doubles(lexer, op, to_double(left.kind, left.bits),
                            to_double(right.kind, right.bits));
  }
  uint64_t a = left.bits;
  uint64_t b = right.bits;
  auto signed_a = static_cast<int64_t>(a);
  auto signed_b = static_cast<int64_t>(b);
  bool is_unsigned = left.is_unsigned || right.is_unsigned;
  bool less = is_unsigned ? a < b : signed_a < signed_b;
  auto integer = [&](uint64_t bits) { return Constant{Operand::Integer, bits, is_unsigned}; };

  if (op == "+") return integer(a + b);
  if (op == "-") return integer(a - b);
  if (op == "*") return integer(a * b);
  if (op == "&") return integer(a & b);
  if (op == "|") return integer(a | b);
  if (op == "^") return integer(a ^ b);
  if (op == "<<") return integer(a << (b & 63));
  if (op == ">>") return integer(left.is_unsigned ? a >> (b & 63) : signed_a >> (b & 63));
  if (op == "&&") return from_bool(a != 0 && b != 0);
  if (op == "||") return from_bool(a != 0 || b != 0);
  if (op == "==") return from_bool(a == b);
  if (op == "!=") return from_bool(a != b);
  if (op == "<") return from_bool(less);
  if (op == "<=") return from_bool(less || a == b);
  if (op == ">") return from_bool(!less && a != b);
  if (op == ">=") return from_bool(!less);
  if (b == 0) lexer.fail("division by zero in a constant");
  if (op == "%") return integer(a % b);
  if (is_unsigned) return integer(a / b);
  return integer(signed_b == -1 ? -a : signed_a / signed_b);
}

Constant parse_conditional(Lexer& lexer);

Constant parse_unary(Lexer& lexer) {
  if (lexer.at(Token::Number)) return parse_literal(lexer);
  Lexer::Nested nested(lexer);
  if (lexer.accept("WARP_SZ")) return {Operand::Integer, kWarpSize};
  if (lexer.accept("+")) return parse_unary(lexer);
  if (lexer.accept("-")) {
    Constant value = parse_unary(lexer);
    if (value.kind == Operand::Integer) return {value.kind, -value.bits, value.is_unsigned};
    return {value.kind, value.bits ^ uint64_t{1} << (value.kind == Operand::Float32 ? 31 : 63)};
  }
  if (lexer.accept("!")) return apply(lexer, "==", parse_unary(lexer), {});
  if (lexer.accept("~"))
    return apply(lexer, "^", parse_unary(lexer), {Operand::Integer, UINT64_MAX, true});
  if (!lexer.accept("(")) lexer.fail_expecting("an operand");
  if (lexer.at(".s64") || lexer.at(".u64")) {
    bool is_unsigned = lexer.next().text == ".u64";
    lexer.expect(")");
    Constant value = parse_unary(lexer);
    return {value.kind, value.bits, is_unsigned};
  }
  Constant value = parse_conditional(lexer);
  lexer.expect(")");
  return value;
}

Constant parse_binary(Lexer& lexer, int weakest) {
  Constant left = parse_unary(lexer);
  while (true) {
    int precedence = precedence_of(lexer.peek().text);
    if (precedence < weakest) return left;
    std::string_view op = lexer.next().text;
    left = apply(lexer, op, left, parse_binary(lexer, precedence + 1));
  }
}

Constant parse_conditional(Lexer& lexer) {
  Constant condition = parse_binary(lexer, 1);
  if (!lexer.accept("?")) return condition;
  Lexer::Nested nested(lexer);
  Constant if_true = parse_conditional(lexer);
  lexer.expect(":");
  Constant if_false = parse_conditional(lexer);
  return condition.bits != 0 ? if_true : if_false;
}

}  // namespace

Operand parse_constant(Lexer& lexer) {
  Constant value = parse_conditional(lexer);
  return {.kind = value.kind, .value = static_cast<int64_t>(value.bits)};
}

int64_t parse_integer(Lexer& lexer) {
  Operand value = parse_constant(lexer);
  if (value.kind != Operand::Integer) lexer.fail("expected an integer");
  return value.value;
}

uint64_t parse_count(Lexer& lexer, uint64_t most, std::string_view description) {
  Constant value = parse_literal(lexer);
  if (value.kind != Operand::Integer || value.bits > most) {
    lexer.fail(fmt::format("{} must be a whole number of at most {}", description, most));
  }
  return value.bits;
}

std::optional<uint64_t> encode_constant(const Operand& constant, Type type) {
  auto bits = static_cast<uint64_t>(constant.value);
  if (type == kPred) return bits != 0;
  bool is_float = constant.kind != Operand::Integer;
  if (type == kF32 || (is_float && type == kB32)) {
    if (constant.kind == Operand::Float32) return bits;
    return std::bit_cast<uint32_t>(static_cast<float>(to_double(constant.kind, bits)));
  }
  if (type == kF64 || (is_float && type == kB64))
    return std::bit_cast<uint64_t>(to_double(constant.kind, bits));
  return is_float ? std::nullopt : std::optional(bits);
}

}  // namespace heddle::ptx
