#include "lift/lift.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "lift/builder.h"
#include "lift/operation.h"
#include "lift/register_types.h"

namespace heddle::lift {
namespace {

llvm::Function* declare_function(llvm::Module& module, const ptx::Function& source) {
  llvm::SmallVector<llvm::Type*> parameters(
      source.is_kernel ? 1 : 1 + source.results.size() + source.parameters.size(),
      builder().getPtrTy());
  auto* type = llvm::FunctionType::get(
      source.is_kernel ? builder().getVoidTy() : builder().getInt1Ty(), parameters, false);
  // The prefix keeps a device function apart from a library function of the same name.
  llvm::Function* function =
      source.is_kernel
          ? llvm::Function::Create(type, llvm::Function::ExternalLinkage, source.name, module)
          : llvm::Function::Create(type, llvm::Function::InternalLinkage,
                                   "device." + std::string(source.name), module);
  function->getArg(0)->setName("context");
  function->setDoesNotThrow();
  function->setConvergent();
  // An access through a null pointer has to fault, not to vanish.
  function->addFnAttr(llvm::Attribute::NullPointerIsValid);
  return function;
}

/// Gives each function the scope that its debug locations need.
void describe_functions(llvm::Module& module, const Program& program) {
  module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
  llvm::DIBuilder debug(module);
  llvm::DIFile* file = debug.createFile("module.ptx", "");
  debug.createCompileUnit(llvm::dwarf::DW_LANG_C, file, "Heddle", true, "", 0, "",
                          llvm::DICompileUnit::LineTablesOnly);
  llvm::DISubroutineType* type = debug.createSubroutineType(debug.getOrCreateTypeArray({}));
  for (ptx::FunctionId id : program.kernel.reached) {
    const ptx::Function& source = program.module.functions[id];
    program.functions.at(id)->setSubprogram(
        debug.createFunction(file, source.name, "", file, source.line, type, source.line,
                             llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition));
  }
  debug.finalize();
}

/// Runs `step`, and adds to its complaint where the instruction is.
void blaming(const Program& program, const ptx::Instruction& instruction, Statements step) {
  try {
    step();
  } catch (const UserError& error) {
    throw UserError("PTX line {}, in {}: {}: {}", instruction.line, program.kernel.name,
                    error.what(), program.module.quote(instruction));
  }
}

void lift_instruction(const Decoded& decoded, Frame& frame) {
  Operation operation(decoded, frame);
  const ptx::Operand* guard = decoded.instruction->guard;
  if (guard == nullptr) {
    operation.lift();
  } else if (operation.opcode() == "bra") {
    frame.branch_if(frame.read(*guard, kPred), operation.operand("target"));
  } else {
    if_then(frame.read(*guard, kPred), [&] { operation.lift(); });
  }
}

void lift_function(const Program& program, ptx::FunctionId id) {
  const ptx::Function& source = program.module.functions[id];
  llvm::Function& function = *program.functions.at(id);
  auto set_line = [&](uint32_t line) {
    builder().SetCurrentDebugLocation(
        llvm::DILocation::get(function.getContext(), line, 0, function.getSubprogram()));
  };

  std::vector<Decoded> instructions;
  instructions.reserve(source.instructions.size());
  for (const ptx::Instruction& instruction : source.instructions) {
    blaming(program, instruction, [&] { instructions.push_back(decode(instruction)); });
  }

  builder().SetInsertPoint(llvm::BasicBlock::Create(function.getContext(), "entry", &function));
  set_line(source.line);
  Frame frame(program, id, choose_register_types(source, instructions));
  for (uint32_t i = 0; i < instructions.size(); ++i) {
    frame.begin_instruction(i);
    set_line(source.instructions[i].line);
    blaming(program, source.instructions[i], [&] { lift_instruction(instructions[i], frame); });
  }
  frame.begin_instruction(instructions.size());
  frame.return_to_caller();
  builder().CreateUnreachable();
  llvm::EliminateUnreachableBlocks(function);
}

}  // namespace

std::unique_ptr<llvm::Module> lift_kernel(const ptx::Module& source, std::string_view name,
                                          llvm::LLVMContext& context) {
  const ptx::Kernel* kernel = source.find_kernel(name);
  if (kernel == nullptr) throw UserError("the PTX has no kernel named {}", name);
  if (kernel->needs_clusters) {
    throw UserError("PTX line {}, in {}: Heddle does not support thread block clusters",
                    source.functions[kernel->function].line, name);
  }

  auto module = std::make_unique<llvm::Module>(name, context);
  module->setDataLayout(ir::kDataLayout);
  CurrentBuilder current(context);
  Program program{source, *kernel};
  for (ptx::FunctionId id : kernel->reached)
    program.functions[id] = declare_function(*module, source.functions[id]);
  describe_functions(*module, program);
  for (ptx::FunctionId id : kernel->reached) lift_function(program, id);
  return module;
}

}  // namespace heddle::lift
