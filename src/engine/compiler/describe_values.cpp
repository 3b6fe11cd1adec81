// What the values of loads and stores are for. The race checker lets some unordered accesses pass,
// and this tells the idioms from the mistakes that look like them.

#include "engine/compiler/probes.h"

namespace heddle::engine {
namespace {

using namespace llvm;
using ValueSet = SmallPtrSet<const Value*, 32>;

using Filter = function_ref<bool(const Instruction&)>;

/// The sources, and all that is computed from them or loaded through them, short of any `stops`.
ValueSet find_dependents(Function& function, Filter is_source, Filter stops = {}) {
  SmallVector<const Value*> pending(
      make_pointer_range(make_filter_range(instructions(function), is_source)));
  ValueSet found;
  while (!pending.empty()) {
    const auto* next = cast<Instruction>(pending.pop_back_val());
    if ((!stops || !stops(*next)) && found.insert(next).second)
      append_range(pending, next->users());
  }
  return found;
}

/// Those that tell one thread, or one block, from the next. A quotient of the index does not.
ValueSet find_indexed(Function& function, ir::Builtin index) {
  return find_dependents(
      function, [&](const Instruction& source) { return ir::is_call_of(source, index); },
      [](const Instruction& step) {
        return is_contained(
            {Instruction::UDiv, Instruction::SDiv, Instruction::LShr, Instruction::AShr},
            step.getOpcode());
      });
}

/// The values that lead to a comparison or an address.
ValueSet find_deciding(Function& function) {
  SmallVector<const Value*> pending;
  for (Instruction& instruction : instructions(function)) {
    if (isa<CmpInst, IntToPtrInst>(instruction))
      append_range(pending, instruction.operand_values());
    if (auto* choice = dyn_cast<SwitchInst>(&instruction))
      pending.push_back(choice->getCondition());
    if (auto* swap = dyn_cast<AtomicCmpXchgInst>(&instruction))
      pending.push_back(swap->getCompareOperand());
  }
  ValueSet found;
  while (!pending.empty()) {
    const auto* instruction = dyn_cast<Instruction>(pending.pop_back_val());
    if (instruction != nullptr && found.insert(instruction).second)
      append_range(pending, instruction->operand_values());
  }
  return found;
}

}  // namespace

void describe_values(Function& function, const Announcements& announcements, SiteTable& sites) {
  const ValueSet from_memory = find_dependents(function, [&](const Instruction& source) {
    return isa<LoadInst>(source) && announcements.lookup(&source) != nullptr;
  });
  const ValueSet per_thread = find_indexed(function, ir::Builtin::ThreadIndex);
  const ValueSet per_block = find_indexed(function, ir::Builtin::BlockIndex);
  // A reduction by shuffles gives every lane the same value on purpose.
  const ValueSet pooled = find_dependents(function, [](const Instruction& source) {
    return isa<CallInst>(source) && cast<CallInst>(source).isConvergent();
  });
  const ValueSet deciding = find_deciding(function);

  for (auto [access, announcement] : announcements) {
    if (announcement == nullptr || !isa<LoadInst, StoreInst>(access)) continue;
    events::Site& site = sites[ir::site_of(*announcement)];
    if (auto* store = dyn_cast<StoreInst>(access)) {
      const Value* value = store->getValueOperand();
      site.is_data = from_memory.contains(value) &&
                     !from_memory.contains(store->getPointerOperand()) &&
                     (per_thread.contains(value) || per_block.contains(value));
      site.is_per_thread = per_thread.contains(value) && !pooled.contains(value);
    } else {
      site.is_data = !deciding.contains(access) && !access->use_empty();
    }
  }
}

}  // namespace heddle::engine
