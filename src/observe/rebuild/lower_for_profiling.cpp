#include "observe/rebuild/lower_for_profiling.h"

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include "cc/prepare_device.h"
#include "ir/pass_runner.h"
#include "observe/rebuild/access_like_nvcc.h"
#include "observe/rebuild/unroll_like_nvcc.h"

namespace heddle::observe {
namespace {

using namespace llvm;

void for_each_function(Module& module, StringRef name, function_ref<void(Function&)> pass) {
  ir::PassRunner run(module);
  run(name, [&] {
    for (Function& function : module) {
      if (!function.isDeclaration()) pass(function);
    }
  });
}

void before_optimizing(Module& module) {
  for_each_function(module, "weaken-aliasing", weaken_aliasing);
  for_each_function(module, "move-vectors-whole", move_vectors_whole);
  for_each_function(module, "mark-wrapping-sums", mark_wrapping_sums);
}

void after_optimizing(Module& module, TargetMachine& machine) {
  auto run_llvm = [&](StringRef name, StringRef pipeline) {
    ir::PassRunner run(module, &machine);
    run(name, [&] { run.run_llvm(pipeline); });
  };
  // nvcc knows all along that a kernel's pointers do not point into shared memory.
  run_llvm("separate-spaces", "function(infer-address-spaces,loop-mssa(licm),gvn,dse)");
  for_each_function(module, "hoist-common-loads", hoist_common_loads);
  // After the hoisting, which leaves the arms with one index.
  for_each_function(module, "sink-common-stores", sink_common_stores);
  for_each_function(module, "unroll-like-nvcc",
                    [&](Function& function) { unroll_like_nvcc(function, machine); });
  run_llvm("tidy",
           "function(sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,adce)");
}

}  // namespace

cc::LoweredModule lower_for_profiling(Module& module, unsigned target) {
  if (cc::is_debug_module(module)) return cc::lower_to_ptx(module, target, cc::Linkage::Whole);
  before_optimizing(module);
  return cc::lower_to_ptx(module, target, cc::Linkage::Whole,
                          [&](TargetMachine& machine) { after_optimizing(module, machine); });
}

}  // namespace heddle::observe
