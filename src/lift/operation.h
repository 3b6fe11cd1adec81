#pragma once

#include <string_view>

#include "lift/frame.h"
#include "lift/pattern.h"
#include "lift/statement.h"
#include "support/error.h"

namespace heddle::lift {

/// One instruction as its semantics see it. Operands go by the names in its row of the table.
/// Whatever is wrong with them is thrown as a UserError, to which the caller adds the place.
class Operation {
 public:
  Operation(const Decoded& decoded, Frame& frame) : decoded_(decoded), frame_(frame) {}

  /// Emits the instruction, without its guard.
  void lift() const;

  /// The same instruction, for one lane of its packed operands.
  Operation lane(unsigned index) const;

  std::string_view opcode() const { return decoded_.instruction->opcode(); }
  std::span<const std::string_view> modifiers() const { return decoded_.modifiers; }
  bool has(std::string_view modifier) const;
  Type type(unsigned index = 0) const;
  /// Nearest, unless a modifier says otherwise.
  Rounding rounding() const;
  ptx::Space space() const;
  /// Of `.v2` and its like, or 1.
  unsigned vector_length() const;
  /// What `.volatile`, `.acquire` and their like ask for, or `otherwise`.
  Access access(Access otherwise) const;
  AtomicOperation atomic_operation() const;

  bool has_operand(std::string_view name) const { return find(name) != nullptr; }
  const ptx::Operand& operand(std::string_view name) const { return *binding(name).operand; }
  std::span<const ptx::Operand> operands() const { return decoded_.instruction->operands; }

  Expr operator[](std::string_view name) const;
  /// The elements of a vector, or a scalar, which must be `count`.
  Exprs get_vector(std::string_view name, size_t count) const;
  Pointer pointer(std::string_view name) const { return pointer(name, space()); }
  Pointer pointer(std::string_view name, ptx::Space space) const;

  /// Does nothing if the operand is optional and absent.
  void set(std::string_view name, Expr value) const;
  void set_vector(std::string_view name, std::span<const Expr> values) const;

  /// The operand's type, or the float of that width if its register holds floats.
  Type natural_type(std::string_view name) const;

  Frame& frame() const { return frame_; }

 private:
  const Decoded::Binding* find(std::string_view name) const;
  const Decoded::Binding& binding(std::string_view name) const;
  Expr read(const Decoded::Binding& binding, ptx::Operand operand) const;

  const Decoded& decoded_;
  Frame& frame_;
  std::optional<unsigned> lane_;
};

/// A vector's elements, or a scalar by itself.
std::span<const ptx::Operand> elements_of(const ptx::Operand& operand);

/// Applies the semantics of one value to each lane of a packed type.
template <Expr (*Lift)(const Operation&)>
Expr lanewise(const Operation& in) {
  if (in.type().lanes == 1) return Lift(in);
  Expr low = Lift(in.lane(0));
  return concatenate(low, Lift(in.lane(1)));
}

}  // namespace heddle::lift
