// What the CPU device offers Heddle's libraries beyond the driver API: its workers.
#pragma once

#include <heddle/api_handles.h>

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "events/host_events.h"

namespace heddle::driver {

/// Host code that a stream runs in place of a kernel. A graph may run it many times.
struct LibraryCall {
  /// The workers share `run(0)` to `run(pieces - 1)`. An exception is a fault of the context.
  struct Stage {
    size_t pieces;
    std::function<void(size_t)> run;
  };

  std::string name;
  std::vector<Stage> stages;  ///< One after another.
  std::vector<events::Operand> operands;
};

struct LibraryServices {
  unsigned (*worker_count)();
  /// Whether the bytes lie in one allocation that a kernel could touch. A worker may ask too.
  bool (*is_device_memory)(const void* begin, size_t bytes);
  /// Gives a CUresult.
  int (*submit)(CUstream stream, LibraryCall call);
  /// For an observer: an argument is not device memory, and a function fails.
  void (*note_bad_range)(const void* begin, size_t bytes);
  void (*note_failure)(const char* function, int status);
};

/// The name under which the driver exports its LibraryServices.
inline constexpr const char* kLibraryServicesSymbol = "heddle_library_services";

}  // namespace heddle::driver
