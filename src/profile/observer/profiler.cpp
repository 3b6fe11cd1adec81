#include "profile/observer/profiler.h"

#include <algorithm>
#include <cerrno>

#include "observe/rebuild.h"
#include "observe/report_folder.h"
#include "profile/needless_waits.h"
#include "ptx/module.h"
#include "support/environment.h"
#include "support/error.h"
#include "support/log.h"

namespace heddle::profile {
namespace {

using events::MemoryKind;
using events::WaitReason;
using events::Work;

constexpr size_t kMaxSteps = 50'000;

ByteRange range_of(const std::byte* begin, size_t size) {
  return {reinterpret_cast<uint64_t>(begin), reinterpret_cast<uint64_t>(begin) + size};
}

Step step_of(const Work& work) {
  Step step = {.point = work.point};
  switch (work.kind) {
    case Work::Kind::Launch: step.kind = Step::Kind::Launch; return step;
    case Work::Kind::HostCall:
      step.kind = Step::Kind::HostCall;
      step.involves_host = true;
      return step;
    case Work::Kind::Fill: step.kind = Step::Kind::Fill; break;
    case Work::Kind::Copy:
      step.kind = Step::Kind::Copy;
      step.from = work.from.kind;
      break;
  }
  step.to = work.to.kind;
  step.bytes = work.to.bytes();
  step.involves_host = step.from != MemoryKind::Device || step.to != MemoryKind::Device;
  return step;
}

SourceLine user_line(const container::CallChain& chain) {
  if (chain.empty()) return {};
  const container::Frame& frame = container::user_frame(chain);
  return {frame.file, frame.line};
}

}  // namespace

class Profiler::GridProfiler final : public events::GridObserver {
 public:
  /// Needs the lock.
  GridProfiler(Profiler& profiler, std::optional<size_t> step, const events::GridInfo& grid)
      : profiler_(profiler),
        step_(step),
        plan_(profiler.plan_for(grid.code)),
        shape_{grid.grid_size, grid.block_size,
               plan_->static_shared_bytes + grid.dynamic_shared_bytes},
        counts_(*plan_) {
    if (plan_->local_bytes == 0) return;
    global_memory_.push_back(range_of(grid.module_data, grid.code.module->data_size));
    for (const auto& [address, allocation] : profiler.allocations_)
      global_memory_.push_back(range_of(allocation.begin, allocation.size));
    std::ranges::sort(global_memory_, {}, &ByteRange::begin);
  }

  ~GridProfiler() override {
    KernelProfile kernel = summarize();
    std::scoped_lock lock(profiler_.mutex_);
    size_t index = profiler_.recording_.add(kernel);
    profiler_.copies_.on_kernel(counts_.footprints);
    if (!step_) return;
    Step& step = profiler_.timeline_.steps[*step_];
    step.involves_host |= profiler_.touches_host_memory(counts_.footprints);
    // Later grids are those that the kernel itself has launched.
    if (step.kernel != Step::kNoKernel) return;
    step.kernel = index;
    step.shape = shape_;
  }

  std::unique_ptr<events::BlockObserver> observe_blocks() override {
    return std::make_unique<BlockCounter>(*plan_, global_memory_, counts_);
  }

 private:
  KernelProfile summarize() {
    AtomicTarget busiest;
    for (const auto& [address, target] : counts_.atomic_targets) {
      if (target.updates > busiest.updates) busiest = target;
    }
    if (busiest.updates != 0)
      counts_.lines[busiest.line].counts[kBusiestAddressAtomics] = busiest.updates;

    KernelProfile kernel = {plan_->name, plan_->source, plan_->local_bytes};
    Launches& launch = kernel.launches[shape_];
    launch.count = 1;
    const auto& [read, written] = counts_.footprints;
    launch.distinct_bytes = (read.sector_count() + written.sector_count()) * kSectorBytes;
    for (size_t i = 0; i < counts_.lines.size(); ++i) {
      if (counts_.lines[i].counts[kWarpInstructions] == 0) continue;
      launch.counts += counts_.lines[i].counts;
      kernel.lines[plan_->lines[i]] = std::move(counts_.lines[i]);
    }
    return kernel;
  }

  Profiler& profiler_;
  std::optional<size_t> step_;
  std::shared_ptr<const KernelPlan> plan_;
  LaunchShape shape_;
  GridCounts counts_;
  std::vector<ByteRange> global_memory_;
};

class Profiler::WorkProfiler final : public events::WorkObserver {
 public:
  WorkProfiler(Profiler& profiler, std::optional<size_t> step, const Work& work)
      : profiler_(profiler), step_(step), kind_(work.kind), to_(work.to), from_(work.from) {}

  void begin() override {
    std::scoped_lock lock(profiler_.mutex_);
    CopyTracker& copies = profiler_.copies_;
    if (!step_ || kind_ == Work::Kind::HostCall) {
      copies.on_opaque_work();
    } else if (kind_ == Work::Kind::Copy) {
      copies.on_copy(*step_, to_, from_);
    } else if (kind_ == Work::Kind::Fill) {
      copies.on_fill(to_);
    }
  }

