// Runs one of Heddle's passes on thread IR in text form, and prints the result.
//
//   heddle-opt --pass=vectorize --block=16,16,1 --after=widen kernel.ll

#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/SourceMgr.h>

#include <cstdlib>
#include <map>

#include "engine/compiler/passes.h"
#include "ir/builtins.h"
#include "simd/lane_shapes.h"
#include "simd/spread_masks.h"
#include "simd/vectorize.h"
#include "support/error.h"

namespace heddle {
namespace {

using namespace llvm;

cl::opt<std::string> input_path(cl::Positional, cl::Required, cl::desc("FILE.ll"));
cl::opt<std::string> pass_name("pass", cl::init("vectorize"));
cl::opt<std::string> last_step("after", cl::desc("Print the IR after this step, not at the end"));
cl::list<unsigned> block_extents("block", cl::CommaSeparated, cl::desc("The block's x, y and z"));
cl::opt<unsigned> gang_width("width", cl::init(8));
cl::opt<bool> fast_masks("fast-masks", cl::desc("Use gather and masked store instructions"));
cl::opt<bool> cautious("cautious", cl::desc("Assume nothing about the launch's memory"));

Dim3 block_size() {
  if (block_extents.empty()) return {64, 1, 1};
  if (block_extents.size() != 3) throw UserError("--block takes three numbers");
  return {block_extents[0], block_extents[1], block_extents[2]};
}

std::vector<Function*> kernels_of(Module& module) {
  std::vector<Function*> kernels;
  for (Function& function : module) {
    if (!function.isDeclaration() && !function.hasLocalLinkage()) kernels.push_back(&function);
  }
  return kernels;
}

void print_shapes(Module& module) {
  ir::PassRunner run(module);
  auto layout = simd::GangLayout::choose(block_size(), gang_width, /*in_warps=*/false);
  for (Function* kernel : kernels_of(module)) {
    simd::assign_threads_to_lanes(*kernel, layout);
    simd::normalize_control_flow(*kernel, run);
    errs() << "@" << kernel->getName() << "\n";
    simd::LaneShapes::of_gang(*kernel, layout).print(errs());
  }
}

void vectorize(Module& module) {
  ir::PassRunner run(module);
  simd::Options options = {.block_size = block_size(),
                           .gang_width = gang_width,
                           .has_fast_gather = fast_masks,
                           .has_fast_masked_store = fast_masks,

                           .readable_margin = cautious ? 0U : 4096U,
                           .indices_do_not_wrap = !cautious};
  for (Function* kernel : kernels_of(module)) {
    auto outcome = simd::vectorize(*kernel, options, run);
    if (auto* refused = std::get_if<simd::Refused>(&outcome)) {
      errs() << "; @" << kernel->getName() << " refused: " << refused->reason << "\n";
    } else {
      errs() << "; @" << kernel->getName() << " at width "
             << std::get<simd::Vectorized>(outcome).gang_width << "\n";
    }
  }
}

void spread_masks(Module& module) {
  for (Function* kernel : kernels_of(module)) simd::spread_masks(*kernel, /*register_bytes=*/32);
}

/// Unless --cautious, the first two parameters are aligned addresses in the arena.
engine::LaunchFacts launch_facts() {
  if (cautious) return {};
  return {.block_size = block_size(),
          .arena_parameters = 0b11,
          .unshared_parameters = 0b11,
          .parameter_alignment = 16,
          .only_arena_memory = true};
}

void recover_pointers(Module& module) {
  for (Function* kernel : kernels_of(module)) engine::recover_pointers(*kernel);
}

void separate_arrays(Module& module) {
  for (Function* kernel : kernels_of(module)) engine::separate_arrays(*kernel, launch_facts());
}

void lower_arithmetic(Module& module) {
  engine::lower_arithmetic(module, host::known_vector_units().back());
}

struct Pass {
  void (*run)(Module&);
  bool changes_the_module = true;
};

const std::map<std::string, Pass> kPasses = {
    {"shapes", {print_shapes, false}},
    {"spread-masks", {spread_masks}},
    {"vectorize", {vectorize}},
    {"bound-indices", {[](Module& m) { engine::bound_indices(m, block_size()); }}},
    {"inline", {[](Module& m) { engine::inline_calls(m, [](Function&) {}); }}},
    {"recover-pointers", {recover_pointers}},
    {"separate-arrays", {separate_arrays}},
    {"check-alignment", {[](Module& m) { engine::check_alignment(m, launch_facts()); }}},
    {"check-addresses", {[](Module& m) { engine::check_addresses(m, launch_facts()); }}},
    {"interleave-threads", {engine::interleave_threads}},
    {"check-stack", {[](Module& m) { engine::check_stack(m); }}},
    {"lower-arithmetic", {lower_arithmetic}},
    {"lower-shared-memory", {engine::lower_shared_memory}},
    {"lower-builtins", {[](Module& m) { engine::lower_builtins(m, launch_facts()); }}},
};

void run() {
  auto pass = kPasses.find(pass_name);
  if (pass == kPasses.end()) throw UserError("there is no pass '{}'", pass_name.getValue());
  if (!last_step.empty()) setenv("HEDDLE_DUMP", last_step.c_str(), /*replace=*/1);

  // Tests call builtins without declaring them, and leave out the data layout.
  LLVMContext context;
  Module builtins("builtins", context);
  for (int i = 0; i <= static_cast<int>(ir::Builtin::Suspend); ++i) {
    declare_builtin(builtins, static_cast<ir::Builtin>(i));
  }
  builtins.setDataLayout(ir::kDataLayout);
  auto file = MemoryBuffer::getFile(input_path);
  if (!file) throw UserError("cannot read {}", input_path.getValue());
  std::string text;
  raw_string_ostream(text) << builtins << (*file)->getBuffer();

  SMDiagnostic problem;
  std::unique_ptr<Module> module = parseIR(MemoryBufferRef(text, input_path), problem, context);
  if (!module)
    throw UserError("{}: {}", problem.getMessage().str(), problem.getLineContents().str());
  pass->second.run(*module);
  if (last_step.empty() && pass->second.changes_the_module) errs() << *module;
}

}  // namespace
}  // namespace heddle

int main(int argc, char** argv) {
  llvm::cl::ParseCommandLineOptions(argc, argv);
  try {
    heddle::run();
  } catch (const std::exception& error) {
    llvm::errs() << "heddle-opt: " << error.what() << "\n";
    return 1;
  }
}
