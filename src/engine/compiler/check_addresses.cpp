// The arena has a guard on either side, so an address that is known to be near the arena needs no
// test: it is valid or it faults. Each address is split into a root and a bounded offset. Many
// accesses share one root, which is often the same for all threads, or is a kernel parameter that
// the launch has already found in the arena.

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>

#include <map>

#include "engine/compiler/ir_helpers.h"
#include "engine/compiler/passes.h"

namespace heddle::engine {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;
using ir::Builtin;

/// A root that passes the test is this near the arena, and an offset is at most this large. The
/// margin is for the size of the access.
constexpr uint64_t kReach = kArenaGuardBytes / 2 - kReadableMarginBytes;
constexpr uint64_t kUnknown = UINT64_MAX;
/// Limits on the work for one address.
constexpr unsigned kMaxExpansions = 64;
constexpr unsigned kMaxChoices = 32;

struct Term {
  unsigned order;  ///< Of first appearance, which keeps the output deterministic.
  Value* value;
  uint64_t scale;

  auto operator<=>(const Term&) const = default;
};

/// A sum of scaled values, modulo 2^64, sorted.
using Root = std::vector<Term>;

struct SplitAddress {
  Root root;
  /// The address is at most this far from the root.
  uint64_t slack = 0;
};

class AddressSplitter {
 public:
  explicit AddressSplitter(const DataLayout& layout) : layout_(layout) {}

  /// Splits `rest + scale * value`.
  SplitAddress split(Value* value, uint64_t scale = 1, Root rest = {}) {
    result_ = {.root = std::move(rest)};
    expansions_ = 0;
    add(value, scale);
    sort(result_.root);
    return std::move(result_);
  }

 private:
  void add(Value* value, uint64_t scale) {
    if (absorb(value, scale)) return;
    if (++expansions_ < kMaxExpansions && expand(value, scale)) return;
    unsigned order = orders_.try_emplace(value, orders_.size()).first->second;
    result_.root.push_back({order, value, scale});
  }

  /// Counts the term as slack, if it is small enough.
  bool absorb(Value* value, uint64_t scale) {
    if (!value->getType()->isIntegerTy()) return false;
    uint64_t magnitude = uint64_t{1} << (ComputeMaxSignificantBits(value, layout_) - 1);
    if (auto* constant = dyn_cast<ConstantInt>(value)) {
      magnitude = constant->getValue().abs().getZExtValue();
    }
    uint64_t slack = SaturatingMultiplyAdd(magnitude, std::min(scale, -scale), result_.slack);
    if (slack > kReach) return false;
    result_.slack = slack;
    return true;
  }

  bool expand(Value* value, uint64_t scale) {
    if (!is_64_bits(value)) return false;
    Value* a = nullptr;
    Value* b = nullptr;
    uint64_t constant = 0;
    if (isa<IntToPtrInst, PtrToIntOperator, AddrSpaceCastOperator>(value)) {
      a = cast<User>(value)->getOperand(0);
      if (!is_64_bits(a)) return false;
      add(a, scale);
    } else if (auto* element = dyn_cast<GEPOperator>(value)) {
      SmallMapVector<Value*, APInt, 4> indices;
      APInt offset(64, 0);
      if (!element->collectOffset(layout_, 64, indices, offset)) return false;
      add(element->getPointerOperand(), scale);
      add(ConstantInt::get(value->getContext(), offset), scale);
      for (auto& [index, stride] : indices) add(index, scale * stride.getZExtValue());
    } else if (match(value, m_AddLike(m_Value(a), m_Value(b)))) {
      add(a, scale);
      add(b, scale);
    } else if (match(value, m_Sub(m_Value(a), m_Value(b)))) {
      add(a, scale);
      add(b, -scale);
    } else if (match(value, m_Mul(m_Value(a), m_ConstantInt(constant)))) {
      add(a, scale * constant);
    } else if (match(value, m_Shl(m_Value(a), m_ConstantInt(constant))) && constant < 64) {
      add(a, scale << constant);
    } else {
      return false;
    }
    return true;
  }

  bool is_64_bits(Value* value) const { return layout_.getTypeSizeInBits(value->getType()) == 64; }

  const DataLayout& layout_;
  DenseMap<Value*, unsigned> orders_;
  SplitAddress result_;
  unsigned expansions_ = 0;
};

class AddressChecker {
 public:
  AddressChecker(Function& function, const LaunchFacts& facts)
      : facts_(facts),
        layout_(function.getDataLayout()),
        dominators_(function),
        splitter_(layout_) {}

  void run() {
    // In this order, an access comes after all that dominate it.
    for (DomTreeNode* node : depth_first(dominators_.getRootNode())) {
      for (Instruction& instruction : *node->getBlock()) note_accesses(instruction);
    }
    for (const Root* root : roots_) {
      choices_ = 0;
      if (distance_from_arena(*root) > kReach) check(*root);
    }
  }

 private:
  struct Access {
    Instruction* instruction;
    Value* pointer;
    uint64_t slack;
  };

  void note_accesses(Instruction& instruction) {
    for (Use* pointer : address_operands(instruction)) {
      if (pointer->get()->getType()->getPointerAddressSpace() == ir::kShared) continue;
      SplitAddress address = splitter_.split(*pointer);
      auto [entry, is_new] = accesses_.try_emplace(std::move(address.root));
      if (is_new) roots_.push_back(&entry->first);
      entry->second.push_back({&instruction, *pointer, address.slack});
    }
  }

