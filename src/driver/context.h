#pragma once

#include <map>
#include <memory>
#include <set>
#include <vector>

#include "driver/object.h"
#include "engine/fault.h"

namespace heddle::driver {

struct Stream;

/// All that a context loses when it is destroyed or reset.
struct ContextState {
  /// Tells this life of the context from its others.
  uintptr_t life = 0;
  std::shared_ptr<engine::FaultDomain> faults;

  std::shared_ptr<Stream> legacy_stream;
  /// Every stream, including destroyed ones that may still have work.
  std::vector<std::shared_ptr<Stream>> streams;
  /// The blocking streams with work that the legacy stream has not waited for.
  std::vector<std::shared_ptr<Stream>> unjoined_streams;

  /// Calls of cuCtxAttach that no cuCtxDetach has undone.
  unsigned attachments = 0;

  std::set<const Context*> peers;
  CUfunc_cache cache_config = CU_FUNC_CACHE_PREFER_NONE;
  /// The limits that mean nothing on a CPU, as the program has set them.
  std::map<CUlimit, size_t> nominal_limits;
};

/// Its memory is never freed, so threads and objects point to it plainly.
struct Context : ObjectWith<CUcontext>, ContextState {
  CUdevice device = 0;
  unsigned flags = 0;

  bool is_active() const { return faults != nullptr; }

  /// Success, or the error of the first fault in any of its kernels.
  CUresult status() const;

  /// Throws unless it is active, no kernel has faulted, and the caller is no callback.
  void check() const;
};

CUresult result_of(const engine::FaultDomain& faults);

/// While the program's callback runs. Most calls are then refused, as they could wait for it.
struct CallbackScope {
  CallbackScope();
  ~CallbackScope();
};

/// The calling thread's, checked.
Context& current_context();

/// Waits until nothing that has been queued, in any context, can still touch memory.
void wait_for_all_contexts();

/// Keeps `resource` alive until then, without waiting.
void release_when_idle(const std::shared_ptr<void>& resource);

/// What happens whenever the host has waited for the device: kernels' output is written, pools
/// shrink, and a fault is thrown.
void finish_wait(const Context& context);

}  // namespace heddle::driver
