// What each of a kernel's events stands for, worked out once from its PTX.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "events/kernel_events.h"
#include "profile/recording.h"

namespace heddle::profile {

struct SitePlan {
  enum class Role : uint8_t {
    Ignored,
    Counted,
    Merged,     ///< An access that has become part of another.
    Uncounted,  ///< An access that no counter sees, such as a texture's.
    Block,
  };

  events::Site site;
  Role role = Role::Ignored;
  /// An index into KernelPlan::lines. For a basic block, that of its last instruction.
  uint32_t line = 0;

  uint8_t size = 0;  ///< Of an access, on the GPU.
  /// The offset of each request that the GPU makes of it.
  std::vector<uint8_t> parts = {0};
  /// An atomic that shared memory lacks, which the GPU does by loading and retrying.
  bool is_retried = false;
  /// A matrix access, of which the GPU may make one request where the CPU has two events.
  bool is_halved = false;

  /// What one pass through a basic block adds to each line: for a warp, or for each lane.
  std::map<uint32_t, Counts> work;
  uint32_t instructions = 0;
  bool ends_in_choice = false;
};

struct KernelPlan {
  explicit KernelPlan(const events::KernelCode& code);

  std::string name;
  SourceLine source;
  uint32_t static_shared_bytes;
  uint64_t local_bytes;
  std::vector<SourceLine> lines;
  std::vector<SitePlan> sites;
};

}  // namespace heddle::profile
