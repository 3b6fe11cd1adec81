#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/child_work.h"
#include "engine/grid.h"
#include "engine/job.h"

namespace heddle::engine {

/// A launch by the host, with all the work that it queues from the device.
///
/// A kernel cannot wait for its children, so they run once it has ended: in the order queued, each
/// with its own descendants before the next. That order satisfies every device-side stream and
/// event.
class KernelJob final : public Job, Grid::Owner {
 public:
  /// Compiles the kernel, if need be.
  KernelJob(Kernel& kernel, const Launch& launch, FaultDomain& domain);

  bool start() override;

 private:
  void on_grid_finished(std::vector<ChildWork> children) override;
  bool start_child(ChildLaunch& child);

  std::shared_ptr<LoadedModule> module_;
  FaultDomain& domain_;
  std::optional<Grid> grid_;
  /// The next is at the back.
  std::vector<ChildWork> pending_;
};

}  // namespace heddle::engine
