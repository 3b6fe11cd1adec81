#pragma once

#include <atomic>

#include "engine/queue.h"
#include "engine/spin.h"
#include "ptx/module.h"

namespace heddle::engine {

/// Decides when a kernel is not yet worth vector code.
///
/// For a long kernel whose threads cooperate, as CUB's do, that takes seconds to compile, and
/// single-thread code a tenth of the time. A test often needs the kernel for milliseconds. So small
/// launches run as single threads, until they have used a part of the time that compiling would.
class QuickStart {
 public:
  QuickStart(const ptx::Kernel& kernel, size_t instructions);

  bool suits(const Launch& launch) const;

  Clock::duration time_left() const { return Clock::duration(time_left_); }
  void spend(Clock::duration time) { time_left_ -= time.count(); }

 private:
  bool has_static_shared_memory_;
  std::atomic<Clock::rep> time_left_ = 0;
};

}  // namespace heddle::engine
