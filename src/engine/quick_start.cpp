#include "engine/quick_start.h"

#include "engine/settings.h"
#include "events/observer.h"

namespace heddle::engine {
namespace {

/// Shorter kernels compile in well under a second.
constexpr size_t kFewestInstructions = 400;
/// PTX for the checker is that much longer, with its annotations.
constexpr size_t kFewestCheckedInstructions = 4 * kFewestInstructions;
/// A tenth or so of the time that each takes to compile.
constexpr Clock::duration kTimePerInstruction = std::chrono::microseconds(100);
/// At some nanoseconds an instruction, this many threads without loops fit in that time.
constexpr uint64_t kMostThreads = 32768;

}  // namespace

QuickStart::QuickStart(const ptx::Kernel& kernel, size_t instructions)
    : has_static_shared_memory_(kernel.static_shared_size != 0) {
  events::Probes probes = events::needs().probes;
  // A profile counts what runs together, which is the vector path's to say.
  if (probes == events::Probes::Counting) return;
  size_t fewest = probes == events::Probes::None ? kFewestInstructions : kFewestCheckedInstructions;
  if (instructions >= fewest) time_left_ = instructions * kTimePerInstruction.count();
}

bool QuickStart::suits(const Launch& launch) const {
  // It could not change its code in mid-launch.
  if (launch.cooperative) return false;
  return time_left_ > 0 && settings().starts_quickly &&
         (has_static_shared_memory_ || launch.dynamic_shared_bytes != 0) &&
         volume(launch.grid_size) <= kMostThreads / volume(launch.block_size);
}

}  // namespace heddle::engine
