#include "ir/pass_runner.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>

#include <chrono>

#include "support/environment.h"
#include "support/error.h"
#include "support/log.h"

namespace heddle::ir {
namespace {

using namespace llvm;

bool is_listed(const char* variable, StringRef name) {
  std::vector<std::string> names = environment_list(variable);
  return is_contained(names, name) || is_contained(names, "all");
}

void verify(const Module& module, StringRef step) {
  std::string problems;
  raw_string_ostream stream(problems);
  if (verifyModule(module, &stream)) {
    throw InternalError(fmt::format("invalid IR after {}: {}", step.str(), problems));
  }
}

}  // namespace

struct PassRunner::Managers {
  explicit Managers(TargetMachine* machine) : builder(machine) {
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(call_graphs);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, call_graphs, modules);
  }

  template <class Manager>
  Manager parse(StringRef pipeline) {
    Manager manager;
    if (Error error = builder.parsePassPipeline(manager, pipeline)) {
      throw InternalError(toString(std::move(error)));
    }
    return manager;
  }

  /// Heddle's passes change the IR without telling LLVM's caches.
  void forget_analyses() {
    loops.clear();
    functions.clear();
    call_graphs.clear();
    modules.clear();
  }

  PassBuilder builder;
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager call_graphs;
  ModuleAnalysisManager modules;
};

PassRunner::PassRunner(Module& module, TargetMachine* machine)
    : module_(module), managers_(std::make_unique<Managers>(machine)) {}

PassRunner::~PassRunner() = default;

void PassRunner::operator()(StringRef name, function_ref<void()> pass) {
  auto start = std::chrono::steady_clock::now();
  pass();
  std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  if (is_logged(Topic::Passes)) {
    log(Topic::Passes, "{:8.2f} ms  {:<24} {:6} instructions", time.count(), name.str(),
        module_.getInstructionCount());
  }
  if (is_listed("HEDDLE_DUMP", name)) errs() << "; *** after " << name << " ***\n" << module_;
  if (environment_number("HEDDLE_VERIFY", 0, 1) == 1) verify(module_, name);
}

void PassRunner::on_functions(StringRef name, function_ref<void(Function&)> pass) {
  (*this)(name, [&] {
    for (Function& function : module_) {
      if (!function.isDeclaration()) pass(function);
    }
  });
}

void PassRunner::optional(StringRef name, function_ref<void()> pass) {
  if (is_listed("HEDDLE_SKIP", name)) {
    log(Topic::Passes, "skipped {}", name.str());
  } else {
    (*this)(name, pass);
  }
}

void PassRunner::run_llvm(StringRef pipeline) {
  managers_->parse<ModulePassManager>(pipeline).run(module_, managers_->modules);
  managers_->forget_analyses();
}

void PassRunner::run_llvm(StringRef pipeline, Function& function) {
  managers_->parse<FunctionPassManager>(pipeline).run(function, managers_->functions);
  managers_->forget_analyses();
}

}  // namespace heddle::ir
