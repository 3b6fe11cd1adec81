#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "engine/compiler_library.h"
#include "engine/immortal.h"
#include "engine/kernel_cache.h"
#include "engine/loaded_module.h"
#include "engine/settings.h"
#include "events/observer.h"
#include "support/demangle.h"
#include "support/environment.h"
#include "support/log.h"

namespace heddle::engine {
namespace {

void forget_sharing(LaunchFacts& facts) { facts.unshared_parameters = 0; }

void forget_block_size(LaunchFacts& facts) {
  bool is_flat = facts.block_size[1] == 1 && facts.block_size[2] == 1;
  facts.block_size = is_flat ? Dim3{0, 1, 1} : Dim3{};
}

void forget_parameters(LaunchFacts& facts) {
  facts.arena_parameters = 0;
  facts.parameter_alignment = 1;
}

/// Once a kernel has this many variants, new ones do without a fact. Few launches differ in what
/// remains after the last.
constexpr struct {
  size_t variants;
  void (*forget)(LaunchFacts&);
} kWeakenings[] = {{6, forget_sharing}, {12, forget_block_size}, {16, forget_parameters}};

/// A kernel of this length takes about a second to compile, which few facts would repay.
constexpr size_t kLongKernel = 1500;

/// Whether code that assumes `assumed` is right for a launch, and nearly as fast as its own.
bool can_serve(LaunchFacts assumed, const LaunchFacts& launch) {
  assumed.arena_parameters |= launch.arena_parameters;
  return assumed == launch;
}

/// Someone who watches the compiler wants it to run.
bool is_compiler_watched() {
  return is_logged(Topic::Passes) || environment_text("HEDDLE_DUMP") ||
         environment_text("HEDDLE_VERIFY") == "1";
}

size_t count_instructions(const ptx::Module& module, const ptx::Kernel& kernel) {
  size_t count = 0;
  for (ptx::FunctionId function : kernel.reached)
    count += module.functions[function].instructions.size();
  return count;
}

std::string describe_blocks(const Dim3& size) {
  if (size[0] != 0) return fmt::format("blocks of {}", fmt::join(size, "x"));
  return size[1] == 0 ? "any block" : "any one-dimensional block";
}

}  // namespace

const KernelInfo& kernel_info(const Kernel& kernel) { return kernel.info(); }

Kernel::Kernel(LoadedModule& module, const ptx::Kernel& source)
    : module_(module),
      source_(source),
      info_{.name = std::string(source.name),
            .parameter_bytes = source.parameter_size,
            .static_shared_bytes = source.static_shared_size,
            .local_bytes = static_cast<uint32_t>(source.local_size),
            .required_block_size = source.required_block_size},
      length_(count_instructions(module.source(), source)),
      quick_start_(source, length_) {
  for (const ptx::Parameter& parameter : source.parameters) {
    info_.parameters.push_back({parameter.offset, parameter.size});
  }
  for (const std::optional<Dim3>& bound : {source.max_block_size, source.required_block_size}) {
    if (bound)
      info_.max_block_threads = std::min<uint64_t>(info_.max_block_threads, volume(*bound));
  }
}

std::string Kernel::display_name() const { return demangle(info_.name); }

const Executable& Kernel::executable_for(LaunchFacts facts) {
  facts = worth_assuming(facts);
  std::scoped_lock lock(mutex_);
  if (const Executable* found = find_variant(facts)) return *found;
  for (const auto& weakening : kWeakenings) {
    if (variants_.size() < weakening.variants) break;
    weakening.forget(facts);
    if (const Executable* found = find_variant(facts)) return *found;
  }

  CompiledKernel compiled = fetch_or_compile(request_for(facts, settings().path));
  if (is_logged(Topic::Kernels)) log_path(compiled, facts);
  variants_.push_back({facts, std::make_unique<Executable>(std::move(compiled))});
  return *variants_.back().executable;
}

const Executable* Kernel::stopgap_for(LaunchFacts facts) {
  facts = worth_assuming(facts);
  std::scoped_lock lock(mutex_);
  if (find_variant(facts) != nullptr) return nullptr;
  // One serves launches of any shape.
  LaunchFacts general = {.only_arena_memory = facts.only_arena_memory};
  if (stopgap_) return stopgap_->facts == general ? stopgap_->executable.get() : nullptr;
  std::string key = cache_key(request_for(facts, settings().path), module_.source_digest());
  if (immortal<KernelCache>().contains(key)) return nullptr;

  CompiledKernel compiled = fetch_or_compile(request_for(general, PathChoice::SingleThread));
  compiled.refusal = "its launches are too small so far to repay compiling vector code";
  if (is_logged(Topic::Kernels)) log_path(compiled, general);
  stopgap_ = {general, std::make_unique<Executable>(std::move(compiled))};
  return stopgap_->executable.get();
}

LaunchFacts Kernel::worth_assuming(LaunchFacts facts) const {
  if (length_ < kLongKernel) return facts;
  facts.parameter_alignment = std::min(facts.parameter_alignment, 4U);
  forget_sharing(facts);
  return facts;
}

const Executable* Kernel::find_variant(const LaunchFacts& facts) const {
  auto found = std::ranges::find_if(variants_, [&](const Variant& variant) {
    return length_ >= kLongKernel ? can_serve(variant.facts, facts) : variant.facts == facts;
  });
  return found == variants_.end() ? nullptr : found->executable.get();
}

CompileRequest Kernel::request_for(const LaunchFacts& facts, PathChoice path) const {
  return {.source = &module_.source(),
          .kernel = info_.name,
          .facts = facts,
          .vector_unit = &host::selected_vector_unit(),
          .path = path,
          .gang_width = settings().gang_width,
          .probes = events::needs().probes};
}

CompiledKernel Kernel::fetch_or_compile(const CompileRequest& request) const {
  auto& cache = immortal<KernelCache>();
  std::string key = cache_key(request, module_.source_digest());
  if (!is_compiler_watched()) {
    if (std::optional<CompiledKernel> cached = cache.find(key)) {
      log(Topic::Cache, "cache hit for {}", display_name());
      return std::move(*cached);
    }
  }

  auto start = std::chrono::steady_clock::now();
  CompiledKernel compiled = run_compiler(request);
  std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  log(Topic::Cache, "cache miss for {}: compiled in {:.0f} ms", display_name(), time.count());
  cache.store(key, compiled);
  return compiled;
}

void Kernel::log_path(const CompiledKernel& compiled, const LaunchFacts& facts) const {
  std::string text = fmt::format("{}, {}: ", display_name(), describe_blocks(facts.block_size));
  if (compiled.gang_width == 0) {
    text += "single-thread path, because " + compiled.refusal;
  } else {
    text += fmt::format("vector path, {} lanes of {}", compiled.gang_width,
                        host::selected_vector_unit().name);
  }
  // Unrolling and inlining give one source line many PTX lines.
  std::vector<std::string> shown;
  for (const CompiledKernel::Remark& remark : compiled.remarks) {
    std::string line = remark.text;
    if (remark.ptx_line != 0) line.insert(0, module_.describe_line(remark.ptx_line) + ": ");
    if (std::ranges::find(shown, line) != shown.end()) continue;
    text += "\n  " + shown.emplace_back(line);
  }
  write_message("", text);
}

}  // namespace heddle::engine
