#include "lift/frame.h"

#include "lift/builder.h"
#include "lift/special_registers.h"
#include "ptx/constant.h"
#include "ptx/parse.h"
#include "support/error.h"

namespace heddle::lift {
namespace {

using ptx::Operand;
using ptx::Space;

ir::AddressSpace address_space_of(Space space) {
  switch (space) {
    case Space::Global: return ir::kGlobal;
    case Space::Shared: return ir::kShared;
    case Space::Const: return ir::kConstant;
    default: return ir::kGeneric;
  }
}

bool is_private(Space space) { return space == Space::Local || space == Space::Param; }

Expr plus(Expr address, int64_t offset) { return offset == 0 ? address : address + offset; }

}  // namespace

Frame::Frame(const Program& program, ptx::FunctionId id, std::vector<Type> register_types)
    : program_(program),
      source_(program.module.functions[id]),
      function_(*program.functions.at(id)),
      register_types_(std::move(register_types)),
      registers_(register_types_.size()) {
  for (const ptx::Label& label : source_.labels) {
    if (!blocks_.contains(label.position)) blocks_[label.position] = new_block();
  }
  if (source_.is_kernel) {
    Pointer parameters = Pointer::from_builtin(Builtin::Parameters);
    for (const Operand& parameter : source_.parameters)
      storage_[parameter.id] = parameters + program.module.variables[parameter.id].offset;
    return;
  }
  unsigned next_argument = 1;
  for (const Operand& result : source_.results) {
    Pointer argument{function_.getArg(next_argument++)};
    if (result.kind == Operand::Variable) storage_[result.id] = argument;
  }
  for (const Operand& parameter : source_.parameters) {
    Pointer argument{function_.getArg(next_argument++)};
    if (parameter.kind == Operand::Variable) {
      storage_[parameter.id] = argument;
    } else {
      write(parameter, load(argument, register_type(parameter.id)));
    }
  }
}

const Mutable& Frame::register_of(const Operand& operand, Type type, bool may_be_wider) {
  if (!operand.text.empty())
    throw UserError("a register cannot have the selector '.{}' here", operand.text);
  Type held = register_type(operand.id);
  bool fits = held.bits == type.bits || (may_be_wider && held.bits > type.bits);
  if (!fits)
    throw UserError("a register of type .{} cannot hold an operand of type .{}",
                    name_of(source_.registers[operand.id]), name_of(type));
  Mutable& slot = registers_[operand.id];
  if (!slot.exists()) slot = Mutable(held);
  return slot;
}

Expr Frame::read_register(const Operand& operand, Type type, bool may_be_wider) {
  Expr value = register_of(operand, type, may_be_wider).get();
  value = value.type().bits == type.bits ? value.as(type) : value.piece(type, 0);
  if (operand.value != 0 && !type.is_integer())
    throw UserError("only an integer can have an offset");
  return operand.negated ? !value : plus(value, operand.value);
}

Expr Frame::read(const Operand& operand, Type type, bool may_be_wider) {
  if (operand.negated && type != kPred) throw UserError("only a predicate can be negated");
  switch (operand.kind) {
    case Operand::Register: return read_register(operand, type, may_be_wider);
    case Operand::Integer:
    case Operand::Float32:
    case Operand::Float64:
      if (auto bits = ptx::encode_constant(operand, type)) return from_bits(type, *bits);
      throw UserError("a floating-point constant cannot be an operand of type .{}", name_of(type));
    case Operand::Special: {
      Expr value = read_special_register(operand.text, program_.kernel)
                       .to(type.with_kind(Type::Bits))
                       .as(type);
      return operand.negated ? !value : value;
    }
    case Operand::Function: return from_bits(type, ptx::function_address(operand.id));
    case Operand::Variable: {
      const ptx::Variable& variable = program_.module.variables[operand.id];
      if (!type.is_integer() || type.bits < (variable.space == Space::Shared ? 32 : 64)) {
        throw UserError("the address of '{}' does not fit the type .{}", variable.name,
                        name_of(type));
      }
      Expr address = plus(address_of(operand.id), operand.value);
      if (variable.is_image_reference)
        return load(Pointer::from_address(address, ir::kGlobal), type, Access::Invariant);
      return address.to(type);
    }
    default: throw UserError("an operand is not a value");
  }
}

void Frame::write(const Operand& operand, Expr value, bool may_be_wider) {
  if (operand.kind == Operand::Sink) return;
  if (operand.kind != Operand::Register || operand.negated || operand.value != 0)
    throw UserError("the destination is not a register");
  const Mutable& slot = register_of(operand, value.type(), may_be_wider);
  if (slot.type().bits > value.type().bits)
    value = (value.type().is_signed() ? value : value.bits()).to(slot.type().with_kind(Type::Bits));
  slot.set(value);
}

const Mutable& Frame::carry() {
  if (!carry_.exists()) carry_ = Mutable(kPred);
  return carry_;
}

Pointer Frame::storage_of(ptx::VariableId id) {
  const ptx::Variable& variable = program_.module.variables[id];
  if (variable.size > ptx::kMaxLocalBytes)
    throw UserError("'{}' is larger than a thread's local memory", variable.name);
  auto [entry, is_new] = storage_.try_emplace(id);
  if (!is_new) return entry->second;
  if (variable.space == Space::Local && program_.module.symbols.contains(variable.name)) {
    throw UserError("Heddle does not support local variables at module scope");
  }
  return entry->second = Pointer::allocate(variable.size, variable.alignment);
}

Expr Frame::address_of(ptx::VariableId id) {
  const ptx::Variable& variable = program_.module.variables[id];
  if (is_private(variable.space)) return storage_of(id).address();
  if (variable.space == Space::Shared)
    return from_bits(kU64, program_.kernel.shared_offsets.at(id));
  if (variable.is_extern) throw UserError("the variable '{}' is not defined", variable.name);
  return builtin(Builtin::ModuleData) + variable.offset;
}

Pointer Frame::pointer_to(const Operand& address, Space space) {
  if (address.kind != Operand::Variable) {
    return Pointer::from_address(read(address, space == Space::Shared ? kU32 : kU64, true),
                                 address_space_of(space));
  }
  const ptx::Variable& variable = program_.module.variables[address.id];
  if (space != Space::Generic && space != variable.space &&
      !(is_private(space) && is_private(variable.space))) {
    throw UserError("'{}' is in another state space", variable.name);
  }
  if (is_private(variable.space)) return storage_of(address.id) + address.value;
  return Pointer::from_address(plus(address_of(address.id), address.value),
                               address_space_of(variable.space));
}

bool Frame::is_kernel_parameter(const Operand& address) const {
  // The address of a call's argument cannot be taken.
  return source_.is_kernel &&
         (address.kind != Operand::Variable ||
          std::ranges::count(source_.parameters, address.id, &Operand::id) != 0);
}

void Frame::begin_instruction(uint32_t index) {
  auto found = blocks_.find(index);
  if (found == blocks_.end()) return;
  builder().CreateBr(found->second);
  found->second->moveAfter(builder().GetInsertBlock());
  builder().SetInsertPoint(found->second);
}

llvm::BasicBlock* Frame::block_of(const Operand& label) const {
  if (label.kind != Operand::Label) throw UserError("the target is not a label");
  return blocks_.at(source_.labels[label.id].position);
}

void Frame::branch(const Operand& label) {
  builder().CreateBr(block_of(label));
  start_dead_block();
}

void Frame::branch_if(Expr condition, const Operand& label) {
  llvm::BasicBlock* next = new_block();
  builder().CreateCondBr(condition.value(), block_of(label), next);
  builder().SetInsertPoint(next);
}

void Frame::branch_indexed(Expr index, std::span<const Operand> labels) {
  llvm::BasicBlock* out_of_range = new_block();
  llvm::SwitchInst* choice = builder().CreateSwitch(index.value(), out_of_range);
  for (uint32_t i = 0; i < labels.size(); ++i)
    choice->addCase(builder().getInt32(i), block_of(labels[i]));
  builder().SetInsertPoint(out_of_range);
  trap(ir::TrapReason::BadFunctionPointer);
}

void Frame::call(ptx::FunctionId callee, std::span<const Pointer> arguments) {
  llvm::SmallVector<llvm::Value*> values = {function_.getArg(0)};
  for (Pointer argument : arguments) values.push_back(argument.value);
  Expr has_exited(builder().CreateCall(program_.functions.at(callee), values), kPred);
  if_then(has_exited, [&] { exit_thread(); });
}

void Frame::return_to_caller() {
  for (unsigned i = 0; i < source_.results.size(); ++i) {
    const Operand& result = source_.results[i];
    if (result.kind == Operand::Register)
      store({function_.getArg(1 + i)}, read(result, register_type(result.id)));
  }
  leave(false);
}

void Frame::exit_thread() { leave(true); }

void Frame::leave(bool has_exited) {
  if (source_.is_kernel) {
    builder().CreateRetVoid();
  } else {
    builder().CreateRet(builder().getInt1(has_exited));
  }
  start_dead_block();
}

}  // namespace heddle::lift
