#include "engine/compiler/code_generator.h"

#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <mutex>

#include "support/environment.h"
#include "support/error.h"

namespace heddle::engine {
namespace {

using namespace llvm;

/// What a function uses beyond the frame that LLVM reports: its return address, the red zone, and
/// padding to align the frame.
constexpr uint64_t kFrameOverheadBytes = 512;

void initialize_llvm() {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  // By default LLVM would end the user's program.
  install_fatal_error_handler([](void*, const char* reason, bool) { throw InternalError(reason); });
}

std::string features_of(const host::VectorUnit& unit) {
  std::vector<std::string> features;
  if (unit.llvm_cpu.empty()) {
    for (const auto& [name, is_present] : sys::getHostCPUFeatures()) {
      features.push_back((is_present ? "+" : "-") + name.str());
    }
    sort(features);
  }
  if (!unit.llvm_features.empty()) features.push_back(unit.llvm_features);
  return join(features, ",");
}

/// LLVM tells the size of a frame only as a warning that it is too large.
struct Diagnostics final : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo& diagnostic) override {
    if (const auto* frame = dyn_cast<DiagnosticInfoStackSize>(&diagnostic)) {
      frame_bytes += frame->getStackSize();
    } else if (diagnostic.getSeverity() == DS_Error) {
      raw_string_ostream stream(errors);
      DiagnosticPrinterRawOStream printer(stream);
      diagnostic.print(printer);
    }
    return true;
  }

  uint64_t frame_bytes = 0;
  std::string errors;
};

/// LLVM's scheduler saves registers by finishing with one part of a gang before it starts on the
/// next. In a polynomial each step waits for the last, so there the parts must stay side by side.
bool is_mostly_polynomials(const Module& module) {
  constexpr size_t kInstructionsPerStep = 24;
  size_t steps = 0;
  for (const Function& function : module) {
    steps += count_if(instructions(function), [](const Instruction& instruction) {
      using namespace PatternMatch;
      return match(&instruction, m_Intrinsic<Intrinsic::fma>(m_Value(), m_Value(), m_Constant()));
    });
  }
  return steps * kInstructionsPerStep > module.getInstructionCount();
}

std::string emit(TargetMachine& machine, Module& module, CodeGenFileType type) {
  SmallString<0> bytes;
  raw_svector_ostream stream(bytes);
  legacy::PassManager passes;
  auto* information = new MachineModuleInfoWrapperPass(&machine);
  TargetPassConfig* steps = machine.createPassConfig(passes);
  steps->setDisableVerify(true);
  // Cores reorder instructions by themselves, and only a debugger looks for variables.
  steps->disablePass(&PostRASchedulerID);
  steps->disablePass(&MachineCombinerID);
  if (is_mostly_polynomials(module)) steps->disablePass(&MachineSchedulerID);
  if (none_of(module.debug_compile_units(), [](const DICompileUnit* unit) {
        return unit->getEmissionKind() == DICompileUnit::FullDebug;
      })) {
    steps->disablePass(&LiveDebugValuesID);
  }
  passes.add(steps);
  passes.add(information);
  require(!steps->addISelPasses(), "the target selects instructions");
  steps->addMachinePasses();
  steps->setInitialized();
  require(!machine.addAsmPrinter(passes, stream, nullptr, type, information->getMMI().getContext()),
          "the target emits code");
  passes.run(module);
  return std::string(bytes);
}

}  // namespace

CodeGenerator::CodeGenerator(const host::VectorUnit& unit) {
  static std::once_flag initialized;
  std::call_once(initialized, initialize_llvm);

  Triple triple(sys::getProcessTriple());
  std::string error;
  const Target* target = TargetRegistry::lookupTarget(triple, error);
  require(target != nullptr, error);
  StringRef processor = unit.llvm_cpu.empty() ? sys::getHostCPUName() : unit.llvm_cpu;
  TargetOptions options;
  options.TrapUnreachable = true;
  options.NoTrapAfterNoreturn = true;
  machine_.reset(target->createTargetMachine(triple, processor, features_of(unit), options,
                                             Reloc::PIC_, CodeModel::Small,
                                             CodeGenOptLevel::Default));
}

CodeGenerator::~CodeGenerator() = default;

void CodeGenerator::adopt(Module& module) const {
  module.setTargetTriple(machine_->getTargetTriple());
  module.setDataLayout(machine_->createDataLayout().getStringRepresentation() + "-p3:32:32");
}

ObjectCode CodeGenerator::generate(Module& module) {
  ObjectCode object;
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    function.setDoesNotThrow();
    function.setSection(".text");
    function.addFnAttr("warn-stack-size", "0");
    object.stack_bytes += kFrameOverheadBytes;
  }
  auto handler = std::make_unique<Diagnostics>();
  Diagnostics& diagnostics = *handler;
  module.getContext().setDiagnosticHandler(std::move(handler));

  if (is_contained(environment_list("HEDDLE_DUMP"), "assembly")) {
    errs() << emit(*machine_, *CloneModule(module), CodeGenFileType::AssemblyFile);
    diagnostics.frame_bytes = 0;
  }
  object.bytes = emit(*machine_, module, CodeGenFileType::ObjectFile);
  require(diagnostics.errors.empty(), diagnostics.errors);
  object.stack_bytes += diagnostics.frame_bytes;
  return object;
}

}  // namespace heddle::engine
