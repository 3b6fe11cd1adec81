// What an observer sees of the host's calls.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "events/kernel_events.h"

namespace heddle::events {

/// A place in a stream, after `position` of its steps. Positions grow, but not one by one.
/// Streams are numbered from 1; stream 0 has no work.
struct StreamPoint {
  uint64_t stream = 0;
  uint64_t position = 0;
};

enum class MemoryKind : uint8_t { Pageable, Device, Pinned, Managed };

/// Memory that the program allocates or registers.
struct Allocation {
  std::byte* begin = nullptr;
  size_t size = 0;
  MemoryKind kind = MemoryKind::Device;
  /// The program's own memory, from cuMemHostRegister.
  bool is_registered = false;
  /// A graph allocates and frees it each time that it runs.
  bool belongs_to_graph = false;
  /// The memory of a CUarray.
  bool is_array = false;
};

/// One side of a copy or a fill: `slices` times `rows` runs of `row_bytes`.
struct Region {
  std::byte* begin = nullptr;
  MemoryKind kind = MemoryKind::Pageable;
  size_t row_bytes = 0;
  size_t rows = 1;
  size_t slices = 1;
  size_t row_pitch = 0;
  size_t slice_pitch = 0;

  size_t bytes() const { return row_bytes * rows * slices; }
};

/// Memory that a library's call touches.
struct Operand {
  Region region;
  bool is_written = false;
  /// The call computes with every element that it finds there.
  bool is_used = false;
};

/// Something that a stream will do. A graph's launch is the work of its nodes, in some order.
struct Work {
  enum class Kind : uint8_t { Launch, Copy, Fill, HostCall };

  Kind kind = Kind::Launch;
  /// Whoever has waited for this point, or a later one, comes after the work.
  StreamPoint point;
  std::string_view kernel;  ///< Of a launch: the PTX name.
  Region to;                ///< Of a copy or a fill.
  Region from;              ///< Of a copy.

  /// What a host call does.
  enum class Task : uint8_t { Function, Library, AwaitValue };
  Task task = Task::Function;
  /// Of a library's call, as far as it knows them before it runs. They last only for `on_work`.
  std::span<const Operand> operands;
};

/// Follows one piece of work through its stream. None of its functions may throw.
class WorkObserver {
 public:
  virtual ~WorkObserver() = default;

  /// On the issuing thread, once the work is in its stream. It may have begun, or even ended.
  virtual void on_queued() {}

  // On workers.
  virtual void begin() {}
  /// For a launch: its own grid, and then those that kernels launch, one after another.
  virtual std::unique_ptr<GridObserver> observe_grid(const GridInfo& /*grid*/) { return nullptr; }
  virtual void end() {}
};

/// Why the host has waited, or has found that it need not.
enum class WaitReason : uint8_t {
  Stream,
  Event,
  Device,    ///< Also within cuMemFree and the like. There is one wait for each stream.
  Query,     ///< cuStreamQuery or cuEventQuery has succeeded.
  Blocking,  ///< The call returns only when its own work is done, as cuMemcpy does.
};

}  // namespace heddle::events
