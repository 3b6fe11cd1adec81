#include "observe/rebuild/lower_for_checking.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include "cc/align_objects.h"
#include "cc/line_tables.h"
#include "cc/machine.h"
#include "ir/cold_path.h"
#include "ir/pass_runner.h"
#include "observe/rebuild/annotate.h"

namespace heddle::observe {
namespace {

using namespace llvm;

/// None of these adds, merges or moves an access. They drop only loads whose values are unused.
constexpr StringLiteral kTidy =
    "function(sroa<preserve-cfg>,instsimplify,simplifycfg<no-speculate-blocks;no-switch-to-lookup;"
    "bonus-inst-threshold=0>)";

/// Barriers and warp operations are convergent, and so are the functions that contain them.
bool may_synchronize(const Function& function, SmallPtrSetImpl<const Function*>& seen) {
  if (function.isDeclaration()) return function.isConvergent();
  return seen.insert(&function).second &&
         any_of(instructions(function), [&](const Instruction& instruction) {
           const auto* call = dyn_cast<CallInst>(&instruction);
           if (call == nullptr) return false;
           return call->getCalledFunction() == nullptr ||
                  may_synchronize(*call->getCalledFunction(), seen);
         });
}

/// With every call inlined, each instruction's location leads to the user's line, and each pointer
/// to its object.
void prepare_inlining(Function& function) {
  if (function.hasKernelCallingConv()) return;
  function.setLinkage(GlobalValue::InternalLinkage);
  function.setComdat(nullptr);
  function.removeFnAttr(Attribute::NoInline);
  function.removeFnAttr(Attribute::OptimizeNone);
  function.addFnAttr(Attribute::AlwaysInline);
}

/// An overrun must not be assumed away, and a read of fresh memory must not become a constant.
void forget_assumptions(Function& function) {
  for (Argument& argument : function.args()) argument.removeAttr(Attribute::NoAlias);
  function.addFnAttr(Attribute::NullPointerIsValid);
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    if (auto* element = dyn_cast<GetElementPtrInst>(&instruction))
      element->setNoWrapFlags(GEPNoWrapFlags::none());
    if (isa<LoadInst>(instruction)) instruction.setMetadata(LLVMContext::MD_range, nullptr);
  }
}

bool indexes_local_array(const BasicBlock* block) {
  return any_of(*block, [](const Instruction& instruction) {
    const Value* pointer = getLoadStorePointerOperand(&instruction);
    // The pointer of a range-based loop is a phi.
    SmallVector<const Value*> objects;
    if (pointer != nullptr) getUnderlyingObjects(pointer, objects);
    return any_of(objects, IsaPred<AllocaInst>);
  });
}

/// Unrolling lets an array live in registers. Elsewhere it would only multiply the sites.
void choose_loops_to_unroll(Function& function) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  for (Loop* loop : loops.getLoopsInPreorder()) {
    if (none_of(loop->blocks(), indexes_local_array)) loop->setLoopAlreadyUnrolled();
  }
}

}  // namespace

void prepare_for_checking(Module& module, TargetMachine& machine) {
  ir::PassRunner run(module, &machine);
  auto for_each_function = [&](StringRef name, function_ref<void(Function&)> pass) {
    run.on_functions(name, [&](Function& function) {
      if (!ir::is_cold_path(function.getName())) pass(function);
    });
  };
  auto run_llvm = [&](StringRef name, const Twine& pipeline) {
    run(name, [&] { run.run_llvm(pipeline.str()); });
  };

  for_each_function("annotate-returns", [](Function& function) {
    SmallPtrSet<const Function*, 16> seen;
    if (may_synchronize(function, seen)) annotate_returns(function);
  });
  for_each_function("mark-inner-subscripts", mark_inner_subscripts);
  for_each_function("prepare-inlining", prepare_inlining);
  for_each_function("forget-assumptions", forget_assumptions);
  run_llvm("inline",
           "globaldce,function(lower-expect,mem2reg,instsimplify),always-inline,"
           "globaldce,function(mem2reg,instsimplify)");
  auto annotate_certain_overruns = [](Function& function) {
    annotate_local_bounds(function, Indices::Constant);
  };
  for_each_function("annotate-certain-overruns", annotate_certain_overruns);
  run_llvm("promote", kTidy + "," + kTidy);
  for_each_function("choose-loops", choose_loops_to_unroll);
  run_llvm("unroll",
           "function(loop-unroll<O3;no-partial;no-runtime;no-peeling;no-upperbound>,instsimplify)");
  for_each_function("annotate-unrolled-overruns", annotate_certain_overruns);
  run_llvm("promote-arrays", kTidy + ",function(adce)");
  for_each_function("annotate-inner-bounds", annotate_inner_bounds);
  for_each_function("annotate-printed-values", annotate_printed_values);
  for_each_function("annotate-async-copies", annotate_async_copies);
  run_llvm("infer-spaces",
           "function(infer-address-spaces,lower-constant-intrinsics,adce),globaldce");
  run("align-objects", [&] { cc::align_objects(module); });
  for_each_function("annotate-local-bounds",
                    [](Function& function) { annotate_local_bounds(function, Indices::All); });
  for_each_function("annotate-anchors", annotate_anchors);
}

cc::LoweredModule lower_for_checking(Module& module, unsigned target) {
  std::unique_ptr<TargetMachine> machine = cc::make_device_machine(target);
  prepare_for_checking(module, *machine);
  std::string call_chains = cc::flatten_line_tables(module).write();
  return {cc::generate_code(module, *machine), std::move(call_chains)};
}

}  // namespace heddle::observe
