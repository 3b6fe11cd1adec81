// The one interface through which `heddle check` and `heddle profile` watch a program.
//
// An observer is a shared library that exports `heddle_create_observer`. The CPU driver loads the
// one that HEDDLE_OBSERVER names, so child processes get it too. Without one, kernels are compiled
// without events and the driver tests one pointer for each call.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "events/host_events.h"

namespace heddle::events {

/// What follows an isolated allocation, besides the rest of its last page and one more. It keeps a
/// pointer that has been moved by a few times the size, rightly or not, out of other allocations.
constexpr uint64_t isolation_gap(uint64_t size) {
  constexpr uint64_t kUnit = 64 << 10;
  return std::clamp<uint64_t>(3 * size / kUnit, 1, 1024) * kUnit;
}

struct Needs {
  Probes probes = Probes::None;
  /// Each allocation has whole pages of its own and a gap after it, and the addresses of freed
  /// memory stay mapped and unused for as long as possible. Arrays count as allocations.
  bool isolated_allocations = false;
  /// Streams show no order that the program has not asked for: a graph's branches each have one,
  /// and the work under a conditional node has that node's point.
  bool exact_order = false;
};

/// Lasts until the process ends. Unless noted, it is called within the program's own call, so a
/// backtrace finds the caller. Threads may call at once. Only `rebuild` may throw.
class Observer {
 public:
  virtual Needs needs() const = 0;

  /// A container to load in place of this one.
  /// Throws a UserError.
  virtual std::optional<std::string> rebuild(std::string_view /*container*/) {
    return std::nullopt;
  }

  virtual void on_allocate(const Allocation& /*allocation*/) {}
  /// The work before `after` may still use the memory; cuMemFree has waited for all work.
  virtual void on_free(const std::byte* /*begin*/, StreamPoint /*after*/) {}
  /// The memory goes with its context.
  virtual void on_abandon(const std::byte* /*begin*/) {}

  /// On a worker, for isolated allocations: kernels' calls of malloc will be served from here.
  virtual void on_device_heap(std::span<std::byte> /*heap*/) {}

  /// May give null. The launches under a graph's conditional node come from another thread.
  virtual std::shared_ptr<WorkObserver> on_work(const Work& /*work*/) { return nullptr; }

  /// What follows `waiter` in its stream comes after `awaited`: because of an event, or of the
  /// legacy stream's rules.
  virtual void on_stream_wait(StreamPoint /*waiter*/, StreamPoint /*awaited*/) {}

  /// Around a wait of the host's. The first is left out if it does not block.
  virtual void before_host_wait(WaitReason /*reason*/) {}
  virtual void after_host_wait(StreamPoint /*awaited*/, WaitReason /*reason*/) {}

  /// The program asks how long it has taken to reach an event, which is at that point.
  virtual void on_event_timed(StreamPoint /*point*/) {}

  /// A call is about to fail, for this reason.
  virtual void on_refusal(std::string_view /*reason*/) {}

  /// A call is about to fail, since these bytes are not within one allocation.
  virtual void on_bad_range(const std::byte* /*begin*/, size_t /*bytes*/) {}

  /// A call that the program has made through Heddle's runtime library fails, in either API.
  virtual void on_api_error(int /*code*/, std::string_view /*name*/) {}
  /// A function of cuBLAS, cuFFT or another of Heddle's libraries fails.
  virtual void on_library_error(std::string_view /*function*/, int /*status*/) {}
  /// cudaGetLastError or cudaPeekAtLastError has told the calling thread of an error.
  virtual void on_error_read() {}

 protected:
  ~Observer() = default;
};

/// Null in a plain run. Throws a UserError if the library cannot be loaded.
Observer* observer();

/// Those of the observer, or none.
const Needs& needs();

}  // namespace heddle::events

extern "C" [[gnu::visibility("default")]] heddle::events::Observer* heddle_create_observer();
