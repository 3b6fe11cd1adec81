#include "driver/capture.h"

#include <algorithm>
#include <utility>

#include "driver/graph.h"
#include "driver/stream.h"

namespace heddle::driver {
namespace {

struct ActiveCaptures : std::vector<std::shared_ptr<Capture>> {};

constinit thread_local CUstreamCaptureMode thread_mode = CU_STREAM_CAPTURE_MODE_GLOBAL;

void extend_frontier(Stream& stream, std::span<const CUgraphNode> nodes) {
  for (CUgraphNode node : nodes) {
    if (std::ranges::count(stream.frontier, node) == 0) stream.frontier.push_back(node);
  }
}

Capture& begin(Stream& stream, CUstreamCaptureMode mode) {
  ensure(mode <= CU_STREAM_CAPTURE_MODE_RELAXED);
  ensure(!stream.is_legacy(), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  ensure(!stream.capture, CUDA_ERROR_ILLEGAL_STATE);
  stream.capture = std::make_shared<Capture>(Capture{.id = Object::new_id(),
                                                     .mode = mode,
                                                     .thread = std::this_thread::get_id(),
                                                     .streams = {share(stream)}});
  return *lasting<ActiveCaptures>().emplace_back(stream.capture);
}

void end(const std::shared_ptr<Capture>& capture) {
  for (const auto& stream : std::exchange(capture->streams, {})) {
    stream->capture = nullptr;
    stream->frontier.clear();
  }
  if (capture->is_invalidated && capture->owns_graph) destroy_graph(*capture->graph);
  capture->graph = nullptr;
  std::erase(lasting<ActiveCaptures>(), capture);
}

/// Whether the work of every other stream comes before the first one's frontier.
bool is_joined(const Capture& capture) {
  if (capture.streams.size() == 1) return true;
  std::set<const Node*> joined =
      with_ancestors(find_nodes(*capture.graph, capture.streams.front()->frontier));
  return std::ranges::all_of(capture.streams, [&](const auto& stream) {
    return std::ranges::all_of(stream->frontier,
                               [&](CUgraphNode node) { return joined.contains(&find_node(node)); });
  });
}

CUstreamCaptureStatus status_of(const Stream& stream) {
  if (stream.is_legacy()) {
    auto is_implicated = [](const auto& other) { return other->is_blocking() && other->capture; };
    ensure(std::ranges::none_of(stream.context->streams, is_implicated),
           CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
  }
  if (!stream.capture) return CU_STREAM_CAPTURE_STATUS_NONE;
  return stream.capture->is_invalidated ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
                                        : CU_STREAM_CAPTURE_STATUS_ACTIVE;
}

}  // namespace

void capture(Stream& stream, Operation operation) {
  stream.capture->check();
  Graph& graph = *stream.capture->graph;
  stream.frontier = {
      add_node(graph, find_nodes(graph, stream.frontier), std::move(operation)).handle()};
}

void join_capture(Stream& stream, const std::shared_ptr<Capture>& capture,
                  std::span<const CUgraphNode> nodes) {
  ensure(capture->is_active());
  capture->check();
  if (stream.is_legacy()) capture->invalidate(CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
  if (!stream.capture) {
    stream.capture = capture;
    capture->streams.push_back(share(stream));
  } else if (stream.capture != capture) {
    capture->is_invalidated = true;
    stream.capture->invalidate(CUDA_ERROR_STREAM_CAPTURE_MERGE);
  }
  extend_frontier(stream, nodes);
}

void leave_capture(Stream& stream) {
  std::shared_ptr<Capture> capture = stream.capture;
  if (!capture || capture->streams.front().get() != &stream) return;
  capture->is_invalidated = true;
  end(capture);
}

void abandon_captures(const Context& context) {
  for (const auto& stream : context.streams) leave_capture(*stream);
}

void forbid_if_capturing(const Context& context) {
  for (const auto& capture : lasting<ActiveCaptures>()) {
    if (capture->streams.front()->context == &context)
      capture->invalidate(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  }
}

void forbid_unsafe_call() {
  if (thread_mode == CU_STREAM_CAPTURE_MODE_RELAXED) return;
  for (const auto& capture : lasting<ActiveCaptures>()) {
    bool is_ours = capture->thread == std::this_thread::get_id();
    bool are_both_global = capture->mode == CU_STREAM_CAPTURE_MODE_GLOBAL &&
                           thread_mode == CU_STREAM_CAPTURE_MODE_GLOBAL;
    if (is_ours ? capture->mode != CU_STREAM_CAPTURE_MODE_RELAXED : are_both_global)
      capture->invalidate(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  }
}

}  // namespace heddle::driver

using namespace heddle::driver;

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  return call([&] {
    Capture& capture = begin(find_stream(stream), mode);
    capture.graph = create<Graph>();
  });
}

CUresult cuStreamBeginCaptureToGraph(CUstream stream, CUgraph graph,
                                     const CUgraphNode* dependencies,
                                     const CUgraphEdgeData* edge_data, size_t count,
                                     CUstreamCaptureMode mode) {
  return call([&] {
    Stream& origin = find_stream(stream);
    Graph& target = find_graph(graph);
    find_nodes(target, required(dependencies, count));
    check_edge_data(edge_data, count);
    Capture& capture = begin(origin, mode);
    capture.graph = share(target);
    capture.owns_graph = false;
    extend_frontier(origin, {dependencies, count});
  });
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  return call([&] {
    answer(graph, nullptr);
    Stream& origin = find_stream(stream);
    std::shared_ptr<Capture> capture = origin.capture;
    ensure(capture != nullptr, CUDA_ERROR_ILLEGAL_STATE);
    if (capture->streams.front().get() != &origin)
      capture->invalidate(CUDA_ERROR_STREAM_CAPTURE_UNMATCHED);

    CUresult result = CUDA_SUCCESS;
    if (capture->mode != CU_STREAM_CAPTURE_MODE_RELAXED &&
        capture->thread != std::this_thread::get_id()) {
      result = CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD;
    } else if (capture->is_invalidated) {
      result = CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
    } else if (!is_joined(*capture)) {
      result = CUDA_ERROR_STREAM_CAPTURE_UNJOINED;
    } else {
      answer(graph, capture->graph->handle());
    }
    capture->is_invalidated = result != CUDA_SUCCESS;
    end(capture);
    return result;
  });
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) {
  return call([&] { required(status) = status_of(find_stream(stream)); });
}

CUresult cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id,
                                CUgraph* graph, const CUgraphNode** dependencies,
                                const CUgraphEdgeData** edge_data, size_t* count) {
  return call([&] {
    Stream& found = find_stream(stream);
    required(status) = status_of(found);
    if (*status != CU_STREAM_CAPTURE_STATUS_ACTIVE) return;
    found.frontier_edge_data.resize(found.frontier.size());
    answer(id, found.capture->id);
    answer(graph, found.capture->graph->handle());
    answer(dependencies, found.frontier.data());
    answer(edge_data, found.frontier_edge_data.data());
    answer(count, found.frontier.size());
  });
}

CUresult cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode* dependencies,
                                           const CUgraphEdgeData* edge_data, size_t count,
                                           unsigned int flags) {
  return call([&] {
    Stream& found = find_stream(stream);
    ensure(found.capture != nullptr, CUDA_ERROR_ILLEGAL_STATE);
    ensure(has_only(flags, CU_STREAM_SET_CAPTURE_DEPENDENCIES));
    find_nodes(*found.capture->graph, required(dependencies, count));
    check_edge_data(edge_data, count);
    std::vector nodes(dependencies, dependencies + count);  // They may be the frontier itself.
    if (flags == CU_STREAM_SET_CAPTURE_DEPENDENCIES) found.frontier.clear();
    extend_frontier(found, nodes);
  });
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode) {
  return call([&] {
    ensure(required(mode) <= CU_STREAM_CAPTURE_MODE_RELAXED);
    std::swap(*mode, thread_mode);
  });
}
