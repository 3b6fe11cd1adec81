#include "observe/rebuild/access_like_nvcc.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "cc/copy_as_vectors.h"

namespace heddle::observe {
namespace {

using namespace llvm;

constexpr uint64_t kWidestAccess = 16;

bool is_local(const Value* pointer) { return isa<AllocaInst>(getUnderlyingObject(pointer)); }

/// Clang's tag is (outer type, accessed type, offset). Tags under different roots may alias, so
/// each struct becomes a root, with a type for each of its fields.
MDNode* tag_within_struct(const MDNode* tag) {
  if (tag == nullptr || tag->getOperand(0) == tag->getOperand(1)) return nullptr;
  auto* name = dyn_cast<MDString>(cast<MDNode>(tag->getOperand(0))->getOperand(0));
  if (name == nullptr || name->getString().empty()) return nullptr;
  uint64_t offset = mdconst::extract<ConstantInt>(tag->getOperand(2))->getZExtValue();
  MDBuilder builder(tag->getContext());
  MDNode* root = builder.createTBAARoot(name->getString());
  MDNode* field = builder.createTBAAScalarTypeNode(std::to_string(offset), root);
  return builder.createTBAAStructTagNode(field, field, 0);
}

/// The type of `local`, if `copy` moves all of it and one access could.
StructType* find_vector(const MemCpyInst& copy, const Value* local, const Value* other) {
  auto* variable = dyn_cast<AllocaInst>(local);
  auto* type = variable != nullptr ? dyn_cast<StructType>(variable->getAllocatedType()) : nullptr;
  auto* length = dyn_cast<ConstantInt>(copy.getLength());
  if (type == nullptr || length == nullptr || copy.isVolatile() || is_local(other)) return nullptr;
  uint64_t size = length->getZExtValue();
  unsigned count = type->getNumElements();
  auto is_lane = [&](const Type* field) {
    return !field->isVectorTy() && count * field->getScalarSizeInBits() == 8 * size;
  };
  bool is_vector = (count == 2 || count == 4) && all_of(type->elements(), is_lane) &&
                   size <= kWidestAccess && copy.getDestAlign().valueOrOne() >= size &&
                   copy.getSourceAlign().valueOrOne() >= size;
  return is_vector ? type : nullptr;
}

void load_whole(MemCpyInst& copy, StructType& type) {
  IRBuilder<> builder(&copy);
  Type* vector = FixedVectorType::get(type.getElementType(0), type.getNumElements());
  Value* whole = builder.CreateAlignedLoad(vector, copy.getRawSource(), copy.getSourceAlign());
  for (unsigned i = 0; i < type.getNumElements(); ++i) {
    builder.CreateStore(builder.CreateExtractElement(whole, i),
                        builder.CreateStructGEP(&type, copy.getDest(), i));
  }
  copy.eraseFromParent();
}

/// LLVM widens an index without its sign in an arm that knows it to be positive.
void restore_sign_extensions(Function& function) {
  for (Instruction& step : make_early_inc_range(instructions(function))) {
    if (isa<ZExtInst>(step) && step.hasNonNeg())
      ReplaceInstWithInst(&step, new SExtInst(step.getOperand(0), step.getType()));
  }
}

/// A choice between two arms. A condition with && or || may take several blocks.
struct Choice {
  explicit Choice(BranchInst& branch)
      : head(branch.getParent()), left(branch.getSuccessor(0)), right(branch.getSuccessor(1)) {
    while (take_in(left, right) || take_in(right, left)) continue;
  }

  /// If `arm` only chooses between `other` and a third block, that one becomes the arm.
  bool take_in(BasicBlock*& arm, BasicBlock* other) {
    auto* branch = dyn_cast<BranchInst>(arm->getTerminator());
    auto has_effect = [](const Instruction& step) { return step.mayHaveSideEffects(); };
    if (branch == nullptr || !branch->isConditional() || !is_contained(successors(arm), other) ||
        !is_only_way_to(arm) || any_of(*arm, has_effect)) {
      return false;
    }
    further_tests.insert(arm);
    arm = branch->getSuccessor(branch->getSuccessor(0) == other ? 1 : 0);
    return true;
  }

  bool is_only_way_to(BasicBlock* block) const {
    return block != head && left != right && all_of(predecessors(block), [&](BasicBlock* from) {
             return from == head || further_tests.contains(from);
           });
  }