  bool is_in_arena(Value* value) const {
    // The lifter's own constant tables are safe too.
    if (isa<AllocaInst, GlobalVariable>(value)) return true;
    std::optional<Builtin> builtin = ir::called_builtin(*value);
    return builtin == Builtin::Parameters || builtin == Builtin::ModuleData ||
           builtin == Builtin::SharedWindow || is_arena_parameter(*value, layout_, facts_);
  }

  /// The phi or select in `root` before which all its other terms are computed.
  const Term* find_choice(const Root& root) const {
    auto found = find_if(root, [&](const Term& term) {
      if (!isa<PHINode, SelectInst>(term.value)) return false;
      return isa<SelectInst>(term.value) || all_of(root, [&](const Term& other) {
               auto* instruction = dyn_cast<Instruction>(other.value);
               return &other == &term || instruction == nullptr ||
                      dominators_.properlyDominates(instruction->getParent(),
                                                    cast<PHINode>(term.value)->getParent());
             });
    });
    return found == root.end() ? nullptr : &*found;
  }

  /// How far outside the arena `root` can be. `travelled` is the slack on the way here.
  uint64_t distance_from_arena(const Root& root, uint64_t travelled = 0) {
    if (root.size() == 1 && root[0].scale == 1 && is_in_arena(root[0].value)) return 0;
    // A cycle that only passes the address around, as when two buffers swap, adds nothing.
    if (auto open = open_roots_.find(root); open != open_roots_.end()) {
      return open->second == travelled ? 0 : kUnknown;
    }
    const Term* choice = find_choice(root);
    if (choice == nullptr || ++choices_ > kMaxChoices) return kUnknown;

    Root rest = root;
    rest.erase(rest.begin() + (choice - root.data()));
    auto* instruction = cast<Instruction>(choice->value);
    auto* phi = dyn_cast<PHINode>(instruction);
    uint64_t farthest = 0;
    open_roots_[root] = travelled;
    for (Use& incoming : drop_begin(instruction->operands(), phi != nullptr ? 0 : 1)) {
      SplitAddress source = splitter_.split(incoming, choice->scale, rest);
      bool is_induction = phi != nullptr && source.root == root && source.slack != 0;
      uint64_t distance = is_induction
                              ? distance_when_leaving(root, *phi->getIncomingBlock(incoming))
                              : distance_from_arena(source.root, travelled + source.slack);
      farthest = std::max(farthest, SaturatingAdd(distance, source.slack));
    }
    open_roots_.erase(root);
    return farthest;
  }

  /// An access that has not faulted shows that its root was near the arena. So a pointer that is
  /// used on every iteration cannot step over a guard.
  uint64_t distance_when_leaving(const Root& root, BasicBlock& block) const {
    uint64_t nearest = kUnknown;
    auto found = accesses_.find(root);
    if (found == accesses_.end()) return nearest;
    for (const Access& access : found->second) {
      if (dominators_.dominates(access.instruction->getParent(), &block)) {
        nearest = std::min(nearest, access.slack);
      }
    }
    return nearest;
  }

  void check(const Root& root) {
    SmallVector<const Access*> checked;
    for (const Access& access : accesses_[root]) {
      // Registered memory has no guards, so there it is the address itself that must be valid.
      bool is_covered = any_of(reverse(checked), [&](const Access* earlier) {
        return (facts_.only_arena_memory || earlier->pointer == access.pointer) &&
               dominators_.dominates(earlier->instruction, access.instruction);
      });
      if (is_covered) continue;
      IRBuilder<> builder(access.instruction);
      Value* address = facts_.only_arena_memory
                           ? sum(builder, root)
                           : builder.CreatePtrToInt(access.pointer, builder.getInt64Ty());
      ir::call_builtin(builder, Builtin::CheckAddress, address);
      checked.push_back(&access);
    }
  }

  static Value* sum(IRBuilderBase& builder, const Root& root) {
    Value* total = nullptr;
    for (const Term& term : root) {
      // Only a getelementptr's index can be narrow, and that is signed.
      Value* part = term.value->getType()->isPointerTy()
                        ? builder.CreatePtrToInt(term.value, builder.getInt64Ty())
                        : builder.CreateSExt(term.value, builder.getInt64Ty());
      if (term.scale != 1) part = builder.CreateMul(part, builder.getInt64(term.scale));
      total = total == nullptr ? part : builder.CreateAdd(total, part);
    }
    return total == nullptr ? builder.getInt64(0) : total;
  }

  const LaunchFacts& facts_;
  const DataLayout& layout_;
  DominatorTree dominators_;
  AddressSplitter splitter_;
  std::map<Root, SmallVector<Access>> accesses_;
  SmallVector<const Root*> roots_;
  std::map<Root, uint64_t> open_roots_;
  unsigned choices_ = 0;
};

}  // namespace

void check_addresses(Module& module, const LaunchFacts& facts) {
  for (Function& function : module) {
    if (!function.isDeclaration()) AddressChecker(function, facts).run();
  }
}

}  // namespace heddle::engine