  std::unique_ptr<events::GridObserver> observe_grid(const events::GridInfo& grid) override {
    std::scoped_lock lock(profiler_.mutex_);
    return std::make_unique<GridProfiler>(profiler_, step_, grid);
  }

 private:
  Profiler& profiler_;
  std::optional<size_t> step_;
  Work::Kind kind_;
  events::Region to_;
  events::Region from_;
};

std::optional<size_t> Profiler::add_step(Step step, observe::HostStack stack) {
  if (timeline_.steps.size() == kMaxSteps) {
    ++timeline_.omitted_steps;
    return std::nullopt;
  }
  host_threads_.insert(std::this_thread::get_id());
  timeline_.steps.push_back(std::move(step));
  stacks_.push_back(stack);
  return stacks_.size() - 1;
}

std::shared_ptr<const KernelPlan> Profiler::plan_for(const events::KernelCode& code) {
  CachedPlan& cached = plans_[code.kernel];
  if (cached.owner.expired()) cached = {code.owner, std::make_shared<KernelPlan>(code)};
  return cached.plan;
}

bool Profiler::touches_host_memory(const Footprints& touched) const {
  return std::ranges::any_of(allocations_, [&](const auto& entry) {
    const events::Allocation& allocation = entry.second;
    ByteRange range = range_of(allocation.begin, allocation.size);
    return allocation.kind != MemoryKind::Device &&
           (touched.read.overlaps(range) || touched.written.overlaps(range));
  });
}

std::optional<std::string> Profiler::rebuild(std::string_view container) try {
  if (environment_text(kAsBuiltVariable)) return std::nullopt;
  return observe::rebuild_container(container, "profile");
} catch (const UserError& error) {
  report_warning(fmt::format("{}; counting it as it was built", error.what()));
  return std::nullopt;
}

void Profiler::on_allocate(const events::Allocation& allocation) {
  std::scoped_lock lock(mutex_);
  allocations_[reinterpret_cast<uint64_t>(allocation.begin)] = allocation;
}

void Profiler::on_free(const std::byte* begin, events::StreamPoint after) {
  observe::HostStack stack = observe::capture_host_stack();
  std::scoped_lock lock(mutex_);
  if (!stacks_.empty() && timeline_.steps.back().kind == Step::Kind::HostWait)
    waits_before_frees_.try_emplace(stacks_.size() - 1, stack);
  // After a free in a stream's order, work that has yet to run may still use the memory.
  auto found = allocations_.find(reinterpret_cast<uint64_t>(begin));
  if (found == allocations_.end() || after.stream != 0) return;
  copies_.on_free(range_of(begin, found->second.size));
  allocations_.erase(found);
}

std::shared_ptr<events::WorkObserver> Profiler::on_work(const Work& work) {
  observe::HostStack stack = observe::capture_host_stack();
  std::scoped_lock lock(mutex_);
  return std::make_shared<WorkProfiler>(*this, add_step(step_of(work), stack), work);
}

void Profiler::on_stream_wait(events::StreamPoint waiter, events::StreamPoint awaited) {
  std::scoped_lock lock(mutex_);
  add_step({.kind = Step::Kind::StreamWait, .point = waiter, .awaited = {awaited}}, {});
}

void Profiler::after_host_wait(events::StreamPoint awaited, WaitReason reason) {
  observe::HostStack stack = observe::capture_host_stack();
  std::scoped_lock lock(mutex_);
  // One call that waits for the device is reported for each stream.
  if (reason == WaitReason::Device && !stacks_.empty() && stacks_.back() == stack) {
    std::vector<events::StreamPoint>& points = timeline_.steps.back().awaited;
    if (std::ranges::count(points, awaited.stream, &events::StreamPoint::stream) == 0) {
      points.push_back(awaited);
      return;
    }
  }
  // A wait for an event usually serves to read a timer.
  bool is_implicit = reason != WaitReason::Device && reason != WaitReason::Stream;
  add_step({.kind = Step::Kind::HostWait, .awaited = {awaited}, .is_implicit = is_implicit}, stack);
}

Recording Profiler::finish() {
  std::scoped_lock lock(mutex_);
  std::vector<observe::HostStack> stacks = stacks_;
  for (const auto& [step, stack] : waits_before_frees_) stacks.push_back(stack);
  std::vector<container::CallChain> chains = observe::resolve_host_stacks(stacks);

  Timeline timeline = timeline_;
  timeline.program = program_invocation_short_name;
  auto chain = chains.begin();
  for (Step& step : timeline.steps) step.source = user_line(*chain++);
  for (const auto& [index, stack] : waits_before_frees_) {
    Step& wait = timeline.steps[index];
    wait.is_implicit |= wait.source == user_line(*chain++);
  }
  // Another thread may be what a wait is for.
  if (host_threads_.size() == 1) mark_needless_waits(timeline.steps);
  return {recording_.kernels, {std::move(timeline)}};
}

}  // namespace heddle::profile

heddle::events::Observer* heddle_create_observer() {
  using namespace heddle;
  static auto* const profiler = new profile::Profiler;
  observe::call_at_exit([](int /*status*/) { observe::write_report(profiler->finish().write()); });
  return profiler;
}
