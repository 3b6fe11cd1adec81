#include "observe/rebuild/annotate.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

#include "cc/mark_returns.h"
#include "ir/probe.h"

namespace heddle::observe {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;
using ir::Annotation;

/// The spare element after a local array, which is as large as the widest scalar or vector.
constexpr uint64_t kSpareBytes = 16;

constexpr StringLiteral kInnerSubscript = "heddle.inner_subscript";

/// For bitcode without cc::kReturnMark, from an earlier release.
///
/// Clang leaves a scope that has clean-ups by storing the number of the destination. That of
/// `return` is 1.
bool is_return_statement(BranchInst& branch) {
  if (branch.isConditional()) return false;
  Value* slot = nullptr;
  if (branch.getPrevNode() != nullptr &&
      match(branch.getPrevNode(), m_Store(m_One(), m_Value(slot)))) {
    bool is_destination = isa<AllocaInst>(slot) && none_of(slot->users(), IsaPred<CallInst>) &&
                          all_of(slot->users(), [](User* user) {
                            return isa<StoreInst>(user)
                                       ? isa<Constant>(user->getOperand(0))
                                       : all_of(user->users(), IsaPred<SwitchInst>);
                          });
    if (is_destination) return true;
  }
  // Without clean-ups it goes straight to the end. So does a loop, but after its variable's.
  return all_of(*branch.getSuccessor(0), IsaPred<LoadInst, ReturnInst>) &&
         none_of(*branch.getParent(), IsaPred<LifetimeIntrinsic>);
}

struct Access {
  Use* pointer;
  /// Null if only the instruction knows, as with inline assembly.
  Value* size;

  Instruction* instruction() const { return cast<Instruction>(pointer->getUser()); }
};

SmallVector<Access> accesses_of(Function& function) {
  SmallVector<Access> accesses;
  for (Instruction& instruction : instructions(function)) {
    auto add = [&](unsigned operand, Type* type) {
      uint64_t size = function.getDataLayout().getTypeStoreSize(type);
      accesses.push_back({&instruction.getOperandUse(operand),
                          ConstantInt::get(Type::getInt64Ty(type->getContext()), size)});
    };
    if (isa<LoadInst>(instruction)) add(0, instruction.getType());
    if (isa<StoreInst>(instruction)) add(1, instruction.getOperand(0)->getType());
    if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
      add(0, instruction.getOperand(1)->getType());

    auto* call = dyn_cast<CallInst>(&instruction);
    auto* bulk = dyn_cast<MemIntrinsic>(&instruction);
    bool is_instruction = call != nullptr && call->mayReadOrWriteMemory() &&
                          (call->isInlineAsm() || (isa<IntrinsicInst>(call) &&
                                                   call->getCalledFunction()->isTargetIntrinsic()));
    if (bulk == nullptr && !is_instruction) continue;
    for (Use& argument : call->args()) {
      if (argument->getType()->isPointerTy())
        accesses.push_back({&argument, bulk ? bulk->getLength() : nullptr});
    }
  }
  return accesses;
}

/// What the source's type promises. A GPU reads a float4 in one piece, though SROA has split it.
uint64_t alignment_of(const Access& access) {
  Instruction* instruction = access.instruction();
  Align alignment;
  if (isa<LoadInst, StoreInst>(instruction)) alignment = getLoadStoreAlignment(instruction);
  if (auto* bulk = dyn_cast<MemIntrinsic>(instruction))
    alignment = bulk->getParamAlign(access.pointer->getOperandNo()).valueOrOne();
  return std::min(alignment.value(), kSpareBytes);
}

std::optional<uint64_t> local_size(const Value& object, const DataLayout& layout) {
  if (const auto* argument = dyn_cast<Argument>(&object); argument && argument->hasByValAttr())
    return layout.getTypeAllocSize(argument->getParamByValType());
  const auto* local = dyn_cast<AllocaInst>(&object);
  return local != nullptr && local->isStaticAlloca() ? local->getAllocationSize(layout)
                                                     : std::nullopt;
}

/// Follows pointers back to what they were computed from, making phis and selects where they do.
class Provenance {
 public:
  using Describe = function_ref<Value*(IRBuilderBase& builder, Value* root)>;

  /// `describe` gives the i64 that stands for a root, at a place where it is defined.
  Provenance(Function& function, Describe describe) : function_(function), describe_(describe) {}

