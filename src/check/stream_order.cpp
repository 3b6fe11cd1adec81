#include "check/stream_order.h"

#include <algorithm>

namespace heddle::check {

using events::StreamPoint;

uint64_t StreamClock::position(uint64_t stream) const {
  auto found = positions_.find(stream);
  return found == positions_.end() ? 0 : found->second;
}

void StreamClock::include(StreamPoint point) {
  if (!covers(point)) positions_[point.stream] = point.position;
}

void StreamClock::include(const StreamClock& other) {
  for (auto [stream, position] : other.positions_) include({stream, position});
}

std::shared_ptr<Operation> StreamOrder::issue(StreamPoint point, std::string_view name) {
  observe::HostStack stack = observe::capture_host_stack();
  std::scoped_lock lock(mutex_);
  extend(point, host_);
  return std::make_shared<Operation>(Operation{++issued_, point, clock_at(point), stack, name});
}

void StreamOrder::begin(Operation& operation) {
  std::scoped_lock lock(mutex_);
  begun_.include(operation.point);
  operation.clock.include(before_last_value_);
}

void StreamOrder::note_value_seen() {
  std::scoped_lock lock(mutex_);
  before_last_value_ = begun_;
}

void StreamOrder::note_stream_wait(StreamPoint waiter, StreamPoint awaited) {
  std::scoped_lock lock(mutex_);
  extend(waiter, clock_at(awaited));
}

void StreamOrder::note_host_wait(StreamPoint awaited) {
  std::scoped_lock lock(mutex_);
  host_.include(clock_at(awaited));
  host_.include(before_last_value_);
  // Whatever is issued from now on knows that much from the host.
  auto& history = histories_[awaited.stream];
  history.erase(history.begin(), history.upper_bound(awaited.position));
  if (history.empty()) histories_.erase(awaited.stream);
}

StreamClock StreamOrder::host_clock() {
  std::scoped_lock lock(mutex_);
  return host_;
}

StreamClock StreamOrder::clock_at(StreamPoint point) {
  auto& history = histories_[point.stream];
  auto after = history.upper_bound(point.position);
  StreamClock clock = after == history.begin() ? StreamClock() : std::prev(after)->second;
  clock.include(point);
  return clock;
}

void StreamOrder::extend(StreamPoint point, const StreamClock& more) {
  StreamClock before = clock_at(point);
  StreamClock after = before;
  after.include(more);
  if (after != before) histories_[point.stream][point.position] = std::move(after);
}

}  // namespace heddle::check
