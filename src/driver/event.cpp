#include "driver/event.h"

#include "driver/observed.h"
#include "driver/shared_event.h"
#include "driver/stream.h"

namespace heddle::driver {
namespace {

Event& catch_up(Event& event) {
  if (event.shared) event.shared->catch_up(event.marker, event.context->faults);
  return event;
}

/// For the host, which cannot ask about work that has only been captured.
Event& find_uncaptured_event(CUevent handle) {
  Event& event = find_event(handle);
  if (event.capture && event.capture->is_active())
    event.capture->invalidate(CUDA_ERROR_CAPTURED_EVENT);
  ensure(!event.capture);
  forbid_unsafe_call();
  return catch_up(event);
}

}  // namespace

Event& find_event(CUevent handle) {
  auto& event = find<Event>(handle);
  event.context->check();
  return event;
}

void enqueue(engine::Queue& queue, const EventWait& wait) {
  queue.wait_for(catch_up(*wait.event).marker);
}

void enqueue(engine::Queue& queue, const EventRecord& record) {
  Event& event = *record.event;
  if (!(event.flags & CU_EVENT_DISABLE_TIMING)) {
    bool is_idle = queue.mark().is_reached();
    event.time = std::make_shared<Event::Time>(Event::Time::clock::now());
    if (!is_idle) queue.run([time = event.time] { *time = Event::Time::clock::now(); });
  }
  if (event.shared) event.shared->record(queue);
  event.marker = queue.mark();
  event.capture = nullptr;
  event.is_recorded = true;
}

}  // namespace heddle::driver

using namespace heddle;
using namespace heddle::driver;

CUresult cuEventCreate(CUevent* event, unsigned int flags) {
  return call([&] {
    Context& context = current_context();
    CUevent& out = required(event);
    ensure(
        has_only(flags, CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING | CU_EVENT_INTERPROCESS));
    ensure(!(flags & CU_EVENT_INTERPROCESS) || (flags & CU_EVENT_DISABLE_TIMING));
    auto shared = flags & CU_EVENT_INTERPROCESS ? std::make_shared<SharedEvent>() : nullptr;
    auto created = create<Event>(&context);
    created->shared = std::move(shared);
    created->flags = flags;
    out = created->handle();
  });
}

CUresult cuEventDestroy(CUevent event) {
  return call([&] { withdraw(find_event(event)); });
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  return cuEventRecordWithFlags(event, stream, CU_EVENT_RECORD_DEFAULT);
}

CUresult cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned int flags) {
  return call([&] {
    Stream& target = find_stream(stream);
    Event& recorded = find_event(event);
    ensure(recorded.context == target.context, CUDA_ERROR_INVALID_HANDLE);
    ensure(has_only(flags, CU_EVENT_RECORD_EXTERNAL));
    ensure(!flags || target.capture, CUDA_ERROR_ILLEGAL_STATE);
    if (!target.capture || flags) return submit(target, EventRecord{share(recorded)});
    target.capture->check();
    recorded.capture = target.capture;
    recorded.frontier = target.frontier;
  });
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned int flags) {
  return call([&] {
    Stream& waiter = find_stream(stream);
    Event& awaited = find_event(event);
    ensure(has_only(flags, CU_EVENT_WAIT_EXTERNAL));
    ensure(!flags || waiter.capture, CUDA_ERROR_ILLEGAL_STATE);
    if (flags || (!waiter.capture && !awaited.capture)) {
      submit(waiter, EventWait{share(awaited)});
    } else if (awaited.capture) {
      join_capture(waiter, awaited.capture, awaited.frontier);
    } else if (awaited.is_recorded) {
      waiter.capture->invalidate(CUDA_ERROR_STREAM_CAPTURE_ISOLATION);
    }
  });
}

CUresult cuEventQuery(CUevent event) {
  return call([&] {
    Event& found = find_uncaptured_event(event);
    if (!query_on_host(found.marker)) return CUDA_ERROR_NOT_READY;
    finish_wait(*found.context);
    return CUDA_SUCCESS;
  });
}

CUresult cuEventSynchronize(CUevent event) {
  return call([&] {
    Event& found = find_uncaptured_event(event);
    const Context& context = *found.context;
    wait_on_host(found.marker, events::WaitReason::Event);
    finish_wait(context);
  });
}

CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  return call([&] {
    const Event& first = find_uncaptured_event(start);
    const Event& last = find_uncaptured_event(end);
    ensure(first.time && last.time && first.context == last.context, CUDA_ERROR_INVALID_HANDLE);
    for (const Event* event : {&first, &last}) {
      if (events::observer() != nullptr) events::observer()->on_event_timed(event->marker.point());
    }
    if (!first.marker.is_reached() || !last.marker.is_reached()) return CUDA_ERROR_NOT_READY;
    required(milliseconds) =
        std::chrono::duration<float, std::milli>(*last.time - *first.time).count();
    return CUDA_SUCCESS;
  });
}
