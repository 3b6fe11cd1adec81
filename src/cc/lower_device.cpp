#include "cc/lower_device.h"

#include <fmt/core.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Target/TargetMachine.h>

#include "cc/align_objects.h"
#include "cc/copy_as_vectors.h"
#include "cc/diagnostics.h"
#include "cc/line_tables.h"
#include "cc/machine.h"
#include "cc/prepare_device.h"

namespace heddle::cc {
namespace {

using namespace llvm;

/// The functions that the driver supplies. Only Heddle's own has those from cudaGetParameterBuffer
/// on.
constexpr StringRef kSystemCalls[] = {"vprintf",
                                      "malloc",
                                      "free",
                                      "__assertfail",
                                      "cudaGraphSetConditional",
                                      "cudaGetParameterBuffer",
                                      "__heddle_swap_last_error",
                                      "__heddle_launch_child",
                                      "__heddle_queue_copy",
                                      "__heddle_queue_fill"};

bool is_shared(const GlobalValue& value) {
  return value.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED;
}

/// The host can name kernels and variables, but neither device functions nor shared memory.
void hide_what_the_host_cannot_name(Module& module) {
  for (GlobalObject& object : module.global_objects()) {
    auto* function = dyn_cast<Function>(&object);
    bool is_private = function != nullptr ? !function->hasKernelCallingConv() : is_shared(object);
    if (!is_private || object.isDeclaration()) continue;
    object.setLinkage(GlobalValue::InternalLinkage);
    object.setComdat(nullptr);
  }
}

/// The maths keeps a pure function out of line until equal calls of it have merged: inlined, their
/// branches never would. Marks those functions for inlining, and says whether there are any.
bool release_late_functions(Module& module) {
  bool found = false;
  for (Function& function : module) {
    if (!function.getName().contains("__heddle_late")) continue;
    function.removeFnAttr(Attribute::NoInline);
    function.addFnAttr(Attribute::AlwaysInline);
    found = true;
  }
  return found;
}

void optimize(Module& module, TargetMachine& machine) {
  // A thread's code stays scalar: the hardware's vectors run across threads.
  PipelineTuningOptions tuning;
  tuning.LoopVectorization = tuning.LoopInterleaving = tuning.SLPVectorization = false;
  PassBuilder builder(&machine, tuning);
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager call_graphs;
  ModuleAnalysisManager modules;
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(call_graphs);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, call_graphs, modules);

  // Even under -G, an intrinsic's constant operand must become a constant.
  StringRef pipeline =
      is_debug_module(module) ? "default<O0>,function(sroa,instsimplify),globaldce" : "default<O3>";
  auto run = [&](StringRef text) {
    ModulePassManager passes;
    cantFail(builder.parsePassPipeline(passes, text));
    passes.run(module, modules);
  };
  BackendMessages messages(module.getContext());
  run(pipeline);
  if (!is_debug_module(module) && release_late_functions(module)) {
    run("always-inline,function(early-cse,instcombine<no-verify-fixpoint>,adce,simplifycfg),"
        "globaldce");
  }
  messages.check();
}

const DILocation* find_location_of_use(const Value& value) {
  for (const User* user : value.users()) {
    const auto* instruction = dyn_cast<Instruction>(user);
    if (instruction != nullptr && instruction->getDebugLoc()) return instruction->getDebugLoc();
    if (!isa<ConstantExpr>(user)) continue;
    if (const DILocation* location = find_location_of_use(*user)) return location;
  }
  return nullptr;
}

std::string describe_use(const GlobalValue& symbol) {
  const DILocation* location = find_location_of_use(symbol);
  if (location == nullptr) return symbol.getParent()->getSourceFileName();
  container::CallChain chain = call_chain_of(*location);
  const container::Frame& frame = container::user_frame(chain);
  return fmt::format("{}:{}:{}", frame.file, frame.line, frame.column);
}

void reject_undefined_symbols(Module& module) {
  std::string errors;
  for (GlobalObject& symbol : module.global_objects()) {
    symbol.removeDeadConstantUsers();
    if (!symbol.isDeclaration() || symbol.use_empty() || is_shared(symbol) ||
        symbol.getName().starts_with("llvm.") || is_contained(kSystemCalls, symbol.getName())) {
      continue;
    }
    errors += fmt::format("{}: error: undefined reference to '{}' in device code\n",
                          describe_use(symbol), demangle(symbol.getName()));
  }
  if (errors.empty()) return;
  errs() << errors +
                "note: device code reaches other files only if all are compiled with -rdc=true\n";
  throw StepFailed();
}

}  // namespace

LoweredModule lower_to_ptx(Module& module, unsigned target, Linkage linkage,
                           const std::function<void(TargetMachine&)>& after_optimizing) {
  std::unique_ptr<TargetMachine> machine = make_device_machine(target);
  if (linkage == Linkage::Whole) hide_what_the_host_cannot_name(module);
  store_locals_as_vectors(module);
  optimize(module, *machine);
  if (after_optimizing) after_optimizing(*machine);
  copy_as_vectors(module);
  align_objects(module);
  if (linkage == Linkage::Whole) reject_undefined_symbols(module);
  std::string call_chains = flatten_line_tables(module).write();
  return {generate_code(module, *machine), std::move(call_chains)};
}

}  // namespace heddle::cc
