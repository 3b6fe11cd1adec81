#include "lift/statement.h"

#include "lift/builder.h"
#include "support/error.h"

namespace heddle::lift {
namespace {

using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;

constexpr unsigned kWidestAtomic = 128;

AtomicOrdering ordering_of(Access access) {
  switch (access) {
    case Access::Relaxed: return AtomicOrdering::Monotonic;
    case Access::Acquire: return AtomicOrdering::Acquire;
    case Access::Release: return AtomicOrdering::Release;
    case Access::AcquireRelease: return AtomicOrdering::AcquireRelease;
    default: return AtomicOrdering::NotAtomic;
  }
}

bool may_be_vector(Access access) { return access == Access::Plain || access == Access::Invariant; }

/// The host may split a volatile access of more than 64 bits, but not an atomic one.
Access as_one_integer(Access access, unsigned bits) {
  return access == Access::Volatile && bits > 64 ? Access::Relaxed : access;
}

llvm::Value* emit_load(Pointer pointer, llvm::Type* type, unsigned size, Access access) {
  llvm::LoadInst* load = builder().CreateAlignedLoad(type, pointer.value, llvm::Align(size),
                                                     access == Access::Volatile);
  load->setAtomic(ordering_of(access));
  if (access == Access::Invariant)
    load->setMetadata(llvm::LLVMContext::MD_invariant_load,
                      llvm::MDNode::get(load->getContext(), {}));
  return load;
}

llvm::MDNode* never_unroll(llvm::LLVMContext& context) {
  llvm::MDNode* option =
      llvm::MDNode::get(context, llvm::MDString::get(context, "llvm.loop.unroll.disable"));
  llvm::MDNode* loop = llvm::MDNode::getDistinct(context, {nullptr, option});
  loop->replaceOperandWith(0, loop);
  return loop;
}

AtomicRMWInst::BinOp atomic_opcode(AtomicOperation operation, Type type) {
  switch (operation) {
    case AtomicOperation::Add: return type.is_floating() ? AtomicRMWInst::FAdd : AtomicRMWInst::Add;
    case AtomicOperation::And: return AtomicRMWInst::And;
    case AtomicOperation::Or: return AtomicRMWInst::Or;
    case AtomicOperation::Xor: return AtomicRMWInst::Xor;
    case AtomicOperation::Min: return type.is_signed() ? AtomicRMWInst::Min : AtomicRMWInst::UMin;
    case AtomicOperation::Max: return type.is_signed() ? AtomicRMWInst::Max : AtomicRMWInst::UMax;
    case AtomicOperation::Increment: return AtomicRMWInst::UIncWrap;
    case AtomicOperation::Decrement: return AtomicRMWInst::UDecWrap;
    case AtomicOperation::Exchange: return AtomicRMWInst::Xchg;
  }
  throw InternalError("unknown atomic operation");
}

}  // namespace

Pointer Pointer::from_address(Expr address, ir::AddressSpace space) {
  return {builder().CreateIntToPtr(address.to(space == ir::kShared ? kU32 : kU64).value(),
                                   builder().getPtrTy(space))};
}

Pointer Pointer::from_builtin(Builtin builtin) { return {ir::call_builtin(builder(), builtin)}; }

Pointer Pointer::allocate(uint64_t size, unsigned alignment) {
  return {new_alloca(llvm::ArrayType::get(builder().getInt8Ty(), size), alignment)};
}

Pointer Pointer::operator+(Expr bytes) const {
  return {builder().CreatePtrAdd(value, bytes.to(is_shared() ? kS32 : kS64).value())};
}

Expr Pointer::address() const {
  return {builder().CreatePtrToInt(value, builder().getInt64Ty()), kU64};
}

bool Pointer::is_shared() const {
  return value->getType()->getPointerAddressSpace() == ir::kShared;
}

Expr load(Pointer pointer, Type type, Access access) {
  return {emit_load(pointer, llvm_type(type), type.bytes(), access), type};
}

void store(Pointer pointer, Expr value, Access access) {
  builder()
      .CreateAlignedStore(value.value(), pointer.value, llvm::Align(value.type().bytes()),
                          access == Access::Volatile)
      ->setAtomic(ordering_of(access));
}

Exprs load_vector(Pointer pointer, Type type, unsigned count, Access access) {
  if (count == 1) return {load(pointer, type, access)};
  Exprs values;
  unsigned bits = count * type.bits;
  if (!may_be_vector(access) && !pointer.is_shared() && bits <= kWidestAtomic) {
    Expr whole = load(pointer, kB8.with_bits(bits), as_one_integer(access, bits));
    for (unsigned i = 0; i < count; ++i) values.push_back(whole.piece(type, i));
    return values;
  }
  if (!may_be_vector(access)) {
    for (unsigned i = 0; i < count; ++i)
      values.push_back(load(pointer + i * type.bytes(), type, access));
    return values;
  }
  llvm::Value* vector = emit_load(pointer, llvm::FixedVectorType::get(llvm_type(type), count),
                                  count * type.bytes(), access);
  for (unsigned i = 0; i < count; ++i)
    values.emplace_back(builder().CreateExtractElement(vector, i), type);
  return values;
}

void store_vector(Pointer pointer, std::span<const Expr> values, Access access) {
  Type type = values.front().type();
  if (values.size() == 1) return store(pointer, values.front(), access);
  unsigned bits = values.size() * type.bits;
  if (!may_be_vector(access) && !pointer.is_shared() && bits <= kWidestAtomic) {
    return store(pointer, concatenate(values), as_one_integer(access, bits));
  }
  if (!may_be_vector(access)) {
    for (size_t i = 0; i < values.size(); ++i) store(pointer + i * type.bytes(), values[i], access);
    return;
  }
  llvm::Value* vector =
      llvm::PoisonValue::get(llvm::FixedVectorType::get(llvm_type(type), values.size()));
  for (size_t i = 0; i < values.size(); ++i)
    vector = builder().CreateInsertElement(vector, values[i].as(type).value(), i);
  builder().CreateAlignedStore(vector, pointer.value, llvm::Align(values.size() * type.bytes()));
}

Expr atomic_update(Pointer pointer, AtomicOperation operation, Expr value, Access access) {
  Type type = value.type();
  llvm::Value* operand =
      type == kF16 ? builder().CreateBitCast(value.value(), builder().getHalfTy()) : value.value();
  llvm::Value* old =
      builder().CreateAtomicRMW(atomic_opcode(operation, type), pointer.value, operand,
                                llvm::Align(type.bytes()), ordering_of(access));
  return {builder().CreateBitCast(old, llvm_type(type)), type};
}

Expr atomic_update(Pointer pointer, Type type, llvm::function_ref<Expr(Expr)> update,
                   Access access) {
  Mutable old(type);
  old.set(load(pointer, type, Access::Relaxed));
  do_while([&] {
    Expr expected = old.get();
    old.set(compare_exchange(pointer, expected.bits(), update(expected).bits(), access));
    return old.get().bits() != expected.bits();
  });
  return old.get();
}

Expr compare_exchange(Pointer pointer, Expr expected, Expr desired, Access access) {
  AtomicOrdering ordering = ordering_of(access);
  llvm::Value* pair = builder().CreateAtomicCmpXchg(
      pointer.value, expected.value(), desired.value(), llvm::Align(expected.type().bytes()),
      ordering, llvm::AtomicCmpXchgInst::getStrongestFailureOrdering(ordering));
  return {builder().CreateExtractValue(pair, 0), expected.type()};
}

void fence(FenceScope scope, bool is_sequentially_consistent) {
  // One host thread runs the whole block.
  builder().CreateFence(
      is_sequentially_consistent ? AtomicOrdering::SequentiallyConsistent
                                 : AtomicOrdering::AcquireRelease,
      scope == FenceScope::Block ? llvm::SyncScope::SingleThread : llvm::SyncScope::System);
}

Mutable::Mutable(Type type) : slot_{new_alloca(llvm_type(type), type.bytes())}, type_(type) {}

std::vector<Mutable> make_mutable(std::span<const Expr> values) {
  std::vector<Mutable> variables;
  for (Expr value : values) variables.emplace_back(value.type()).set(value);
  return variables;
}

Exprs values_of(std::span<const Mutable> variables) {
  Exprs values;
  for (const Mutable& variable : variables) values.push_back(variable.get());
  return values;
}

void if_then(Expr condition, Statements then, Statements otherwise) {
  llvm::BasicBlock* then_block = new_block();
  llvm::BasicBlock* else_block = new_block();
  llvm::BasicBlock* join = otherwise ? new_block() : else_block;
  builder().CreateCondBr(condition.value(), then_block, else_block);
  for (auto [block, statements] : {std::pair(then_block, then), std::pair(else_block, otherwise)}) {
    if (!statements) continue;
    builder().SetInsertPoint(block);
    statements();
    builder().CreateBr(join);
  }
  builder().SetInsertPoint(join);
}

void do_while(llvm::function_ref<Expr()> body) {
  llvm::BasicBlock* header = new_block();
  builder().CreateBr(header);
  builder().SetInsertPoint(header);
  Expr again = body();
  llvm::BasicBlock* exit = new_block();
  builder()
      .CreateCondBr(again.value(), header, exit)
      ->setMetadata(llvm::LLVMContext::MD_loop, never_unroll(builder().getContext()));
  builder().SetInsertPoint(exit);
}

void for_each_below(Expr end, unsigned step, llvm::function_ref<void(Expr)> body) {
  Mutable index(end.type());
  index.set(0);
  if_then(end > 0, [&] {
    do_while([&] {
      body(index.get());
      index.set(index.get() + step);
      return index.get() < end;
    });
  });
}

void trap(ir::TrapReason reason) {
  builtin(Builtin::Trap, {static_cast<uint32_t>(reason)});
  builder().CreateUnreachable();
  start_dead_block();
}

}  // namespace heddle::lift
