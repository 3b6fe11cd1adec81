// The syntax tree of a function. Names are resolved; modifiers are left for the lifter to read.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "ptx/type.h"

namespace heddle::ptx {

/// Indices into a module's or a function's lists.
using VariableId = uint32_t;
using FunctionId = uint32_t;
using RegisterId = uint32_t;
using LabelId = uint32_t;

struct Operand {
  enum Kind : uint8_t {
    Register,  ///< `id`, plus `value`.
    Special,   ///< `%tid.x`: `text` is the whole name.
    Integer,   ///< `value`
    Float32,   ///< `value` holds the bits.
    Float64,   ///< Likewise.
    Variable,  ///< The address of variable `id`, plus `value`.
    Function,  ///< `id`
    Label,     ///< `id`
    Sink,      ///< `_`
    Address,   ///< `[a]`, or a texture's `[a, b]`, in `parts`.
    Vector,    ///< `{a, b}`, in `parts`.
    List,      ///< `(a, b)`, in `parts`.
    Pair,      ///< `a|b`, in `parts`.
  };

  Kind kind = Sink;
  bool negated = false;  ///< `!p`, or a video instruction's `-a`.
  uint32_t id = 0;
  int64_t value = 0;
  /// Of a register: a video instruction's selector, such as `b0` or `h10`.
  std::string_view text;
  std::span<const Operand> parts;
};

struct Instruction {
  std::string_view mnemonic;  ///< `ld.global.f32`
  std::span<const Operand> operands;
  const Operand* guard = nullptr;
  uint32_t line = 0;

  std::string_view opcode() const { return mnemonic.substr(0, mnemonic.find('.')); }
};

struct Label {
  /// The index of the instruction that follows it, or the number of instructions.
  uint32_t position = 0;
  /// What `.branchtargets` lists.
  std::span<const Operand> targets;
};

struct Function {
  std::string_view name;
  uint32_t line = 0;
  bool is_kernel = false;
  bool is_defined = false;
  bool is_address_taken = false;
  bool calls_indirectly = false;

  /// Each is a Register or a Variable in the parameter space.
  std::vector<Operand> results;
  std::vector<Operand> parameters;

  std::vector<Type> registers;
  std::vector<Label> labels;
  std::vector<Instruction> instructions;

  /// What the body names, sorted.
  std::vector<VariableId> variables;
  std::vector<FunctionId> callees;
};

}  // namespace heddle::ptx
