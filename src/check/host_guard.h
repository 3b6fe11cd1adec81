// The host's own accesses: host-pointer, use-after-free, and stream-race with unfinished work.
//
// Host code is not instrumented. Instead, whenever the device is idle, the pages that the host must
// not touch are protected: device memory, freed memory, and the pinned or managed memory of work
// that it has not waited for. A touch faults, is reported, and then goes ahead. An innocent touch
// of such a page is stepped over, so that the rest of the page stays guarded.
#pragma once

#include <chrono>

#include "check/objects.h"
#include "check/signal_handler.h"

namespace heddle::check {

class HostGuard {
 public:
  /// Whether to protect memory after this call. Doing so takes some microseconds, so a call that is
  /// made again and again is guarded ever more rarely, once that has become a burden.
  bool is_due(observe::HostStack call);

  /// Memory is open from the first of these until the last one ends, and then until `protect`.
  void begin_work();
  void end_work();

  /// Does nothing while there is work.
  void protect();
  void open();

  /// A host function may tell the host's other threads how far its stream has come.
  void note_host_function(const Operation& operation);

  /// Whether the host can know that the work up to this point has ended.
  bool may_know_of(events::StreamPoint point);

 private:
  using Clock = std::chrono::steady_clock;

  struct Range {
    uint64_t begin;
    uint64_t end;
    int access;
    /// It lasts for one instruction.
    bool is_brief = false;
  };

  static void handle_fault(int number, siginfo_t* info, void* context);
  static void handle_step(int number, siginfo_t* info, void* context);

  struct Handlers {
    SignalHandler fault{SIGSEGV, handle_fault};
    SignalHandler step{SIGTRAP, handle_step};
  };

  void open_locked();
  void find_hazards(Object& object, const StreamClock& clock, uint32_t floor);
  void add(const Object& object, uint64_t begin, uint64_t end, int access);
  StreamClock known_to_host();
  bool explain_fault(uint64_t address, void* context);
  bool take_step();
  void end_step();
  /// The one that was applied last.
  const Range* range_at(uint64_t address) const;
  int judge(Object& object, uint64_t address, bool is_write, observe::HostStack stack);

  static inline const Handlers* handlers_ = nullptr;
  std::mutex mutex_;
  std::map<observe::HostStack, uint64_t> calls_;
  Clock::time_point start_ = Clock::now();
  Clock::duration time_spent_ = {};
  unsigned work_ = 0;
  StreamClock seen_by_host_functions_;
  /// In the order in which they were applied.
  std::vector<Range> ranges_;
  /// The instructions that were stepped over since `protect`, and in all.
  unsigned recent_steps_ = 0;
  unsigned steps_ = 0;
  /// Where the latest fault that was nobody's was, in case it only lost a race with `open`.
  uint64_t last_unexplained_ = 0;
};

}  // namespace heddle::check
