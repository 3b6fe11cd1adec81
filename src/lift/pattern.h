// Reads the notation of table.h, and matches instructions against it.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "lift/table.h"
#include "ptx/syntax.h"

namespace heddle::lift {

/// The types that an instruction names, in order.
using TypeList = std::vector<ptx::Type>;

struct ModifierPattern {
  std::vector<std::string_view> choices;
  bool is_optional = false;
  /// Its place in the manual's order.
  size_t types_before = 0;
};

struct OperandPattern {
  enum Shape { Scalar, Vector, ScalarOrVector, Address };

  std::string_view name;
  /// The name of the predicate in `d|p`.
  std::string_view partner;
  Shape shape = Scalar;
  bool is_optional = false;
  bool is_constant = false;
  bool may_be_wider = false;
  bool has_selector = false;

  std::optional<ptx::Type> fixed_type;
  unsigned type_index = 0;
  bool is_doubled = false;

  ptx::Type type(const TypeList& types) const;
};

struct Pattern {
  explicit Pattern(const Form& form);

  const Form* form;
  std::string_view opcode;
  std::vector<ModifierPattern> modifiers;
  std::vector<TypeList> type_choices;
  std::vector<OperandPattern> operands;
  bool takes_any_modifiers = false;
  bool takes_any_operands = false;
};

/// An instruction, with the row of the table that it matches.
struct Decoded {
  struct Binding {
    std::string_view name;
    const OperandPattern* pattern;
    const ptx::Operand* operand;
    ptx::Type type;
  };

  const ptx::Instruction* instruction = nullptr;
  const Form* form = nullptr;
  std::vector<std::string_view> modifiers;
  TypeList types;
  std::vector<Binding> operands;
};

/// Throws a UserError that says what is wrong, but not where.
Decoded decode(const ptx::Instruction& instruction);

}  // namespace heddle::lift
