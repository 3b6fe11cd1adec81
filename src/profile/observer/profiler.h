#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <thread>

#include "events/observer.h"
#include "observe/host_stack.h"
#include "profile/observer/block_counter.h"
#include "profile/observer/copy_tracker.h"

namespace heddle::profile {

/// Records one process.
class Profiler final : public events::Observer {
 public:
  events::Needs needs() const override { return {.probes = events::Probes::Counting}; }
  std::optional<std::string> rebuild(std::string_view container) override;

  void on_allocate(const events::Allocation& allocation) override;
  void on_free(const std::byte* begin, events::StreamPoint after) override;
  std::shared_ptr<events::WorkObserver> on_work(const events::Work& work) override;
  void on_stream_wait(events::StreamPoint waiter, events::StreamPoint awaited) override;
  void after_host_wait(events::StreamPoint awaited, events::WaitReason reason) override;

  Recording finish();

 private:
  class WorkProfiler;
  class GridProfiler;

  struct CachedPlan {
    std::weak_ptr<const void> owner;
    std::shared_ptr<const KernelPlan> plan;
  };

  // These need the lock.
  /// Gives its index, or nothing if the timeline is full.
  std::optional<size_t> add_step(Step step, observe::HostStack stack);
  std::shared_ptr<const KernelPlan> plan_for(const events::KernelCode& code);
  bool touches_host_memory(const Footprints& touched) const;

  std::mutex mutex_;
  Recording recording_;
  Timeline timeline_;
  std::vector<observe::HostStack> stacks_;  ///< For each step.
  /// The waits that came just before a free, which may have been that call's own.
  std::map<size_t, observe::HostStack> waits_before_frees_;
  std::set<std::thread::id> host_threads_;
  CopyTracker copies_{timeline_.steps};
  std::map<uint64_t, events::Allocation> allocations_;
  std::map<const ptx::Kernel*, CachedPlan> plans_;
};

}  // namespace heddle::profile
