// What the values of loads and stores are for. The race checker lets some unordered accesses pass,
// and this tells the idioms from the mistakes that look like them.

#include "engine/compiler/probes.h"

namespace heddle::engine {
namespace {

using namespace llvm;
using ValueSet = SmallPtrSet<const Value*, 32>;

/// With all that is computed from them, or loaded through them.
ValueSet with_dependents(SmallVector<const Value*> pending) {
  ValueSet found;
  while (!pending.empty()) {
    const Value* value = pending.pop_back_val();
    if (found.insert(value).second) append_range(pending, value->users());
  }
  return found;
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
  SmallVector<const Value*> loads;
  SmallVector<const Value*> thread_indices;
  SmallVector<const Value*> collectives;
  for (Instruction& instruction : instructions(function)) {
    if (isa<LoadInst>(instruction) && announcements.lookup(&instruction) != nullptr)
      loads.push_back(&instruction);
    if (ir::is_call_of(instruction, ir::Builtin::ThreadIndex))
      thread_indices.push_back(&instruction);
    if (auto* call = dyn_cast<CallInst>(&instruction); call != nullptr && call->isConvergent())
      collectives.push_back(call);
  }
  const ValueSet from_memory = with_dependents(std::move(loads));
  const ValueSet per_thread = with_dependents(std::move(thread_indices));
  // A reduction by shuffles gives every lane the same value on purpose.
  const ValueSet pooled = with_dependents(std::move(collectives));
  const ValueSet deciding = find_deciding(function);

  for (auto [access, announcement] : announcements) {
    if (announcement == nullptr || !isa<LoadInst, StoreInst>(access)) continue;
    events::Site& site = sites[ir::site_of(*announcement)];
    if (auto* store = dyn_cast<StoreInst>(access)) {
      const Value* value = store->getValueOperand();
      site.is_data =
          from_memory.contains(value) && !from_memory.contains(store->getPointerOperand());
      site.is_per_thread = per_thread.contains(value) && !pooled.contains(value);
    } else {
      site.is_data = !deciding.contains(access) && !access->use_empty();
    }
  }
}

}  // namespace heddle::engine
