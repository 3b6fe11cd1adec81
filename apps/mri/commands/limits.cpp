#include "mri/commands/limits.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "common/error.h"
#include "mri/io/cfl.h"
#include "mri/tuning.h"

namespace mri {

void require_indexable(const std::string& subject, Extent size, size_t samples, int coils) {
  constexpr int kMostCoils = 4096;
  if (std::max({size.x, size.y, size.z}) > kLongestAxis || size.count() > kMostVoxels) {
    throw app::Error(fmt::format(
        "{}: an image of {} is too large: the limits are {} along an axis and {} voxels in all",
        subject, Shape(size).text(), kLongestAxis, kMostVoxels));
  }
  if (samples > kMostSamples || coils > kMostCoils) {
    throw app::Error(
        fmt::format("{}: {} samples from each of {} coils are too many: the limits are {} and {}",
                    subject, samples, coils, kMostSamples, kMostCoils));
  }
}

void require_memory(const std::string& subject, MemoryNeed need, int processes) {
  auto require = [&](double bytes, double available, std::string_view kind) {
    if (bytes <= available) return;
    throw app::Error(fmt::format("{}: the problem needs {:.2f} GiB of {}, and there are {:.2f}",
                                 subject, bytes / 0x1p30, kind, available / 0x1p30));
  };
  size_t free = 0, total = 0;
  app::check(cudaMemGetInfo(&free, &total));
  if (device_is_cpu())
    return require((need.device + need.host) * processes, double(free), "memory");
  int devices = 1;
  app::check(cudaGetDeviceCount(&devices));
  int sharers = (processes + devices - 1) / devices;
  require(need.device * sharers, double(free), "GPU memory");
  require(need.host * processes, double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGESIZE)),
          "host memory");
}

}  // namespace mri
