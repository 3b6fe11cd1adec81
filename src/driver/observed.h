// What the driver tells an observer, if the process has one.
#pragma once

#include <memory>
#include <optional>

#include "driver/operation.h"
#include "engine/queue.h"
#include "events/observer.h"

namespace heddle::driver {

/// A stream's wait for a word of memory.
struct ValueWait {};

/// While it lives, the calling thread's work is observed as the step that follows `before`.
class WithinStep {
 public:
  explicit WithinStep(const engine::Marker& before);
  WithinStep(const WithinStep&) = delete;
  WithinStep& operator=(const WithinStep&) = delete;
  ~WithinStep();
};

/// Whatever enters the queue while this object lives is the observed work.
class ObservedWork {
 public:
  template <class Operation>
  ObservedWork(engine::Queue& queue, const Operation& operation) : queue_(queue) {
    if (events::observer() != nullptr) begin(describe(operation));
  }
  ObservedWork(const ObservedWork&) = delete;
  ObservedWork& operator=(const ObservedWork&) = delete;
  ~ObservedWork() {
    if (observer_ != nullptr) end();
  }

  events::WorkObserver* observer() const { return observer_.get(); }

 private:
  static events::Work describe(const KernelLaunch& launch);
  static events::Work describe(const Copy& copy);
  static events::Work describe(const Fill& fill);
  static events::Work describe(const HostCall& call);
  static events::Work describe(const ValueWait& wait);

  void begin(events::Work work);
  void end();

  engine::Queue& queue_;
  std::shared_ptr<events::WorkObserver> observer_;
};

/// Waits without the driver's lock. A wait that has no reason is not observed.
void wait_on_host(engine::Marker marker, std::optional<events::WaitReason> reason);

/// Whether the marker is reached, which the program will be told.
bool query_on_host(const engine::Marker& marker);

void note_allocation(const Block& block);
void note_array(const Block& block);
void note_free(const Block& block, const engine::Marker& last_use = {});
void note_bad_range(const void* begin, size_t bytes);
void note_library_error(const char* function, int status);

/// Ends the call with `result`. The reason is only for an observer, since a GPU's driver is silent.
[[noreturn]] void refuse_quietly(CUresult result, std::string_view reason);

/// Ends the call with CUDA_ERROR_INVALID_VALUE, because no allocation holds these bytes.
[[noreturn]] void refuse_range(const void* begin, size_t bytes);

}  // namespace heddle::driver
