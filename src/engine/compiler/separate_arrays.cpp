#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>

#include <map>

#include "engine/compiler/ir_helpers.h"
#include "engine/compiler/passes.h"

namespace heddle::engine {
namespace {

using namespace llvm;

/// An index times the size of an element. A difference of pointers would have been divided first.
bool is_scaled_count(Value& value) {
  using namespace PatternMatch;
  return (match(&value, m_Shl(m_Value(), m_Value())) ||
          match(&value, m_Mul(m_Value(), m_Value()))) &&
         !match(cast<User>(value).getOperand(0), m_Shr(m_Value(), m_Value()));
}

class ArrayFinder {
 public:
  ArrayFinder(Function& kernel, const LaunchFacts& facts)
      : layout_(kernel.getDataLayout()), facts_(facts) {
    for (Instruction& instruction : instructions(kernel)) {
      bool is_read = isa<LoadInst, ExtractElementInst>(instruction);
      if (is_read && layout_.getTypeSizeInBits(instruction.getType()) == 64)
        addresses_.insert(&instruction);
    }
    for (size_t i = 0; i < addresses_.size(); ++i) {
      for (User* user : addresses_[i]->users()) {
        if (!isa<LoadInst, CmpInst>(user) && !is_scaled_count(*user)) addresses_.insert(user);
      }
    }
  }

  /// The word of the parameters to which `pointer` only adds offsets. A compiler may reach one
  /// array by its distance from another, so an offset must not be made of addresses.
  std::optional<unsigned> parameter_behind(Value* pointer) const {
    std::optional<unsigned> found;
    SetVector<Value*> sources;
    sources.insert(pointer);
    for (size_t i = 0; i < sources.size(); ++i) {
      Value* source = sources[i];
      std::optional<uint64_t> offset = parameter_offset(*source, layout_);
      if (offset && is_arena_parameter(*source, layout_, facts_)) {
        unsigned word = *offset / sizeof(uint64_t);
        if (found && found != word) return std::nullopt;
        found = word;
      } else if (isa<PHINode, SelectInst>(source)) {
        sources.insert_range(
            drop_begin(cast<User>(source)->operand_values(), isa<SelectInst>(source)));
      } else if (Value* moved = address_moved_by(*source)) {
        sources.insert(moved);
      } else {
        return std::nullopt;
      }
    }
    return found;
  }

 private:
  /// The one address to which the value adds an offset, if that is all that it does.
  Value* address_moved_by(Value& value) const {
    auto* step = dyn_cast<Instruction>(&value);
    if (step == nullptr) return nullptr;
    auto operands = make_filter_range(step->operand_values(),
                                      [&](Value* operand) { return addresses_.contains(operand); });
    if (!hasSingleElement(operands)) return nullptr;
    Value* address = *operands.begin();
    switch (step->getOpcode()) {
      case Instruction::Add:
      case Instruction::Or:
      case Instruction::IntToPtr:
      case Instruction::PtrToInt:
      case Instruction::AddrSpaceCast: return address;
      case Instruction::Sub:
      case Instruction::GetElementPtr: return address == step->getOperand(0) ? address : nullptr;
      default: return nullptr;
    }
  }

  const DataLayout& layout_;
  const LaunchFacts& facts_;
  /// The values that may be addresses, or distances between them.
  SetVector<Value*> addresses_;
};

/// Whether a loop that stores also has an access that stays in one place.
bool can_hoist(Function& kernel) {
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  return any_of(loops.getLoopsInPreorder(), [](const Loop* loop) {
    bool stores = false;
    bool stays = false;
    for (BasicBlock* block : loop->blocks()) {
      for (Instruction& access : *block) {
        if (!access.hasMetadata(LLVMContext::MD_alias_scope)) continue;
        stores |= isa<StoreInst>(access);
        stays |= loop->isLoopInvariant(getLoadStorePointerOperand(&access));
      }
    }
    return stores && stays;
  });
}

}  // namespace

bool separate_arrays(Function& kernel, const LaunchFacts& facts) {
  if (facts.unshared_parameters == 0) return false;
  std::map<unsigned, SmallVector<Instruction*>> arrays;
  ArrayFinder finder(kernel, facts);
  for (Instruction& access : instructions(kernel)) {
    if (!isa<LoadInst, StoreInst>(access) || access.isVolatile() || access.isAtomic()) continue;
    std::optional<unsigned> word = finder.parameter_behind(getLoadStorePointerOperand(&access));
    if (word && (facts.unshared_parameters >> *word & 1) != 0) arrays[*word].push_back(&access);
  }
  if (arrays.size() < 2) return false;

  LLVMContext& context = kernel.getContext();
  MDBuilder builder(context);
  MDNode* domain = builder.createAnonymousAliasScopeDomain("arrays");
  SmallVector<Metadata*> scopes(arrays.size());
  for (Metadata*& scope : scopes) scope = builder.createAnonymousAliasScope(domain);
  for (auto [own, accesses] : zip(scopes, make_second_range(arrays))) {
    SmallVector<Metadata*> others = scopes;
    erase(others, own);
    for (Instruction* access : accesses) {
      access->setMetadata(LLVMContext::MD_alias_scope, MDNode::get(context, own));
      access->setMetadata(LLVMContext::MD_noalias, MDNode::get(context, others));
    }
  }
  return can_hoist(kernel);
}

}  // namespace heddle::engine
