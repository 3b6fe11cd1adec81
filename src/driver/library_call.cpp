#include "driver/library_call.h"

#include "driver/observed.h"
#include "driver/stream.h"
#include "engine/device.h"
#include "engine/memory.h"
#include "support/log.h"

namespace heddle::driver {
namespace {

bool is_device_memory(const void* begin, size_t bytes) {
  std::optional<engine::Allocation> allocation = engine::find_allocation(begin);
  return allocation &&
         bytes <= allocation->size - (static_cast<const std::byte*>(begin) - allocation->begin);
}

/// What a program gets if it reads the function out of a graph's host node.
void run_alone(void* work) {
  for (const LibraryCall::Stage& stage : static_cast<const LibraryCall*>(work)->stages) {
    for (size_t piece = 0; piece < stage.pieces; ++piece) stage.run(piece);
  }
}

int submit_call(CUstream handle, LibraryCall work) {
  return call([&] {
    Stream& stream = find_stream(handle);
    auto shared = std::make_shared<LibraryCall>(std::move(work));
    submit(stream, HostCall{run_alone, shared.get(), stream.context->faults, shared});
  });
}

}  // namespace

void enqueue_library_call(engine::Queue& queue, const HostCall& call) {
  for (const LibraryCall::Stage& stage : call.library->stages) {
    queue.run_pieces(stage.pieces, [call, &stage](size_t piece) {
      try {
        if (!call.faults->fault()) stage.run(piece);
      } catch (const std::exception& error) {
        if (call.faults->raise(engine::Fault::IllegalAddress))
          report_error(fmt::format("{}: {}", call.library->name, error.what()));
      }
    });
  }
}

extern "C" __attribute__((visibility("default"))) const LibraryServices heddle_library_services = {
    engine::worker_count, is_device_memory, submit_call, note_bad_range, note_library_error};

}  // namespace heddle::driver
