// Branches and calls.
#include <algorithm>
#include <utility>

#include "lift/operation.h"
#include "lift/system_calls.h"

namespace heddle::lift {
namespace {

using ptx::Operand;

/// `call (results), target, (parameters), prototype`, of which only the target must be there.
struct Call {
  explicit Call(std::span<const Operand> operands) {
    auto take = [&](Operand::Kind kind) -> std::span<const Operand> {
      if (operands.empty() || operands.front().kind != kind) return {};
      return std::exchange(operands, operands.subspan(1)).front().parts;
    };
    results = take(Operand::List);
    if (operands.empty()) throw UserError("the call has no target");
    target = std::exchange(operands, operands.subspan(1)).front();
    parameters = take(Operand::List);
    if (operands.size() != (target.kind == Operand::Function ? 0 : 1))
      throw UserError("an indirect call, and no other, ends with a prototype or a list of targets");
  }

  std::span<const Operand> results;
  Operand target;
  std::span<const Operand> parameters;
};

/// Of a register or a variable that belongs to `function`. A constant suits any scalar.
uint64_t size_of(const ptx::Module& module, const ptx::Function& function, const Operand& operand) {
  if (operand.kind == Operand::Register) return function.registers[operand.id].bytes();
  return operand.kind == Operand::Variable ? module.variables[operand.id].size : 0;
}

bool suits(const Frame& frame, const Call& call, const ptx::Function& callee) {
  auto same_size = [&](const Operand& actual, const Operand& formal) {
    uint64_t given = size_of(frame.program().module, frame.source(), actual);
    uint64_t wanted = size_of(frame.program().module, callee, formal);
    return given == wanted || wanted == 0 || (given == 0 && wanted <= 8);
  };
  return std::ranges::equal(call.results, callee.results, same_size) &&
         std::ranges::equal(call.parameters, callee.parameters, same_size);
}

/// Arguments travel in memory, so a register or a constant gets a temporary.
Pointer place_argument(Frame& frame, const Operand& argument, bool is_result) {
  if (argument.kind == Operand::Variable) return frame.pointer_to(argument, ptx::Space::Param);
  Pointer temporary = Pointer::allocate(16, 16);
  if (is_result) return temporary;
  Type type = argument.kind == Operand::Register  ? frame.register_type(argument.id)
              : argument.kind == Operand::Float32 ? kF32
                                                  : kB64;
  store(temporary, frame.read(argument, type));
  return temporary;
}

void call_directly(Frame& frame, const Call& call, std::span<const Pointer> arguments) {
  const ptx::Function& callee = frame.program().module.functions[call.target.id];
  if (callee.is_kernel) throw UserError("a kernel cannot be called");
  if (!suits(frame, call, callee)) throw UserError("the arguments do not suit {}", callee.name);
  if (callee.is_defined) return frame.call(call.target.id, arguments);
  call_system(frame, callee, arguments);
}

/// Tests the pointer against each function that it may point to, so that every call is direct.
void call_indirectly(Frame& frame, const Call& call, std::span<const Pointer> arguments) {
  Expr pointer = frame.read(call.target, kU64);
  Expr is_known = from_bits(kPred, 0);
  for (ptx::FunctionId id : frame.program().kernel.reached) {
    const ptx::Function& callee = frame.program().module.functions[id];
    if (callee.is_kernel || !callee.is_address_taken || !suits(frame, call, callee)) continue;
    Expr is_this = pointer == ptx::function_address(id);
    is_known = is_known | is_this;
    if_then(is_this, [&] { frame.call(id, arguments); });
  }
  if_then(!is_known, [] { trap(ir::TrapReason::BadFunctionPointer); });
}

void lift_call(const Operation& in) {
  Frame& frame = in.frame();
  Call call(in.operands());
  std::vector<Pointer> arguments;
  for (const Operand& result : call.results)
    arguments.push_back(place_argument(frame, result, true));
  for (const Operand& parameter : call.parameters)
    arguments.push_back(place_argument(frame, parameter, false));
  if (call.target.kind == Operand::Function) {
    call_directly(frame, call, arguments);
  } else {
    call_indirectly(frame, call, arguments);
  }
  for (size_t i = 0; i < call.results.size(); ++i) {
    const Operand& result = call.results[i];
    if (result.kind == Operand::Register)
      frame.write(result, load(arguments[i], frame.register_type(result.id)));
  }
}

void lift_brx(const Operation& in) {
  const Operand& list = in.operand("targets");
  if (list.kind != Operand::Label)
    throw UserError("the targets must be the label of a .branchtargets list");
  in.frame().branch_indexed(in["index"], in.frame().source().labels[list.id].targets);
}

void lift_trap(const Operation& /*in*/) { trap(ir::TrapReason::Instruction); }

/// Profiling events and register budgets mean nothing here, and no grid starts before the one that
/// it depends on has ended.
void lift_no_effect(const Operation& /*in*/) {}

constexpr Form kForms[] = {
    {"bra{.uni} target", "", [](const Operation& in) { in.frame().branch(in.operand("target")); }},
    {"brx.idx{.uni} index, targets", "", lift_brx},
    {"call{.uni} ...", "", lift_call},
    {"ret{.uni}", "", [](const Operation& in) { in.frame().return_to_caller(); }},
    {"exit", "", [](const Operation& in) { in.frame().exit_thread(); }},
    {"trap", "", lift_trap},
    {"brkpt", "", lift_trap},
    {"nanosleep.u32 time", "", [](const Operation&) { builtin(Builtin::Yield); }},
    {"pmevent{.mask} event#", "", lift_no_effect},
    {"setmaxnreg.inc|dec.sync.aligned.u32 count#", "", lift_no_effect},
    {"griddepcontrol.launch_dependents|wait", "", lift_no_effect},
};

}  // namespace

constinit const Family families::kControl = {"Control flow", kForms};

}  // namespace heddle::lift
