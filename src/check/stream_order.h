// Which of the streams' operations come before which, whatever the schedule: a vector clock with
// one entry for each stream. The host's threads share one clock, since their own synchronisation
// cannot be seen.
#pragma once

#include <map>
#include <mutex>
#include <string>

#include "events/host_events.h"
#include "observe/host_stack.h"

namespace heddle::check {

class StreamClock {
 public:
  bool covers(events::StreamPoint point) const { return position(point.stream) >= point.position; }
  uint64_t position(uint64_t stream) const;
  void include(events::StreamPoint point);
  void include(const StreamClock& other);

  bool operator==(const StreamClock&) const = default;

 private:
  std::map<uint64_t, uint64_t> positions_;
};

inline constexpr std::string_view kLibraryCall = "library call";

struct Operation {
  /// In the order of issue.
  uint64_t number = 0;
  events::StreamPoint point;
  /// What comes before it, and itself.
  StreamClock clock;
  observe::HostStack stack = {};
  /// "copy", "fill", "kernel", "free" or kLibraryCall.
  std::string_view name;

  bool follows(const Operation& other) const { return clock.covers(other.point); }
};

class StreamOrder {
 public:
  /// An operation that the calling thread issues now.
  std::shared_ptr<Operation> issue(events::StreamPoint point, std::string_view name);

  /// Completes the operation's clock as it begins to run.
  void begin(Operation& operation);

  /// A stream has found the value that it waited for. Any work so far may have written it, so all
  /// of that comes before all that has yet to begin.
  void note_value_seen();

  void note_stream_wait(events::StreamPoint waiter, events::StreamPoint awaited);
  void note_host_wait(events::StreamPoint awaited);

  StreamClock host_clock();

 private:
  StreamClock clock_at(events::StreamPoint point);
  void extend(events::StreamPoint point, const StreamClock& more);

  std::mutex mutex_;
  uint64_t issued_ = 0;
  StreamClock host_;
  StreamClock begun_;
  StreamClock before_last_value_;
  /// For each stream, what it has waited for from each position on.
  std::map<uint64_t, std::map<uint64_t, StreamClock>> histories_;
};

}  // namespace heddle::check
