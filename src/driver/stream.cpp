#include "driver/stream.h"

#include <pthread.h>

#include <algorithm>
#include <utility>

#include "driver/limits.h"
#include "driver/observed.h"

namespace heddle::driver {
namespace {

using StreamList = std::vector<std::shared_ptr<Stream>>;

/// Its work goes on, so the context remembers it until a later call finds it idle.
void destroy(Stream& stream) {
  stream.is_destroyed = true;
  // A checker must see the host wait for it, even if its work happens to be over.
  if (events::needs().exact_order) return;
  auto is_gone = [](const auto& other) {
    return other->is_destroyed && other->queue.mark().is_reached();
  };
  Context& context = *stream.context;
  std::erase_if(context.unjoined_streams, is_gone);
  std::erase_if(context.streams, is_gone);
}

/// The calling thread's default streams, one for each context that it has used. Unlike a
/// thread_local, they outlive the main thread's static destructors.
StreamList& per_thread_streams() {
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    pthread_key_create(&created, [](void* list) {
      std::unique_ptr<StreamList> streams(static_cast<StreamList*>(list));
      call([&] {
        for (const auto& stream : *streams) destroy(*stream);
      });
    });
    return created;
  }();
  if (!pthread_getspecific(key)) pthread_setspecific(key, new StreamList);
  return *static_cast<StreamList*>(pthread_getspecific(key));
}

Stream& per_thread_stream(Context& context) {
  StreamList& streams = per_thread_streams();
  std::erase_if(streams, [](const auto& stream) { return stream->life != stream->context->life; });
  auto found = std::ranges::find(streams, &context, &Stream::context);
  if (found != streams.end()) return **found;
  return *streams.emplace_back(create_stream(context, CU_STREAM_DEFAULT));
}

void join_blocking_streams(Context& context) {
  for (const auto& stream : context.streams) {
    if (stream->is_blocking() && stream->capture)
      stream->capture->invalidate(CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
  }
  for (const auto& stream : context.unjoined_streams) {
    context.legacy_stream->queue.wait_for(stream->queue.mark());
    stream->is_unjoined = false;
  }
  context.unjoined_streams.clear();
}

/// The end of the work that synchronizing the stream waits for.
engine::Marker end_of(Stream& stream) {
  if (stream.capture) stream.capture->invalidate(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  if (stream.is_legacy()) join_blocking_streams(*stream.context);
  forbid_unsafe_call();
  return stream.queue.mark();
}

void check_hint(CUstreamAttrID id) {
  ensure(id == CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW ||
         id == CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY ||
         id == CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN ||
         id == CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP);
}

int clamp_priority(int priority) { return std::clamp(priority, kGreatestPriority, kLeastPriority); }

}  // namespace

std::shared_ptr<Stream> create_stream(Context& context, unsigned flags) {
  auto stream = std::make_shared<Stream>(context);
  stream->flags = flags;
  context.streams.push_back(stream);
  return stream;
}

Stream& find_stream(CUstream handle) {
  if (!handle || handle == CU_STREAM_LEGACY) return *current_context().legacy_stream;
  if (handle == CU_STREAM_PER_THREAD) return per_thread_stream(current_context());
  auto& stream = find<Stream>(handle);
  stream.context->check();
  return stream;
}

engine::Queue& queue_for_work(Stream& stream) {
  Context& context = *stream.context;
  if (stream.is_legacy()) {
    join_blocking_streams(context);
    for (const auto& other : context.streams) other->is_behind_legacy = true;
  } else if (stream.is_blocking()) {
    if (std::exchange(stream.is_behind_legacy, false))
      stream.queue.wait_for(context.legacy_stream->queue.mark());
    if (!std::exchange(stream.is_unjoined, true)) context.unjoined_streams.push_back(share(stream));
  }
  return stream.queue;
}

void wait_for(Stream& stream, std::optional<events::WaitReason> reason) {
  const Context& context = *stream.context;
  wait_on_host(end_of(stream), reason);
  finish_wait(context);
}

void enqueue(engine::Queue& queue, const HostCall& call) {
  ObservedWork observed(queue, call);
  if (call.library) return enqueue_library_call(queue, call);
  queue.call([call] {
    CallbackScope scope;
    if (!call.faults->fault()) call.function(call.user_data);
  });
}

}  // namespace heddle::driver

using namespace heddle;
using namespace heddle::driver;

CUresult cuStreamCreate(CUstream* stream, unsigned int flags) {
  return cuStreamCreateWithPriority(stream, flags, kLeastPriority);
}

CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned int flags, int priority) {
  return call([&] {
    Context& context = current_context();
    CUstream& out = required(stream);
    ensure(has_only(flags, CU_STREAM_NON_BLOCKING));
    std::shared_ptr<Stream> created = create_stream(context, flags);
    created->priority = clamp_priority(priority);
    out = created->handle();
    publish(std::move(created));
  });
}

