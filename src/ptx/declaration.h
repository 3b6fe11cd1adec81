// Declarations of variables and parameters, with their initialisers.
#pragma once

#include <functional>

#include "ptx/lexer.h"
#include "ptx/module.h"

namespace heddle::ptx {

/// What stands between the state space and the name: `.align 8 .v2 .f32`.
struct Specifiers {
  Type type;
  uint32_t vector_length = 1;
  uint32_t alignment = 1;
  bool is_managed = false;
  bool is_image_reference = false;
};

std::optional<Space> find_space(std::string_view directive);

Specifiers parse_specifiers(Lexer& lexer);

/// Parses `name[2][3] = {...}` for one module.
class DeclaratorParser {
 public:
  /// Gives the Variable or Function of a name in an initialiser.
  using Resolver = std::function<std::optional<Operand>(std::string_view)>;
  /// Enters a variable, before its initialiser is read, which may name it.
  using Declarer = std::function<VariableId(const Variable&)>;

  DeclaratorParser(Lexer& lexer, Module& module) : lexer_(lexer), module_(module) {}

  VariableId parse(Space space, const Specifiers& specifiers, const Declarer& declare,
                   const Resolver& resolve);

 private:
  struct Initializer {
    Variable& variable;
    Type type;
    const Resolver& resolve;
  };

  uint64_t parse_aggregate(const Initializer& target, uint64_t offset,
                           std::span<const uint64_t> sizes);
  void parse_element(const Initializer& target, uint64_t offset);
  bool at_address() const;
  Operand parse_address(const Resolver& resolve);

  Lexer& lexer_;
  Module& module_;
  uint64_t initialized_bytes_ = 0;
};

}  // namespace heddle::ptx
