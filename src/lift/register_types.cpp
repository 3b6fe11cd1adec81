#include "lift/register_types.h"

#include <llvm/ADT/IntEqClasses.h>

#include "lift/operation.h"

namespace heddle::lift {

std::vector<Type> choose_register_types(const ptx::Function& function,
                                        std::span<const Decoded> instructions) {
  // Registers that are copied to one another form a class, in which each typed use casts a vote.
  llvm::IntEqClasses classes(function.registers.size());
  std::vector<int> votes_for_float(function.registers.size());
  for (const Decoded& decoded : instructions) {
    bool is_copy =
        decoded.instruction->opcode() == "mov" || decoded.instruction->opcode() == "selp";
    for (const Decoded::Binding& binding : decoded.operands) {
      const ptx::Operand& destination = *decoded.operands.front().operand;
      if (is_copy && binding.type != kPred && binding.operand->kind == ptx::Operand::Register &&
          destination.kind == ptx::Operand::Register) {
        classes.join(destination.id, binding.operand->id);
      }
      if (binding.type.kind == Type::Bits) continue;
      for (const ptx::Operand& element : elements_of(*binding.operand)) {
        if (element.kind == ptx::Operand::Register)
          votes_for_float[element.id] += binding.type == kF32 || binding.type == kF64 ? 1 : -1;
      }
    }
  }

  classes.compress();
  std::vector<int> totals(classes.getNumClasses());
  for (size_t id = 0; id < votes_for_float.size(); ++id) totals[classes[id]] += votes_for_float[id];
  std::vector<Type> types;
  for (Type declared : function.registers) {
    bool is_float =
        totals[classes[types.size()]] > 0 && (declared.bits == 32 || declared.bits == 64);
    types.push_back(declared == kPred ? kPred
                                      : declared.with_kind(is_float ? Type::Float : Type::Bits));
  }
  return types;
}

}  // namespace heddle::lift
