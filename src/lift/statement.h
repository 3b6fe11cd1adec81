// The rest of the notation of expr.h: memory and control flow.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "lift/expr.h"

namespace heddle::lift {

struct Pointer {
  llvm::Value* value = nullptr;

  static Pointer from_address(Expr address, ir::AddressSpace space);
  static Pointer from_builtin(Builtin builtin);
  /// Memory that lives as long as the current function runs.
  static Pointer allocate(uint64_t size, unsigned alignment);

  Pointer operator+(Expr bytes) const;
  Expr address() const;
  bool is_shared() const;
};

enum class Access {
  Plain,
  Invariant,  ///< The memory does not change while the kernel runs.
  Volatile,
  Relaxed,
  Acquire,
  Release,
  AcquireRelease,
};

Expr load(Pointer pointer, Type type, Access access = Access::Plain);
void store(Pointer pointer, Expr value, Access access = Access::Plain);

/// A volatile or atomic vector is never torn. PTX does not promise that, but GPUs do it, and scans
/// rely on it to publish a flag together with a value.
Exprs load_vector(Pointer pointer, Type type, unsigned count, Access access = Access::Plain);
void store_vector(Pointer pointer, std::span<const Expr> values, Access access = Access::Plain);

enum class AtomicOperation { Add, And, Or, Xor, Min, Max, Increment, Decrement, Exchange };

// These give the value that the memory held before.
Expr atomic_update(Pointer pointer, AtomicOperation operation, Expr value, Access access);
Expr atomic_update(Pointer pointer, Type type, llvm::function_ref<Expr(Expr)> update,
                   Access access);
Expr compare_exchange(Pointer pointer, Expr expected, Expr desired, Access access);

enum class FenceScope { Block, Everyone };

void fence(FenceScope scope, bool is_sequentially_consistent);

/// A value that statements in several branches may assign.
class Mutable {
 public:
  Mutable() = default;
  explicit Mutable(Type type);

  Type type() const { return type_; }
  bool exists() const { return slot_.value != nullptr; }
  Expr get() const { return load(slot_, type_); }
  void set(Expr value) const { store(slot_, value.as(type_)); }

 private:
  Pointer slot_;
  Type type_;
};

std::vector<Mutable> make_mutable(std::span<const Expr> values);
Exprs values_of(std::span<const Mutable> variables);

/// Values that a loop may index.
class MutableArray {
 public:
  MutableArray(Type type, unsigned count)
      : slots_(Pointer::allocate(count * type.bytes(), type.bytes())), type_(type) {}

  Expr get(Expr index) const { return load(slot(index), type_); }
  void set(Expr index, Expr value) const { store(slot(index), value.as(type_)); }

 private:
  Pointer slot(Expr index) const { return slots_ + index.to(kU64) * type_.bytes(); }

  Pointer slots_;
  Type type_;
};

using Statements = llvm::function_ref<void()>;

void if_then(Expr condition, Statements then, Statements otherwise = {});

/// Runs `body` until it gives false. The loop is never unrolled.
void do_while(llvm::function_ref<Expr()> body);

/// Runs `body` for each multiple of `step` below `end`.
void for_each_below(Expr end, unsigned step, llvm::function_ref<void(Expr)> body);

void trap(ir::TrapReason reason);

}  // namespace heddle::lift
