// How much of the machine this process may use.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace heddle::host {

/// The cores in the process's affinity mask.
unsigned affinity_cores();

/// The cores in the affinity mask, within the cgroup's quota. MPI ranks that are not bound to cores
/// of their own divide them evenly.
unsigned usable_cores();

/// The machine's memory, within the cgroup's limit.
uint64_t usable_memory_bytes();

struct CgroupLimits {
  std::optional<double> cores;
  std::optional<uint64_t> memory_bytes;
};

/// The tightest limits of the process's cgroup and of those above it, in version 1 or 2.
CgroupLimits read_cgroup_limits(const std::filesystem::path& membership = "/proc/self/cgroup",
                                const std::filesystem::path& mount = "/sys/fs/cgroup");

}  // namespace heddle::host
