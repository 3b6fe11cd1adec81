#pragma once

#include <memory>

namespace heddle::engine {

struct QueueState;

/// One item in a queue.
class Job {
 public:
  virtual ~Job() = default;

  /// Called once all earlier jobs have finished. It hands the work to other threads, the last of
  /// which calls `finish`; or it gives false, if there is nothing to do.
  virtual bool start() = 0;

  /// Destroys the job, and starts what waits for it.
  void finish();

 private:
  friend struct QueueState;
  std::shared_ptr<QueueState> queue_;
};

}  // namespace heddle::engine
