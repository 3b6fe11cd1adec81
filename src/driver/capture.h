// Stream capture: work that is submitted to the streams of a capture becomes nodes of its graph.
#pragma once

#include <thread>

#include "driver/operation.h"

namespace heddle::driver {

struct Context;
struct Stream;

struct Capture {
  uintptr_t id = 0;
  std::shared_ptr<Graph> graph;
  bool owns_graph = true;
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_GLOBAL;
  std::thread::id thread;
  bool is_invalidated = false;
  /// The first is where it began. Empty once it has ended.
  std::vector<std::shared_ptr<Stream>> streams;

  bool is_active() const { return !streams.empty(); }

  /// Throws if it has been invalidated.
  void check() const { ensure(!is_invalidated, CUDA_ERROR_STREAM_CAPTURE_INVALIDATED); }

  /// Fails both the capture and the call that it could not take.
  [[noreturn]] void invalidate(CUresult result) {
    is_invalidated = true;
    throw Failure{result};
  }
};

/// Adds a node after the frontier of a capturing stream.
void capture(Stream& stream, Operation operation);

/// Makes the stream's later work depend on these nodes too, bringing it into their capture.
void join_capture(Stream& stream, const std::shared_ptr<Capture>& capture,
                  std::span<const CUgraphNode> nodes);

/// For a stream that is being destroyed.
void leave_capture(Stream& stream);

void abandon_captures(const Context& context);

/// For calls that wait for the whole context.
void forbid_if_capturing(const Context& context);

/// For calls that a graph would not replay, such as cuMemAlloc. The capture modes say who may make
/// them.
void forbid_unsafe_call();

}  // namespace heddle::driver