  Value* of(Value* pointer) {
    SmallVector<const Value*> roots;
    getUnderlyingObjects(pointer, roots, nullptr, 0);
    auto* root =
        const_cast<Value*>(roots.size() == 1 ? roots.front() : getUnderlyingObject(pointer, 0));
    if (Value* known = known_.lookup(root)) return known;

    IRBuilder<> builder(&*function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    auto* instruction = dyn_cast<Instruction>(root);
    if (auto* phi = dyn_cast<PHINode>(root)) {
      PHINode* twin = PHINode::Create(builder.getInt64Ty(), 2, "", phi->getIterator());
      known_[phi] = twin;
      for (auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
        twin->addIncoming(of(value), block);
      return twin;
    }
    if (instruction != nullptr && !isa<AllocaInst>(root))
      builder.SetInsertPoint(instruction->getNextNode());
    auto* select = dyn_cast<SelectInst>(root);
    Value* result = select == nullptr
                        ? describe_(builder, root)
                        : builder.CreateSelect(select->getCondition(), of(select->getTrueValue()),
                                               of(select->getFalseValue()));
    return known_[root] = result;
  }

 private:
  Function& function_;
  Describe describe_;
  DenseMap<Value*, Value*> known_;
};

/// The distance from the one object that the pointer is computed from, without making that escape.
Value* offset_within(IRBuilderBase& builder, Value* pointer, DenseMap<Value*, Value*>& known) {
  pointer = pointer->stripPointerCasts();
  if (Value* offset = known.lookup(pointer)) return offset;
  if (auto* phi = dyn_cast<PHINode>(pointer)) {
    PHINode* twin = PHINode::Create(builder.getInt64Ty(), 2, "", phi->getIterator());
    known[phi] = twin;
    for (auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
      twin->addIncoming(offset_within(builder, value, known), block);
    return twin;
  }
  if (!isa<SelectInst, GetElementPtrInst>(pointer)) return builder.getInt64(0);

  IRBuilder<> here(cast<Instruction>(pointer));
  auto inner = [&](unsigned operand) {
    return offset_within(here, cast<User>(pointer)->getOperand(operand), known);
  };
  Value* offset = nullptr;
  if (auto* select = dyn_cast<SelectInst>(pointer)) {
    Value* if_true = inner(1);
    offset = here.CreateSelect(select->getCondition(), if_true, inner(2));
  } else {
    SmallMapVector<Value*, APInt, 4> indices;
    APInt constant(64, 0);
    cast<GEPOperator>(pointer)->collectOffset(here.GetInsertBlock()->getDataLayout(), 64, indices,
                                              constant);
    offset = here.CreateAdd(inner(0), here.getInt(constant));
    for (auto& [index, stride] : indices)
      offset = here.CreateAdd(
          offset,
          here.CreateMul(here.CreateSExtOrTrunc(index, offset->getType()), here.getInt(stride)));
  }
  return known[pointer] = offset;
}

/// Whether it picks a part of what its pointer points to, and no other element of an array.
bool is_within_element(const GetElementPtrInst& step) {
  return step.getNumIndices() > 1 && match(step.getOperand(1), m_Zero());
}

bool is_inner_array(const Value& array) {
  // A variable's parts have constant addresses, in which Clang leaves out a step of zero.
  const auto* variable = dyn_cast<GlobalVariable>(array.stripPointerCasts());
  if (isa<Constant>(array) && variable != nullptr) {
    auto* type = dyn_cast<StructType>(variable->getValueType());
    return type != nullptr && type->hasName() && !type->getName().starts_with("union.") &&
           !type->elements().empty() && type->getElementType(0)->isArrayTy() &&
           !type->getElementType(0)->getArrayElementType()->isArrayTy();
  }
  const auto* step = dyn_cast<GEPOperator>(&array);
  return step != nullptr &&
         (step->getSourceElementType()->isStructTy() || !step->hasAllZeroIndices());
}

/// The operand of a cp.async.wait_group. It is 0, which excuses everything, if it is not plain.
uint64_t groups_left_by(const CallInst& call, StringRef text) {
  StringRef operand = text.split("wait.group").second.ltrim();
  bool is_argument = !call.isInlineAsm() || operand.consume_front("$");
  uint64_t number = 0;
  operand.consumeInteger(10, number);
  if (!is_argument) return number;
  auto* argument =
      number < call.arg_size() ? dyn_cast<ConstantInt>(call.getArgOperand(number)) : nullptr;
  return argument != nullptr ? argument->getZExtValue() : 0;
}

void add_spare_element(AllocaInst& local, uint64_t size) {
  local.setAllocatedType(ArrayType::get(Type::getInt8Ty(local.getContext()),
                                        alignTo(size, local.getAlign()) + kSpareBytes));
  local.setOperand(0, ConstantInt::get(local.getArraySize()->getType(), 1));
}

}  // namespace

Value* annotate(IRBuilderBase& builder, Annotation annotation, ArrayRef<Value*> operands) {
  Type* word = builder.getInt64Ty();
  FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      "__heddle_annotate", word, word, word, word, word);
  // LLVM may go on promoting local variables around it.
  cast<Function>(callee.getCallee())->setOnlyAccessesInaccessibleMemory();
  SmallVector<Value*> arguments = {builder.getInt64(static_cast<uint32_t>(annotation))};
  for (Value* operand : operands) arguments.push_back(builder.CreateZExt(operand, word));
  arguments.resize(4, builder.getInt64(0));
  return builder.CreateCall(callee, arguments);
}

void annotate_returns(Function& function) {
  bool has_marks = function.getParent()->getNamedMetadata(cc::kReturnMark) != nullptr;
  bool is_kernel = function.hasKernelCallingConv();
  for (BasicBlock& block : function) {
    Instruction* last = block.getTerminator();
    bool is_certain = last->hasMetadata(cc::kReturnMark);
    bool is_possible = has_marks
                           ? last->hasMetadata(cc::kPossibleReturnMark)
                           : isa<BranchInst>(last) && is_return_statement(*cast<BranchInst>(last));
    if (!is_certain && !is_possible) continue;
    IRBuilder<> builder(last);
    annotate(builder, Annotation::Return, builder.getInt1(is_certain && is_kernel));
  }
}

void annotate_local_bounds(Function& function, Indices indices) {
  const DataLayout& layout = function.getDataLayout();
  auto describe_size = [&](IRBuilderBase& builder, Value* root) -> Value* {
    return builder.getInt64(local_size(*root, layout).value_or(0));
  };
  Provenance sizes(function, describe_size);
  DenseMap<Value*, Value*> offsets;
  SetVector<const Value*> overrun;
  for (const Access& access : accesses_of(function)) {
    Value* pointer = *access.pointer;
    SmallVector<const Value*> objects;
    getUnderlyingObjects(pointer, objects, nullptr, 0);
    auto is_local = [&](const Value* object) { return local_size(*object, layout).has_value(); };
    if (access.size == nullptr || !all_of(objects, is_local)) continue;

    int64_t constant = 0;
    auto* width = dyn_cast<ConstantInt>(access.size);
    bool is_constant =
        width != nullptr && is_local(GetPointerBaseWithConstantOffset(pointer, constant, layout));
    bool is_inside =
        is_constant && constant >= 0 &&
        constant + width->getZExtValue() <= local_size(*objects.front(), layout).value_or(0);
    if (is_inside || (!is_constant && indices == Indices::Constant)) continue;

    IRBuilder<> builder(access.instruction());
    Value* offset = offset_within(builder, pointer, offsets);
    Value* size = sizes.of(pointer);
    Value* length = builder.CreateZExt(access.size, size->getType());
    Value* is_outside =
        builder.CreateOr(builder.CreateICmpUGT(offset, size),
                         builder.CreateICmpUGT(builder.CreateAdd(offset, length), size));
    annotate(builder, Annotation::LocalOverrun, {is_outside, offset, size});
    if (auto* bulk = dyn_cast<MemIntrinsic>(access.instruction()); bulk && width == nullptr) {
      bulk->setLength(builder.CreateSelect(
          is_outside, Constant::getNullValue(access.size->getType()), bulk->getLength()));
      continue;
    }
    // Where there can be no spare element, the first must serve.
    bool has_spare = !is_constant && width->getZExtValue() <= kSpareBytes &&
                     all_of(objects, IsaPred<AllocaInst>);
    if (has_spare) overrun.insert_range(objects);
    Value* refuge = has_spare ? size : builder.getInt64(0);
    Value* correction =
        builder.CreateSelect(is_outside, builder.CreateSub(refuge, offset), builder.getInt64(0));
    access.pointer->set(builder.CreatePtrAdd(pointer, correction));
  }
  for (const Value* local : overrun)
    add_spare_element(*cast<AllocaInst>(const_cast<Value*>(local)),
                      local_size(*local, layout).value_or(0));
}

void mark_inner_subscripts(Function& function) {
  // Thrust and CUB index across rows on purpose.
  const DISubprogram* source = function.getSubprogram();
  if (source != nullptr && source->getFilename().contains("include/cccl/")) return;
  for (Instruction& instruction : instructions(function)) {
    auto* subscript = dyn_cast<GetElementPtrInst>(&instruction);
    // A member of one element stands for any number.
    if (subscript == nullptr || !is_within_element(*subscript) || subscript->getNumIndices() != 2 ||
        !subscript->getSourceElementType()->isArrayTy() ||
        subscript->getSourceElementType()->getArrayNumElements() <= 1)
      continue;
    if (is_inner_array(*subscript->getPointerOperand()))
      subscript->setMetadata(kInnerSubscript, MDNode::get(function.getContext(), {}));
  }
}

void annotate_inner_bounds(Function& function) {
  for (const Access& access : accesses_of(function)) {
    IRBuilder<> builder(access.instruction());
    for (auto* step = dyn_cast<GetElementPtrInst>(access.pointer->get());
         step != nullptr && is_within_element(*step);
         step = dyn_cast<GetElementPtrInst>(step->getPointerOperand())) {
      if (!step->hasMetadata(kInnerSubscript)) continue;
      uint64_t length = step->getSourceElementType()->getArrayNumElements();
      Value* index = builder.CreateSExt(step->getOperand(2), builder.getInt64Ty());
      Value* is_outside = builder.CreateICmpUGE(index, builder.getInt64(length));
      if (!match(is_outside, m_Zero()))
        annotate(builder, Annotation::InnerOverrun, {is_outside, index, builder.getInt64(length)});
    }
  }
}

void annotate_printed_values(Function& function) {
  const Function* print = function.getParent()->getFunction("vprintf");
  if (print == nullptr) return;
  SmallPtrSet<const Value*, 4> buffers;
  for (const User* user : print->users()) {
    if (const auto* call = dyn_cast<CallInst>(user))
      buffers.insert(getUnderlyingObject(call->getArgOperand(1)));
  }
  for (Instruction& instruction : instructions(function)) {
    auto* store = dyn_cast<StoreInst>(&instruction);
    if (store == nullptr || !buffers.contains(getUnderlyingObject(store->getPointerOperand())))
      continue;
    Value* value = store->getValueOperand();
    if (isa<Constant>(value) || value->getType()->isPointerTy()) continue;
    IRBuilder<> builder(store);
    Type* bits = builder.getIntNTy(value->getType()->getPrimitiveSizeInBits());
    if (bits->getIntegerBitWidth() > 64) continue;
    Value* computed = annotate(builder, Annotation::Computed, builder.CreateBitCast(value, bits));
    store->setOperand(0,
                      builder.CreateBitCast(builder.CreateTrunc(computed, bits), value->getType()));
  }
}

void annotate_async_copies(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* call = dyn_cast<CallInst>(&instruction);
    if (call == nullptr) continue;
    std::string text = call->getCalledOperand()->getName().str();
    if (auto* assembly = dyn_cast<InlineAsm>(call->getCalledOperand()))
      text = assembly->getAsmString();
    std::ranges::replace(text, '_', '.');
    auto has = [&](StringRef name) { return StringRef(text).contains(("cp.async." + name).str()); };
    // A barrier that is to count the copies is trusted to be waited for.
    bool awaits_all = has("wait.all") || has("mbarrier.arrive");
    IRBuilder<> builder(function.getContext());
    builder.SetInsertPoint(call->getParent(), std::next(call->getIterator()));
    builder.SetCurrentDebugLocation(call->getDebugLoc());
    if (awaits_all || has("commit.group")) annotate(builder, Annotation::CommitCopies);
    if (awaits_all) {
      annotate(builder, Annotation::AwaitCopies);
    } else if (has("wait.group")) {
      annotate(builder, Annotation::AwaitCopies, builder.getInt64(groups_left_by(*call, text)));
    }
  }
}

void annotate_anchors(Function& function) {
  // An anchor may be one past its object's end, so a variable is known by its second byte.
  auto describe = [](IRBuilderBase& builder, Value* root) {
    Value* generic = builder.CreateAddrSpaceCast(root, builder.getPtrTy());
    return builder.CreateAdd(builder.CreatePtrToInt(generic, builder.getInt64Ty()),
                             builder.getInt64(isa<GlobalVariable>(root) ? 1 : 0));
  };
  Provenance anchors(function, describe);
  for (const Access& access : accesses_of(function)) {
    Value* pointer = *access.pointer;
    SmallVector<const Value*> objects;
    getUnderlyingObjects(pointer, objects, nullptr, 0);
    if (all_of(objects, [&](const Value* object) {
          return local_size(*object, function.getDataLayout()).has_value();
        }))
      continue;
    IRBuilder<> builder(access.instruction());
    Value* address = builder.CreatePtrToInt(pointer, builder.getInt64Ty());
    address = annotate(builder, Annotation::Anchor,
                       {address, anchors.of(pointer), builder.getInt64(alignment_of(access))});
    access.pointer->set(builder.CreateIntToPtr(address, pointer->getType()));
  }
}

}  // namespace heddle::observe
