#include "simd/vectorize.h"

#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "ir/builtins.h"
#include "simd/assemble_block.h"
#include "simd/linearize.h"
#include "simd/narrow_integers.h"
#include "simd/place_locals.h"
#include "simd/prefetch.h"
#include "simd/split_inductions.h"
#include "simd/survey.h"
#include "simd/waiting_loops.h"
#include "simd/widen.h"

namespace heddle::simd {
namespace {

using namespace llvm;

/// A copy of the kernel that may be spoilt, until it is known whether it can be vectorised.
class Draft {
 public:
  explicit Draft(Function& kernel) : kernel_(kernel) {
    ValueToValueMapTy map;
    copy_ = CloneFunction(&kernel, map);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { discard(); }

  Function& function() { return *copy_; }

  void adopt() {
    kernel_.deleteBody();
    kernel_.splice(kernel_.end(), copy_);
    copy_->getArg(0)->replaceAllUsesWith(kernel_.getArg(0));
    kernel_.setSubprogram(copy_->getSubprogram());
    discard();
  }

 private:
  void discard() {
    if (copy_ != nullptr) std::exchange(copy_, nullptr)->eraseFromParent();
  }

  Function& kernel_;
  Function* copy_;
};

/// Settles which thread runs in which lane, and shapes the code so that the analysis sees most.
GangLayout prepare(Function& kernel, const Options& options, ir::PassRunner& run) {
  run("normalize", [&] {
    run.run_llvm("scalarizer,early-cse", kernel);
    normalize_control_flow(kernel, run);
  });
  run.optional("narrow-integers", [&] { narrow_integers(kernel); });
  run("suspend-waiting-loops", [&] { suspend_waiting_loops(kernel); });

  LaneShapes shapes = LaneShapes::of_block(kernel);
  bool in_warps = depends_on_warps(kernel);
  unsigned width =
      options.gang_width != 0 ? options.gang_width : choose_gang_width(kernel, shapes, options);
  GangLayout layout =
      GangLayout::choose(options.block_size, in_warps ? kWarpSize : width, in_warps);
  run.optional("mark-prefetches",
               [&] { mark_prefetches(kernel, shapes.schedule().loops(), layout); });
  run.optional("split-inductions", [&] { split_inductions(shapes); });
  run("assign-lanes", [&] {
    assign_threads_to_lanes(kernel, layout);
    normalize_control_flow(kernel, run);
  });
  return layout;
}

}  // namespace

std::variant<Vectorized, Refused> vectorize(Function& kernel, const Options& options,
                                            ir::PassRunner& run) {
  if (auto reason = find_unsupported_feature(kernel)) return Refused{*reason};
  Draft draft(kernel);
  GangLayout layout = prepare(draft.function(), options, run);
  if (depends_on_warps(kernel)) {
    LaneShapes shapes = LaneShapes::of_gang(draft.function(), layout);
    if (auto reason = find_independent_lanes(draft.function(), shapes)) return Refused{*reason};
  }
  draft.adopt();

  Vectorized result = {.gang_width = layout.width};
  uint64_t local_bytes = 0;
  run("place-locals", [&] { local_bytes = place_locals(kernel, layout, has_cuts(kernel)); });

  SplitKernel split;
  run("split-regions", [&] {
    split = split_into_regions(kernel, layout);
    for (Region& region : split.regions) {
      run.run_llvm("early-cse,adce,simplifycfg<no-speculate-blocks>", *region.function);
      normalize_control_flow(*region.function, run);
    }
  });
  run("linearize-branches", [&] {
    for (auto [index, region] : enumerate(split.regions)) {
      Function& function = *region.function;
      Value* lanes = runs_all_lanes(split, layout, index) ? nullptr : function.getArg(kLanes);
      linearize_branches(function, LaneShapes::of_gang(function, layout), lanes);
    }
  });
  run("widen", [&] {
    for (Region& region : split.regions)
      widen_to_gang(*region.function, layout, options, result.remarks);
  });
  run("assemble-block", [&] { assemble_block(kernel, split, layout, local_bytes); });
  result.frame_bytes = local_bytes + split.gang_frame_bytes * layout.max_gangs();
  return result;
}

}  // namespace heddle::simd
