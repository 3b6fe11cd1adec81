#include "engine/grid.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "engine/block_runner.h"
#include "engine/device.h"
#include "engine/memory.h"
#include "engine/settings.h"
#include "engine/thread_pool.h"
#include "events/host_events.h"
#include "support/log.h"

namespace heddle::engine {
namespace {

/// Waking a second worker costs about this much.
constexpr auto kShortLaunch = std::chrono::microseconds(20);
/// After this many short launches in a row, a kernel starts on one worker.
constexpr uint32_t kShortStreak = 4;
constexpr auto kStallTime = std::chrono::microseconds(200);

std::atomic<uint64_t> launch_count = 0;

/// A pointer that is not the start of its allocation may have been moved out of another, as when
/// an array is made to begin at index 1. It could then be meant for any of them.
bool is_unshared(uint64_t address, std::span<const uint64_t> arguments) {
  const auto* pointer = reinterpret_cast<const std::byte*>(address);
  std::optional<Allocation> allocation = find_allocation(pointer);
  return allocation && allocation->begin == pointer && std::ranges::count(arguments, address) == 1;
}

LaunchFacts facts_of(const Launch& launch) {
  LaunchFacts facts = {.block_size = launch.block_size,
                       .only_arena_memory = !has_registered_memory(),
                       .only_small_allocations = !has_large_allocations()};
  uint64_t low_bits = 0;
  std::array<uint64_t, 64> words = {};
  auto given =
      std::span(words).first(std::min(launch.parameters.size() / sizeof words[0], words.size()));
  if (!given.empty()) std::memcpy(given.data(), launch.parameters.data(), given.size_bytes());
  for (size_t i = 0; i < given.size(); ++i) {
    if (!arena().heap.contains(words[i])) continue;
    facts.arena_parameters |= uint64_t{1} << i;
    if (is_unshared(words[i], given)) facts.unshared_parameters |= uint64_t{1} << i;
    low_bits |= words[i];
  }
  // Finer steps would only make more variants.
  facts.parameter_alignment = low_bits % 16 == 0 ? 16 : low_bits % 4 == 0 ? 4 : 1;
  return facts;
}

}  // namespace

Grid::Grid(Kernel& kernel, const Launch& launch, FaultDomain& domain, Owner& owner)
    : kernel_(kernel),
      facts_(facts_of(launch)),
      stopgap_(kernel.quick_start().suits(launch) ? kernel.stopgap_for(facts_) : nullptr),
      executable_(stopgap_ != nullptr ? stopgap_ : &kernel.executable_for(facts_)),
      parameters_(launch.parameters.begin(), launch.parameters.end()),
      launch_(launch),
      domain_(domain),
      owner_(owner),
      id_(++launch_count),
      block_count_(volume(launch.grid_size)) {
  launch_.parameters = parameters_;
}

void Grid::start() {
  workers().post([this] { run_first(); });
}

events::GridInfo Grid::describe() const {
  LoadedModule& module = kernel_.module();
  return {.code = {module.shared_from_this(), &module.source(), &kernel_.source(),
                   module.call_chains(), executable_->kernel().sites},
          .grid_size = launch_.grid_size,
          .block_size = launch_.block_size,
          .dynamic_shared_bytes = launch_.dynamic_shared_bytes,
          .module_data = module.data(),
          .waits = executable_->kernel().yields,
          .is_cooperative = launch_.cooperative};
}

void Grid::run_first() {
  if (launch_.observer != nullptr) observer_ = launch_.observer->observe_grid(describe());
  start_time_ = Clock::now();
  last_progress_.store(start_time_, std::memory_order_relaxed);
  if (const auto& limit = settings().kernel_time_limit) deadline_ = start_time_ + *limit;
  if (kernel_.short_launches < kShortStreak) recruit_workers();
  run_new();
}

void Grid::recruit_workers() {
  if (has_recruited_.exchange(true)) return;
  uint64_t helpers = std::min<uint64_t>(worker_count(), block_count_ - next_block_);
  if (helpers <= 1) return;
  runners_ += --helpers;
  workers().recruit([this] { run_new(); }, helpers);
}

void Grid::run_new() {
  if (next_block_ == block_count_ || has_failed()) return leave();
  std::unique_ptr<BlockRunner> runner = BlockRunner::acquire(*this);
  if (runner != nullptr) return run(std::move(runner));
  fail(Fault::StackOverflow,
       fmt::format("there is no memory for the stacks of kernel '{}'", kernel_.display_name()));
  leave();
}

void Grid::run(std::unique_ptr<BlockRunner> runner) {
  if (runner->run() == BlockRunner::Outcome::Waiting) {
    admit_runners_if_stalled();
    workers().post(
        [this, waiting = runner.release()] { run(std::unique_ptr<BlockRunner>(waiting)); });
  } else {
    BlockRunner::release(std::move(runner));
    leave();
  }
}

void Grid::admit_runners_if_stalled() {
  uint64_t unclaimed = block_count_ - next_block_;
  if (unclaimed == 0) return;
  Clock::time_point now = Clock::now();
  Clock::time_point last = last_progress_;
  if (!launch_.cooperative && now - last < kStallTime) return;
  if (!last_progress_.compare_exchange_strong(last, now)) return;

  uint64_t present = runners_;
  uint64_t most =
      std::min<uint64_t>(kMaxResidentBlocks, kMaxResidentThreads / volume(launch_.block_size));
  if (present >= most) return;
  uint64_t wanted = launch_.cooperative ? unclaimed : present / 8 + 1;
  uint64_t admitted = std::min({wanted, unclaimed, most - present});
  runners_ += admitted;
  for (uint64_t i = 0; i < admitted; ++i) workers().post([this] { run_new(); });
}

Grid::BlockRange Grid::claim_blocks() {
  uint64_t begin = next_block_.load(std::memory_order_relaxed);
  if (begin == block_count_) return {};
  bool is_alone = !has_recruited_.load(std::memory_order_relaxed);
  if (is_alone && begin != 0 && Clock::now() - start_time_ > kShortLaunch) recruit_workers();

  // Neighbouring blocks touch neighbouring memory, so they go to one worker. The chunks shrink, so
  // that the workers finish together. But a block that waits must not hold others back; and a
  // launch that is expected to be short checks that early.
  bool yields = executable_->kernel().yields;
  // Blocks that do not wait for each other can change to vector code in mid-launch.
  if (stopgap_ != nullptr && !yields && begin != 0 &&
      Clock::now() - start_time_ > kernel_.quick_start().time_left())
    return {};
  if (yields) last_progress_.store(Clock::now(), std::memory_order_relaxed);
  uint64_t end = 0;
  do {
    if (begin == block_count_) return {};
    uint64_t share = (block_count_ - begin) / (4 * worker_count());
    if (is_alone) share = std::min(share, 4 * begin);
    end = begin + (yields || stopgap_ != nullptr ? 1 : std::max<uint64_t>(share, 1));
  } while (!next_block_.compare_exchange_weak(begin, end, std::memory_order_relaxed));
  return {begin, end};
}

void Grid::add_child(ChildWork child) {
  if (auto* launch = std::get_if<ChildLaunch>(&child.action))
    launch->launch.observer = launch_.observer;
  std::scoped_lock lock(children_mutex_);
  children_.push_back(std::move(child));
}

void Grid::fail(Fault fault, std::string_view message) {
  if (domain_.raise(fault) && !message.empty()) report_error(message);
}

void Grid::replace_stopgap() {
  stopgap_ = nullptr;
  try {
    executable_ = &kernel_.executable_for(facts_);
  } catch (const std::exception& error) {
    // The stopgap gives the same results.
    report_error(error.what());
  }
  runners_ = 1;
  has_recruited_ = false;
  recruit_workers();
  run_new();
}

void Grid::leave() {
  if (--runners_ != 0) return;
  Clock::duration time = Clock::now() - start_time_;
  if (stopgap_ != nullptr) {
    kernel_.quick_start().spend(time);
    if (next_block_ != block_count_ && !has_failed()) return replace_stopgap();
  }
  uint32_t streak = kernel_.short_launches.load(std::memory_order_relaxed);
  uint32_t new_streak = time < kShortLaunch ? std::min(streak + 1, kShortStreak) : 0;
  if (new_streak != streak) kernel_.short_launches = new_streak;
  if (is_logged(Topic::Launches)) {
    log(Topic::Launches, "{} ran {} blocks of {} in {:.3f} ms", kernel_.display_name(),
        fmt::join(launch_.grid_size, "x"), fmt::join(launch_.block_size, "x"),
        std::chrono::duration<double, std::milli>(time).count());
  }
  observer_.reset();
  owner_.on_grid_finished(std::move(children_));
}

}  // namespace heddle::engine