CUresult cuStreamDestroy(CUstream stream) {
  return call([&] {
    std::shared_ptr<Stream> doomed = share(find<Stream>(stream));
    doomed->context->check();
    leave_capture(*doomed);
    withdraw(*doomed);
    destroy(*doomed);
  });
}

CUresult cuStreamGetFlags(CUstream stream, unsigned int* flags) {
  return call([&] { required(flags) = find_stream(stream).flags; });
}

CUresult cuStreamGetPriority(CUstream stream, int* priority) {
  return call([&] { required(priority) = find_stream(stream).priority; });
}

CUresult cuStreamGetId(CUstream stream, unsigned long long* id) {
  return call([&] { required(id) = find_stream(stream).id; });
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext* context) {
  return call([&] { required(context) = find_stream(stream).context->handle(); });
}

CUresult cuStreamGetDevice(CUstream stream, CUdevice* device) {
  return call([&] { required(device) = find_stream(stream).context->device; });
}

CUresult cuStreamGetAttribute(CUstream stream, CUstreamAttrID id, CUstreamAttrValue* value) {
  return call([&] {
    Stream& found = find_stream(stream);
    if (id == CU_LAUNCH_ATTRIBUTE_PRIORITY) {
      required(value).priority = found.priority;
    } else {
      check_hint(id);
      required(value) = found.hints[id];
    }
  });
}

CUresult cuStreamSetAttribute(CUstream stream, CUstreamAttrID id, const CUstreamAttrValue* value) {
  return call([&] {
    Stream& found = find_stream(stream);
    if (id == CU_LAUNCH_ATTRIBUTE_PRIORITY) {
      found.priority = clamp_priority(required(value).priority);
    } else {
      check_hint(id);
      found.hints[id] = required(value);
    }
  });
}

CUresult cuStreamCopyAttributes(CUstream destination, CUstream source) {
  return call([&] { find_stream(destination).hints = find_stream(source).hints; });
}

CUresult cuStreamQuery(CUstream stream) {
  return call([&] {
    Stream& found = find_stream(stream);
    if (!query_on_host(end_of(found))) return CUDA_ERROR_NOT_READY;
    finish_wait(*found.context);
    return CUDA_SUCCESS;
  });
}

CUresult cuStreamSynchronize(CUstream stream) {
  return call([&] { wait_for(find_stream(stream), events::WaitReason::Stream); });
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* user_data) {
  return call([&] {
    ensure(function != nullptr);
    Stream& found = find_stream(stream);
    submit(found, HostCall{function, user_data, found.context->faults});
  });
}

CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void* user_data,
                             unsigned int flags) {
  return call([&] {
    ensure(callback != nullptr && flags == 0);
    Stream& found = find_stream(stream);
    if (found.capture) found.capture->invalidate(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    engine::Queue& queue = queue_for_work(found);
    ObservedWork observed(queue, HostCall());
    queue.call([=, faults = found.context->faults] {
      CallbackScope scope;
      callback(stream, result_of(*faults), user_data);
    });
  });
}
