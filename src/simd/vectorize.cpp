#include "simd/vectorize.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "ir/builtins.h"
#include "simd/assemble_block.h"
#include "simd/cost_model.h"
#include "simd/linearize.h"
#include "simd/marching_loops.h"
#include "simd/merge_accesses.h"
#include "simd/narrow_integers.h"
#include "simd/outline_loops.h"
#include "simd/park_lanes.h"
#include "simd/place_locals.h"
#include "simd/prefetch.h"
#include "simd/refine_rows.h"
#include "simd/resumable.h"
#include "simd/separate_conditions.h"
#include "simd/split_inductions.h"
#include "simd/survey.h"
#include "simd/version_loops.h"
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

/// Each starts a region, and lanes that are apart rule out the joins that keep regions short.
constexpr int kMostWaitsWithParking = 20;

int count_waits(const Function& kernel) {
  return count_if(instructions(kernel), [](const Instruction& instruction) {
    return is_call_of(instruction, ir::Builtin::Suspend);
  });
}

/// Settles which thread runs in which lane, and shapes the code so that the analysis sees most.
GangLayout prepare(Function& kernel, const Options& options, ir::PassRunner& run) {
  run("normalize", [&] {
    run.run_llvm("scalarizer,early-cse,adce", kernel);
    normalize_control_flow(kernel, run);
  });
  run.optional("separate-conditions", [&] { separate_conditions(kernel); });
  run.optional("narrow-integers", [&] { narrow_integers(kernel); });
  run("suspend-waiting-loops", [&] { suspend_waiting_loops(kernel); });

  LaneShapes shapes = LaneShapes::of_block(kernel);
  bool in_warps = depends_on_warps(kernel);
  unsigned width =
      options.gang_width != 0 ? options.gang_width : choose_gang_width(kernel, shapes, options);
  GangLayout layout =
      GangLayout::choose(options.block_size, in_warps ? kWarpSize : width, in_warps);
  run.optional("split-inductions", [&] { split_inductions(shapes); });
  run.optional("pause-marching-loops", [&] { pause_marching_loops(kernel); });
  run("assign-lanes", [&] {
    assign_threads_to_lanes(kernel, layout);
    normalize_control_flow(kernel, run);
  });
  run.optional("refine-rows", [&] { refine_rows(kernel, layout); });
  return layout;
}

/// Arranges the accesses to suit the vector unit and the caches.
Fusion tune_accesses(Function& kernel, const GangLayout& layout, const Options& options,
                     ir::PassRunner& run) {
  run.optional("outline-scalar-loops", [&] {
    if (outline_scalar_loops(kernel, LaneShapes::of_gang(kernel, layout)))
      normalize_control_flow(kernel, run);
  });
  run.optional("merge-accesses", [&] {
    merge_accesses(kernel, LaneShapes::of_gang(kernel, layout), options.readable_margin != 0);
  });
  Fusion fusion;
  run.optional("fuse-blocks", [&] { fusion = plan_fusion(kernel, layout); });
  run.optional("mark-prefetches",
               [&] { mark_prefetches(kernel, layout.block_size[1] > 1 && !fusion.goes_by_rows); });
  return fusion;
}

/// Turns each region from one thread's code into one gang's.
void widen_regions(SplitKernel& split, const GangLayout& layout, const Options& options,
                   ir::PassRunner& run, std::vector<Remark>& remarks) {
  run("linearize-branches", [&] {
    for (auto [index, region] : enumerate(split.regions)) {
      Function& function = *region.function;
      Value* lanes = runs_all_lanes(split, layout, index) ? nullptr : function.getArg(kLanes);
      linearize_branches(function, layout, lanes);
    }
  });
  run.optional("version-loops", [&] {
    for (Region& region : split.regions) version_loops(*region.function, layout);
  });
  run("widen", [&] {
    for (Region& region : split.regions) widen_to_gang(*region.function, layout, options, remarks);
  });
  run("make-resumable", [&] {
    uint64_t carried_bytes = split.gang_frame_bytes;
    for (Region& region : split.regions) {
      split.gang_frame_bytes =
          std::max(split.gang_frame_bytes, make_resumable(region, carried_bytes, run));
    }
  });
}

}  // namespace

std::variant<Vectorized, Refused> vectorize(Function& kernel, const Options& options,
                                            ir::PassRunner& run) {
  if (auto reason = find_unsupported_feature(kernel)) return Refused{*reason};
  Draft draft(kernel);
  GangLayout layout = prepare(draft.function(), options, run);
  bool parks_lanes = false;
  if (depends_on_warps(kernel)) {
    LaneShapes shapes = LaneShapes::of_gang(draft.function(), layout);
    if (auto reason = find_independent_lanes(draft.function(), shapes)) return Refused{*reason};
    run("park-lanes", [&] {
      parks_lanes = park_lanes(draft.function(), shapes);
      if (parks_lanes) normalize_control_flow(draft.function(), run);
    });
    if (parks_lanes && count_waits(draft.function()) > kMostWaitsWithParking) {
      return Refused{"lanes wait for the rest of their warp at too many places"};
    }
  }
  draft.adopt();

  Fusion fusion = tune_accesses(kernel, layout, options, run);
  Vectorized result = {.gang_width = layout.width};
  uint64_t local_bytes = parks_lanes ? kParkingBytes : 0;
  run("place-locals",
      [&] { local_bytes = place_locals(kernel, layout, gangs_take_turns(kernel), local_bytes); });

  SplitKernel split;
  run("split-regions", [&] {
    split = split_into_regions(kernel, layout);
    split.parks_lanes = parks_lanes;
    for (Region& region : split.regions) {
      run.run_llvm("early-cse,adce,simplifycfg<no-speculate-blocks>", *region.function);
      normalize_control_flow(*region.function, run);
    }
  });
  if (!split.synchrony.is_in_step()) fusion = {};
  result.fused_blocks = fusion.blocks;
  widen_regions(split, layout, options, run, result.remarks);
  run("assemble-block", [&] { assemble_block(kernel, split, layout, fusion, local_bytes); });
  run("inline-scalar-loops", [&] { inline_scalar_loops(kernel); });
  result.frame_bytes = local_bytes + split.gang_frame_bytes * layout.max_gangs() * fusion.blocks;
  return result;
}

}  // namespace heddle::simd
