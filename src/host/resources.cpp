#include "host/resources.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <fstream>

namespace heddle::host {
namespace {

namespace fs = std::filesystem;

/// The positive number that is word `index` of a file. "max" and -1 both mean no limit.
std::optional<uint64_t> read_limit(const fs::path& path, int index = 0) {
  std::ifstream file(path);
  int64_t value = 0;
  for (int i = 0; i <= index; ++i) file >> value;
  return file && value > 0 ? std::optional<uint64_t>(value) : std::nullopt;
}

template <class T>
void tighten(std::optional<T>& limit, std::optional<T> other) {
  if (other && (!limit || *other < *limit)) limit = other;
}

std::optional<double> ratio(std::optional<uint64_t> quota, std::optional<uint64_t> period) {
  if (!quota || !period) return std::nullopt;
  return static_cast<double>(*quota) / static_cast<double>(*period);
}

void tighten_by_group(CgroupLimits& limits, const fs::path& group) {
  tighten(limits.cores, ratio(read_limit(group / "cpu.max"), read_limit(group / "cpu.max", 1)));
  tighten(limits.cores,
          ratio(read_limit(group / "cpu.cfs_quota_us"), read_limit(group / "cpu.cfs_period_us")));
  tighten(limits.memory_bytes, read_limit(group / "memory.max"));
  tighten(limits.memory_bytes, read_limit(group / "memory.limit_in_bytes"));
}

unsigned affinity_count(pid_t process) {
  std::array<cpu_set_t, 8> sets = {};
  if (sched_getaffinity(process, sizeof sets, sets.data()) != 0) return 1;
  return CPU_COUNT_S(sizeof sets, sets.data());
}

unsigned ranks_on_this_host() {
  for (const char* name : {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS"}) {
    if (const char* text = std::getenv(name)) {
      return std::clamp(std::strtol(text, nullptr, 10), 1L, 1L << 20);
    }
  }
  return 1;
}

}  // namespace

CgroupLimits read_cgroup_limits(const fs::path& membership, const fs::path& mount) {
  CgroupLimits limits;
  std::ifstream file(membership);
  std::string id;
  std::string controllers;
  std::string group;
  while (std::getline(file, id, ':') && std::getline(file, controllers, ':') &&
         std::getline(file, group)) {
    for (fs::path path = fs::path(group).relative_path();; path = path.parent_path()) {
      tighten_by_group(limits, mount / controllers / path);
      if (path.empty()) break;
    }
  }
  return limits;
}

unsigned affinity_cores() { return affinity_count(getpid()); }

unsigned usable_cores() {
  unsigned own = affinity_cores();
  // The launcher has the cores of all the ranks, however it binds them.
  unsigned shared = std::max(own, affinity_count(getppid()));
  if (std::optional<double> quota = read_cgroup_limits().cores) {
    shared = std::min<double>(shared, std::ceil(*quota));
  }
  return std::clamp(shared / ranks_on_this_host(), 1U, own);
}

uint64_t usable_memory_bytes() {
  uint64_t physical = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  return std::min(physical, read_cgroup_limits().memory_bytes.value_or(physical));
}

}  // namespace heddle::host
