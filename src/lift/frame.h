#pragma once

#include <unordered_map>
#include <vector>

#include "lift/statement.h"
#include "ptx/module.h"

namespace llvm {
class BasicBlock;
}

namespace heddle::lift {

/// The kernel that is being lifted, and the LLVM function of each PTX function that it reaches.
struct Program {
  const ptx::Module& module;
  const ptx::Kernel& kernel;
  std::unordered_map<ptx::FunctionId, llvm::Function*> functions;
};

/// The state of one PTX function: its registers, variables and labels.
///
/// A device function is `i1 (ptr %context, ptr %result..., ptr %parameter...)`. It returns whether
/// the thread has exited, and its caller owns the memory of its results and parameters.
class Frame {
 public:
  /// Emits the function's prologue. `register_types` is how each register is held.
  Frame(const Program& program, ptx::FunctionId id, std::vector<Type> register_types);

  const Program& program() const { return program_; }
  const ptx::Function& source() const { return source_; }
  Type register_type(ptx::RegisterId id) const { return register_types_[id]; }

  Expr read(const ptx::Operand& operand, Type type, bool may_be_wider = false);
  void write(const ptx::Operand& operand, Expr value, bool may_be_wider = false);
  /// The flag of `add.cc` and its like.
  const Mutable& carry();

  /// `address` is what stands between the brackets.
  Pointer pointer_to(const ptx::Operand& address, ptx::Space space);
  /// Whether `ld.param` from that address reads the kernel's own parameters.
  bool is_kernel_parameter(const ptx::Operand& address) const;

  /// Emits the labels that stand before the instruction of this index.
  void begin_instruction(uint32_t index);
  void branch(const ptx::Operand& label);
  void branch_if(Expr condition, const ptx::Operand& label);
  /// Goes to the label of that index, and traps if there is none.
  void branch_indexed(Expr index, std::span<const ptx::Operand> labels);
  /// `arguments` holds the results, then the parameters.
  void call(ptx::FunctionId callee, std::span<const Pointer> arguments);
  void return_to_caller();
  void exit_thread();

 private:
  const Mutable& register_of(const ptx::Operand& operand, Type type, bool may_be_wider);
  Expr read_register(const ptx::Operand& operand, Type type, bool may_be_wider);
  /// The address of a variable within its own space.
  Expr address_of(ptx::VariableId id);
  /// Of a local variable or a parameter.
  Pointer storage_of(ptx::VariableId id);
  llvm::BasicBlock* block_of(const ptx::Operand& label) const;
  void leave(bool has_exited);

  const Program& program_;
  const ptx::Function& source_;
  llvm::Function& function_;
  std::vector<Type> register_types_;
  std::vector<Mutable> registers_;
  Mutable carry_;
  std::unordered_map<ptx::VariableId, Pointer> storage_;
  /// By the index of the first instruction.
  std::unordered_map<uint32_t, llvm::BasicBlock*> blocks_;
};

}  // namespace heddle::lift
