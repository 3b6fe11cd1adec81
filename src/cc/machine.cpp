#include "cc/machine.h"

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>

#include "cc/diagnostics.h"
#include "cc/targets.h"
#include "support/error.h"

namespace heddle::cc {
namespace {

using namespace llvm;

std::unique_ptr<TargetMachine> make_machine(const Triple& triple, StringRef cpu,
                                            StringRef features) {
  std::string problem;
  const Target* target = TargetRegistry::lookupTarget(triple, problem);
  require(target != nullptr, problem);
  TargetOptions options;
  options.UseInitArray = true;
  return std::unique_ptr<TargetMachine>(target->createTargetMachine(
      triple, cpu, features, options, Reloc::PIC_, std::nullopt, CodeGenOptLevel::Aggressive));
}

}  // namespace

void initialize_llvm(std::vector<const char*> options) {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  InitializeNativeTargetAsmParser();
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  // A device has no C library, from which LLVM would conclude that copies cannot be optimized.
  options.insert(options.begin(), {"heddle", "-enable-memcpyopt-without-libcalls"});
  cl::ParseCommandLineOptions(static_cast<int>(options.size()), options.data());
}

std::unique_ptr<TargetMachine> make_device_machine(unsigned target) {
  return make_machine(Triple("nvptx64-nvidia-cuda"), fmt::format("sm_{}", target), kPtxFeature);
}

std::unique_ptr<TargetMachine> make_host_machine() {
  return make_machine(Triple(sys::getDefaultTargetTriple()), "", "");
}

std::string generate_code(Module& module, TargetMachine& machine) {
  BackendMessages messages(module.getContext());
  SmallString<0> code;
  {
    raw_svector_ostream stream(code);
    legacy::PassManager passes;
    auto type = machine.getTargetTriple().isNVPTX() ? CodeGenFileType::AssemblyFile
                                                    : CodeGenFileType::ObjectFile;
    require(!machine.addPassesToEmitFile(passes, stream, nullptr, type), "LLVM has this back end");
    passes.run(module);
  }
  messages.check();
  return code.str().str();
}

}  // namespace heddle::cc
