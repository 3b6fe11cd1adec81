#include "lift/operation.h"

#include <algorithm>

namespace heddle::lift {
namespace {

using ptx::Operand;
using ptx::Space;

/// The meaning of the first of these modifiers that the instruction has.
template <class Meaning>
Meaning choose(const Operation& in,
               std::initializer_list<std::pair<std::string_view, Meaning>> meanings,
               Meaning otherwise) {
  for (auto [modifier, meaning] : meanings) {
    if (in.has(modifier)) return meaning;
  }
  return otherwise;
}

std::span<const Operand> exactly(size_t count, const Operand& operand) {
  std::span<const Operand> elements = elements_of(operand);
  if (elements.size() != count)
    throw UserError("an operand has {} elements where {} are needed", elements.size(), count);
  return elements;
}

/// Takes off what the semantics read for themselves.
Operand without_selector(const Decoded::Binding& binding, Operand operand) {
  if (binding.pattern->has_selector && operand.kind == Operand::Register) {
    operand.text = {};
    operand.negated = false;
  }
  return operand;
}

}  // namespace

std::span<const Operand> elements_of(const Operand& operand) {
  return operand.kind == Operand::Vector ? operand.parts : std::span(&operand, 1);
}

void Operation::lift() const {
  const Semantics& semantics = decoded_.form->lift;
  if (semantics.perform != nullptr) return semantics.perform(*this);
  set(decoded_.operands.front().name, semantics.compute(*this));
}

Operation Operation::lane(unsigned index) const {
  Operation result = *this;
  result.lane_ = index;
  return result;
}

bool Operation::has(std::string_view modifier) const {
  return std::ranges::count(decoded_.modifiers, modifier) != 0;
}

Type Operation::type(unsigned index) const {
  return lane_ ? decoded_.types.at(index).lane() : decoded_.types.at(index);
}

Rounding Operation::rounding() const {
  using enum Rounding;
  return choose(*this,
                {{"rz", Zero}, {"rzi", Zero}, {"rm", Down}, {"rmi", Down}, {"rp", Up}, {"rpi", Up}},
                Nearest);
}

Space Operation::space() const {
  for (std::string_view modifier : decoded_.modifiers) {
    if (modifier == "global") return Space::Global;
    if (modifier == "const") return Space::Const;
    if (modifier == "local") return Space::Local;
    if (modifier.starts_with("param")) return Space::Param;
    // Every cluster is one block, so shared::cluster is the block's own memory too.
    if (modifier.starts_with("shared")) return Space::Shared;
  }
  return Space::Generic;
}

unsigned Operation::vector_length() const {
  return choose<unsigned>(*this, {{"v2", 2}, {"v4", 4}, {"v8", 8}}, 1);
}

Access Operation::access(Access otherwise) const {
  using enum Access;
  return choose(*this,
                {{"volatile", Volatile},
                 {"cv", Volatile},
                 {"relaxed", Relaxed},
                 {"acquire", Acquire},
                 {"release", Release},
                 {"acq_rel", AcquireRelease}},
                otherwise);
}

AtomicOperation Operation::atomic_operation() const {
  using enum AtomicOperation;
  return choose(*this,
                {{"and", And},
                 {"or", Or},
                 {"xor", Xor},
                 {"min", Min},
                 {"max", Max},
                 {"inc", Increment},
                 {"dec", Decrement},
                 {"exch", Exchange}},
                Add);
}

const Decoded::Binding* Operation::find(std::string_view name) const {
  auto found = std::ranges::find(decoded_.operands, name, &Decoded::Binding::name);
  return found == decoded_.operands.end() ? nullptr : &*found;
}

const Decoded::Binding& Operation::binding(std::string_view name) const {
  const Decoded::Binding* found = find(name);
  if (found == nullptr) throw InternalError("the row has no operand of that name");
  return *found;
}

Expr Operation::read(const Decoded::Binding& binding, Operand operand) const {
  Expr value =
      frame_.read(without_selector(binding, operand), binding.type, binding.pattern->may_be_wider);
  return lane_ && binding.type.lanes > 1 ? value.piece(binding.type.lane(), *lane_) : value;
}

Expr Operation::operator[](std::string_view name) const { return get_vector(name, 1).front(); }

Exprs Operation::get_vector(std::string_view name, size_t count) const {
  Exprs values;
  for (const Operand& element : exactly(count, operand(name)))
    values.push_back(read(binding(name), element));
  return values;
}

Pointer Operation::pointer(std::string_view name, Space space) const {
  if (operand(name).parts.size() != 1) throw UserError("an address has one part");
  return frame_.pointer_to(operand(name).parts.front(), space);
}

void Operation::set(std::string_view name, Expr value) const {
  if (has_operand(name)) set_vector(name, {&value, 1});
}

void Operation::set_vector(std::string_view name, std::span<const Expr> values) const {
  const Decoded::Binding& target = binding(name);
  std::span<const Operand> elements = exactly(values.size(), *target.operand);
  for (size_t i = 0; i < values.size(); ++i) {
    // Bits keep the type that they come in, so that a float need not pass through an integer.
    bool keeps_type = target.type.kind == Type::Bits && values[i].type().is_floating() &&
                      values[i].type().bits == target.type.bits;
    frame_.write(without_selector(target, elements[i]),
                 keeps_type ? values[i] : values[i].as(target.type), target.pattern->may_be_wider);
  }
}

Type Operation::natural_type(std::string_view name) const {
  Type declared = binding(name).type;
  const Operand& first = elements_of(operand(name)).front();
  if (declared.kind != Type::Bits || first.kind != Operand::Register) return declared;
  Type held = frame_.register_type(first.id);
  return held.bits == declared.bits ? held : declared;
}

}  // namespace heddle::lift
