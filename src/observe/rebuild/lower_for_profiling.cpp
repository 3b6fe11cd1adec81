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

void before_optimizing(Module& module) {
  ir::PassRunner run(module);
  run.on_functions("weaken-aliasing", weaken_aliasing);
  run.on_functions("move-vectors-whole", move_vectors_whole);
  run.on_functions("mark-wrapping-sums", mark_wrapping_sums);
}

void after_optimizing(Module& module, TargetMachine& machine) {
  ir::PassRunner run(module, &machine);
  auto run_llvm = [&](StringRef name, StringRef pipeline) {
    run(name, [&] { run.run_llvm(pipeline); });
  };
  // nvcc knows all along that a kernel's pointers do not point into shared memory.
  run_llvm("separate-spaces", "function(infer-address-spaces,loop-mssa(licm),gvn,dse)");
  run.on_functions("hoist-common-loads", hoist_common_loads);
  // After the hoisting, which leaves the arms with one index.
  run.on_functions("sink-common-stores", sink_common_stores);
  run.on_functions("unroll-like-nvcc",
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
