#include "engine/compiler/pipeline.h"

#include <llvm/IR/Module.h>

#include "engine/compiler/add_probes.h"
#include "engine/compiler/code_generator.h"
#include "engine/compiler/describe_source.h"
#include "engine/compiler/link_image.h"
#include "engine/compiler/passes.h"
#include "ir/builtins.h"
#include "ir/pass_runner.h"
#include "lift/lift.h"
#include "simd/spread_masks.h"
#include "simd/vectorize.h"
#include "support/error.h"

namespace heddle::engine {
namespace {

// The PTX has been optimised already, so these only remove what lifting and lowering leave behind.
// A lookup table would be a gather, from memory outside the arena.
constexpr llvm::StringLiteral kScalarCleanUp =
    "sroa<modify-cfg>,early-cse,instcombine<no-verify-fixpoint>,simplifycfg<no-switch-to-lookup>";
constexpr llvm::StringLiteral kFinalCleanUp =
    "function(sroa<modify-cfg>,early-cse,instcombine<no-verify-fixpoint>,simplifycfg<no-switch-to-"
    "lookup>,"
    "loop-mssa(licm<allowspeculation>),early-cse<memssa>,adce)";

/// A local variable may hold the address of another, so one round can make work for the next.
constexpr int kMaxRecoveryRounds = 4;

/// The time to compile a checked kernel's vector code grows faster than its size.
constexpr size_t kMaxVectorizedSites = 1200;

static_assert(simd::kPrivateMargin <= kReadableMarginBytes);

simd::Options vectorizer_options(const CompileRequest& request) {
  // Registered host memory has no margins.
  return {.block_size = request.facts.block_size,
          .gang_width = request.gang_width,
          .register_bytes = request.vector_unit->register_bytes,
          .register_count = request.vector_unit->register_count,
          .has_mask_registers = request.vector_unit->has_mask_registers,
          .has_fast_gather = request.vector_unit->has_fast_gather,
          .has_fast_masked_store = request.vector_unit->has_fast_masked_store,
          .readable_margin = request.facts.only_arena_memory ? kReadableMarginBytes : 0,
          .indices_do_not_wrap = request.facts.only_small_allocations};
}

/// Vectorises the kernel if it may and can, and notes the outcome.
void choose_path(llvm::Function& kernel, const CompileRequest& request, ir::PassRunner& run,
                 CompiledKernel& result) {
  if (request.path == PathChoice::SingleThread) {
    result.refusal = "HEDDLE_PATH asks for it";
    return;
  }
  if (request.path == PathChoice::Automatic && request.probes == events::Probes::Checking &&
      result.sites.size() > kMaxVectorizedSites) {
    result.refusal = fmt::format("its {} checks would take long to vectorise", result.sites.size());
    return;
  }
  auto outcome = simd::vectorize(kernel, vectorizer_options(request), run);
  if (auto* vectorized = std::get_if<simd::Vectorized>(&outcome)) {
    result.gang_width = vectorized->gang_width;
    result.fused_blocks = vectorized->fused_blocks;
    result.frame_bytes = vectorized->frame_bytes;
    for (simd::Remark& remark : vectorized->remarks) {
      result.remarks.push_back({remark.line, std::move(remark.text)});
    }
    return;
  }
  result.refusal = std::get<simd::Refused>(outcome).reason;
  if (request.path == PathChoice::Vector) {
    throw UserError("HEDDLE_PATH is 'vector', but kernel '{}' cannot be vectorised: {}",
                    request.kernel, result.refusal);
  }
}

void note_waits(const llvm::Module& module, CompiledKernel& result) {
  // The scheduler gathers the lanes of each event.
  result.threads_wait = !result.sites.empty();
  for (const llvm::Function& function : module) {
    if (function.use_empty()) continue;
    std::optional<ir::Builtin> builtin = ir::called_builtin(**function.user_begin());
    if (!builtin) continue;
    result.yields |= builtin == ir::Builtin::Yield;
    result.threads_wait |= builtin == ir::Builtin::Yield || ir::is_block_collective(*builtin) ||
                           ir::is_warp_collective(*builtin);
  }
}

}  // namespace

CompiledKernel compile_kernel(const CompileRequest& request) {
  llvm::LLVMContext context;
  CodeGenerator generator(*request.vector_unit);
  std::unique_ptr<llvm::Module> lifted =
      lift::lift_kernel(*request.source, request.kernel, context);
  llvm::Module& module = *lifted;
  llvm::Function& kernel = *module.getFunction(request.kernel);
  CompiledKernel result;

  ir::PassRunner run(module, &generator.machine());
  auto clean_up = [&](llvm::Function& function) { run.run_llvm(kScalarCleanUp, function); };
  run("lift", [&] { generator.adopt(module); });
  std::optional<debug::Tables> debugged;
  if (request.path == PathChoice::SingleThread)
    debugged = debug::Tables::read(request.source->text(), context);
  if (debugged) run("keep-source-order", [&] { keep_source_order(module, run); });
  // Before LLVM can merge, move or remove any access.
  if (request.probes != events::Probes::None)
    run("add-probes", [&] { result.sites = add_probes(module, request, run); });

  // One thread's code is made as plain as it can be.
  run("bound-indices", [&] { bound_indices(module, request.facts.block_size); });
  run("inline", [&] {
    if (debugged) return;
    inline_calls(module, clean_up);
    // A call that stays returns whether the thread has exited, which is nearly always false.
    if (count_if(module, [](auto& function) { return !function.isDeclaration(); }) > 1)
      run.run_llvm("ipsccp");
  });
  run.optional("recover-pointers", [&] {
    if (debugged) return;
    for (llvm::Function& function : module) {
      for (int i = 0; i < kMaxRecoveryRounds && recover_pointers(function); ++i) clean_up(function);
    }
  });
  run.optional("separate-arrays", [&] {
    if (debugged || !result.sites.empty() || !separate_arrays(kernel, request.facts)) return;
    run.run_llvm("early-cse<memssa>,loop-mssa(licm<no-allowspeculation>)", kernel);
    clean_up(kernel);
  });
  run("check-alignment", [&] { check_alignment(module, request.facts); });
  // While still scalar, so that the vectoriser can tell which checks are the same for a whole gang.
  run("check-addresses", [&] { check_addresses(module, request.facts); });
  if (debugged) run("stop-at-findings", [&] { stop_at_findings(module); });
  run("lower-shared-memory", [&] { lower_shared_memory(module); });

  choose_path(kernel, request, run, result);
  if (result.gang_width == 0) run("interleave-threads", [&] { interleave_threads(module); });
  note_waits(module, result);

  // From here on it is ordinary code for the host.
  run("check-stack", [&] { result.stack_grows = check_stack(module); });
  run("lower-arithmetic", [&] { lower_arithmetic(module, *request.vector_unit); });
  run("lower-builtins", [&] { lower_builtins(module, request.facts); });
  if (!debugged) run.optional("final-clean-up", [&] { run.run_llvm(kFinalCleanUp); });
  run.optional("sink-gather-indices", [&] { sink_gather_indices(kernel); });
  if (result.gang_width != 0 && !request.vector_unit->has_mask_registers) {
    run.optional("spread-masks",
                 [&] { simd::spread_masks(kernel, request.vector_unit->register_bytes); });
  }

  if (debugged)
    run("describe-source", [&] { describe_source(module, *request.source, *debugged); });
  ObjectCode object;
  run("generate-code", [&] { object = generator.generate(module); });
  run("link",
      [&] { result.image = link_image(object.bytes, kernel.getName(), debugged.has_value()); });
  result.stack_bytes = object.stack_bytes;
  return result;
}

}  // namespace heddle::engine
