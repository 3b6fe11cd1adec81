#include "ptx/declaration.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "ptx/constant.h"
#include "ptx/parse.h"
#include "support/error.h"

namespace heddle::ptx {
namespace {

uint32_t parse_alignment(Lexer& lexer) {
  auto alignment = static_cast<uint32_t>(parse_count(lexer, kMaxAlignment, "an alignment"));
  if (!std::has_single_bit(alignment)) lexer.fail("an alignment must be a power of two");
  return alignment;
}

/// The size in bytes of the array, of one of its rows, and so on down to one scalar. The first is
/// zero for `name[]`.
std::vector<uint64_t> parse_dimensions(Lexer& lexer, const Specifiers& specifiers) {
  std::vector<uint64_t> sizes;
  while (lexer.accept("[")) {
    sizes.push_back(lexer.at("]") ? 0 : parse_integer(lexer));
    if (sizes.back() == 0 && sizes.size() > 1) lexer.fail("only the first dimension may be empty");
    lexer.expect("]");
  }
  if (specifiers.vector_length > 1) sizes.push_back(specifiers.vector_length);
  sizes.push_back(specifiers.type.bytes());
  for (size_t i = sizes.size() - 1; i > 0; --i) {
    if (sizes[i - 1] > kMaxDataBytes / sizes[i])
      lexer.fail(fmt::format("a variable may take at most {} bytes", kMaxDataBytes));
    sizes[i - 1] *= sizes[i];
  }
  return sizes;
}

}  // namespace

std::optional<Space> find_space(std::string_view directive) {
  if (directive == ".param") return Space::Param;
  if (directive == ".local") return Space::Local;
  if (directive == ".shared") return Space::Shared;
  if (directive == ".global") return Space::Global;
  if (directive == ".const") return Space::Const;
  return std::nullopt;
}

Specifiers parse_specifiers(Lexer& lexer) {
  Specifiers result;
  while (lexer.at(Token::Directive)) {
    std::string_view word = lexer.next().text;
    if (auto type = find_type(word.substr(1)); type && result.type.bits == 0) {
      result.type = *type;
    } else if (word == ".align") {
      result.alignment = parse_alignment(lexer);
    } else if (word == ".v2" || word == ".v4") {
      result.vector_length = word[2] - '0';
    } else if (word == ".ptr") {
      // These describe what the parameter points to, and only help to optimise.
      if (find_space(lexer.peek().text)) lexer.next();
      if (lexer.accept(".align")) parse_alignment(lexer);
    } else if (word == ".attribute") {
      for (std::string_view token : {"(", ".managed", ")"}) lexer.expect(token);
      result.is_managed = true;
    } else if (word == ".texref" || word == ".surfref") {
      result.type = kB64;
      result.is_image_reference = true;
    } else {
      lexer.fail(fmt::format("'{}' is not supported in a declaration", word));
    }
  }
  if (result.type.bits == 0) lexer.fail_expecting("a type");
  result.alignment = std::max(result.alignment, result.type.bytes() * result.vector_length);
  return result;
}

VariableId DeclaratorParser::parse(Space space, const Specifiers& specifiers,
                                   const Declarer& declare, const Resolver& resolve) {
  uint32_t line = lexer_.peek().line;
  std::string_view name = lexer_.expect(Token::Name, "a name");
  std::vector<uint64_t> sizes = parse_dimensions(lexer_, specifiers);
  VariableId id = declare({.name = name,
                           .space = space,
                           .line = line,
                           .size = sizes.front(),
                           .alignment = specifiers.alignment,
                           .is_managed = specifiers.is_managed,
                           .is_image_reference = specifiers.is_image_reference});
  if (lexer_.accept("=")) {
    Variable& variable = module_.variables[id];
    if (!variable.is_in_data_segment()) lexer_.fail("this variable cannot have an initialiser");
    variable.size =
        std::max(variable.size, parse_aggregate({variable, specifiers.type, resolve}, 0, sizes));
  }
  return id;
}

/// Returns the offset at which it ends. Inner braces may be left out, as in C.
uint64_t DeclaratorParser::parse_aggregate(const Initializer& target, uint64_t offset,
                                           std::span<const uint64_t> sizes) {
  if (sizes.size() == 1 || !lexer_.accept("{")) {
    parse_element(target, offset);
    return offset + sizes.back();
  }
  Lexer::Nested nested(lexer_);
  uint64_t end = offset + (sizes[0] == 0 ? kMaxDataBytes : sizes[0]);
  if (lexer_.accept("}")) return offset + sizes[0];
  do {
    if (offset + (lexer_.at("{") ? sizes[1] : sizes.back()) > end)
      lexer_.fail("too many initialisers");
    offset = parse_aggregate(target, offset, sizes.subspan(1));
  } while (lexer_.accept(","));
  lexer_.expect("}");
  return sizes[0] == 0 ? offset : end;
}

void DeclaratorParser::parse_element(const Initializer& target, uint64_t offset) {
  auto size = static_cast<uint8_t>(target.type.bytes());
  if (at_address()) {
    if (size != 8) lexer_.fail("an address needs a type of 64 bits");
    target.variable.relocations.push_back({offset, parse_address(target.resolve)});
    return;
  }
  Operand value = parse_constant(lexer_);
  if (lexer_.accept("(")) {
    auto mask = static_cast<uint64_t>(value.value);
    auto byte = static_cast<uint8_t>(std::countr_zero(mask) / 8);
    if (mask == 0 || mask != uint64_t{0xFF} << 8 * byte) lexer_.fail("a mask must select one byte");
    if (at_address()) {
      target.variable.relocations.push_back({offset, parse_address(target.resolve), 1, byte});
      value.value = 0;
    } else {
      value.value = parse_integer(lexer_) >> 8 * byte & 0xFF;
    }
    lexer_.expect(")");
  }
  std::optional<uint64_t> bits = encode_constant(value, target.type);
  if (!bits) lexer_.fail("this initialiser does not suit the variable's type");
  if (*bits == 0) return;

  std::vector<std::byte>& bytes = target.variable.initial_bytes;
  initialized_bytes_ += offset + size - bytes.size();
  if (initialized_bytes_ > kMaxInitializedBytes)
    lexer_.fail(fmt::format("initialisers may cover at most {} bytes", kMaxInitializedBytes));
  bytes.resize(offset + size);
  std::memcpy(&bytes[offset], &*bits, std::min<size_t>(size, sizeof *bits));
}

bool DeclaratorParser::at_address() const {
  return lexer_.at(Token::Name) && !lexer_.at("WARP_SZ");
}

Operand DeclaratorParser::parse_address(const Resolver& resolve) {
  bool is_generic = lexer_.accept("generic");
  if (is_generic) lexer_.expect("(");
  std::string_view name = lexer_.expect(Token::Name, "a name");
  std::optional<Operand> target = resolve(name);
  if (!target || target->kind == Operand::Register)
    lexer_.fail(fmt::format("'{}' is not declared", name));
  if (target->kind == Operand::Function) module_.functions[target->id].is_address_taken = true;
  if (is_generic) lexer_.expect(")");
  if (lexer_.at("+") || lexer_.at("-")) target->value = parse_integer(lexer_);
  return *target;
}

}  // namespace heddle::ptx
