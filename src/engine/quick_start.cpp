#include "engine/quick_start.h"

#include "engine/settings.h"

namespace heddle::engine {
namespace {

/// Shorter kernels compile in well under a second.
constexpr size_t kFewestInstructions = 400;
/// A tenth or so of the time that each takes to compile.
constexpr Clock::duration kTimePerInstruction = std::chrono::microseconds(100);
/// At some nanoseconds an instruction, this many threads without loops fit in that time.
constexpr uint64_t kMostThreads = 32768;

}  // namespace

QuickStart::QuickStart(const ptx::Kernel& kernel, size_t instructions)
    : has_static_shared_memory_(kernel.static_shared_size != 0) {
  if (instructions >= kFewestInstructions) time_left_ = instructions * kTimePerInstruction.count();
}

bool QuickStart::suits(const Launch& launch) const {
  // Neither could change its code in mid-launch.
  if (launch.cooperative || launch.observer != nullptr) return false;
  return time_left_ > 0 && settings().starts_quickly &&
         (has_static_shared_memory_ || launch.dynamic_shared_bytes != 0) &&
         volume(launch.grid_size) <= kMostThreads / volume(launch.block_size);
}

}  // namespace heddle::engine