  BasicBlock* head;
  SmallPtrSet<BasicBlock*, 4> further_tests;
  BasicBlock* left;
  BasicBlock* right;
};

/// The instructions that both arms begin with, up to the last load among them.
SmallVector<std::pair<Instruction*, Instruction*>> find_common_start(const Choice& choice) {
  SmallVector<std::pair<Instruction*, Instruction*>> pairs;
  auto corresponds = [&](Value* ours, Value* theirs) {
    auto* step = dyn_cast<Instruction>(ours);
    if (step == nullptr) return ours == theirs;
    if (ours == theirs) return !choice.further_tests.contains(step->getParent());
    return is_contained(pairs, std::pair(step, dyn_cast<Instruction>(theirs)));
  };
  for (auto [ours, theirs] : zip(*choice.left, *choice.right)) {
    bool can_move = isa<LoadInst>(ours) || isSafeToSpeculativelyExecute(&ours);
    if (!can_move || !ours.isSameOperationAs(&theirs) ||
        !std::equal(ours.op_begin(), ours.op_end(), theirs.op_begin(), corresponds)) {
      break;
    }
    pairs.emplace_back(&ours, &theirs);
  }
  while (!pairs.empty() && !isa<LoadInst>(pairs.back().first)) pairs.pop_back();
  return pairs;
}

/// The store after which a block only jumps.
StoreInst* find_last_store(BasicBlock* block) {
  auto* store = dyn_cast_or_null<StoreInst>(block->getTerminator()->getPrevNode());
  bool is_last = store != nullptr && store->isSimple() && block->getSingleSuccessor() != nullptr;
  return is_last ? store : nullptr;
}

/// Whether two values are one, or are computed alike and for no other use. `steps` gets the
/// instructions that compute the first, each before those that use it.
bool are_twins(Value* first, Value* second, SmallVectorImpl<Instruction*>& steps) {
  if (first == second) return true;
  auto* ours = dyn_cast<Instruction>(first);
  auto* theirs = dyn_cast<Instruction>(second);
  if (ours == nullptr || theirs == nullptr ||
      !isa<GetElementPtrInst, CastInst, BinaryOperator>(ours) || !ours->hasOneUse() ||
      !theirs->hasOneUse() || !ours->isSameOperationAs(theirs) ||
      !ours->hasSameSubclassOptionalData(theirs)) {
    return false;
  }
  for (auto [a, b] : zip(ours->operands(), theirs->operands())) {
    if (!are_twins(a, b, steps)) return false;
  }
  steps.push_back(ours);
  return true;
}

}  // namespace

void weaken_aliasing(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    instruction.setMetadata(LLVMContext::MD_tbaa,
                            tag_within_struct(instruction.getMetadata(LLVMContext::MD_tbaa)));
    instruction.setMetadata(LLVMContext::MD_tbaa_struct, nullptr);
    auto* store = dyn_cast<StoreInst>(&instruction);
    if (store == nullptr || is_local(store->getPointerOperand())) continue;
    // LLVM would see that `a[i] = a[j]` leaves a[j] as it was.
    auto* source = dyn_cast<LoadInst>(store->getValueOperand());
    if (source == nullptr || is_local(source->getPointerOperand())) continue;
    // A frozen pointer would hide which memory it points to.
    if (!source->getType()->isPointerTy())
      store->setOperand(0, IRBuilder<>(store).CreateFreeze(source));
  }
}

void move_vectors_whole(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* copy = dyn_cast<MemCpyInst>(&instruction);
    if (copy == nullptr) continue;
    if (StructType* loaded = find_vector(*copy, copy->getDest(), copy->getSource())) {
      load_whole(*copy, *loaded);
    } else if (StructType* stored = find_vector(*copy, copy->getSource(), copy->getDest())) {
      cc::store_as_vector(*copy, *stored);
    }
  }
}

void hoist_common_loads(Function& function) {
  restore_sign_extensions(function);
  for (BasicBlock& block : function) {
    auto* branch = dyn_cast<BranchInst>(block.getTerminator());
    if (branch == nullptr || !branch->isConditional()) continue;
    Choice choice(*branch);
    if (!choice.is_only_way_to(choice.left) || !choice.is_only_way_to(choice.right)) continue;
    for (auto [kept, twin] : find_common_start(choice)) {
      combineMetadataForCSE(kept, twin, /*DoesKMove=*/true);
      kept->andIRFlags(twin);
      kept->moveBefore(branch->getIterator());
      twin->replaceAllUsesWith(kept);
      twin->eraseFromParent();
    }
  }
}

void sink_common_stores(Function& function) {
  for (BasicBlock& join : function) {
    if (!join.hasNPredecessors(2)) continue;
    StoreInst* kept = find_last_store(*pred_begin(&join));
    StoreInst* twin = find_last_store(*std::next(pred_begin(&join)));
    if (kept == nullptr || twin == nullptr) continue;
    Value* ours = kept->getValueOperand();
    Value* theirs = twin->getValueOperand();
    SmallVector<Instruction*> address;
    if (!CastInst::isBitCastable(theirs->getType(), ours->getType()) ||
        kept->getAlign() != twin->getAlign() || isa<Constant>(ours) != isa<Constant>(theirs) ||
        !are_twins(kept->getPointerOperand(), twin->getPointerOperand(), address)) {
      continue;
    }
    PHINode* value = PHINode::Create(ours->getType(), 2, "", join.begin());
    value->addIncoming(ours, kept->getParent());
    value->addIncoming(IRBuilder<>(twin).CreateBitCast(theirs, ours->getType()), twin->getParent());
    kept->setOperand(0, value);
    kept->moveBefore(join.getFirstInsertionPt());
    for (Instruction* step : address) step->moveBefore(kept->getIterator());
    combineMetadataForCSE(kept, twin, /*DoesKMove=*/true);
    twin->eraseFromParent();
  }
}

}  // namespace heddle::observe
