// How a library reaches the device.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "driver/library_call.h"

namespace heddle::libs {

using Stage = driver::LibraryCall::Stage;

/// Makes sure that the thread has a live context, as a call of the runtime API would.
void enter_context();

/// Ends the call unless this CUresult is success.
void check(int result);

// The rest is for the CPU device.

unsigned worker_count();

bool is_device_memory(const void* begin, size_t bytes);

/// Ends the call with a message unless the bytes lie in one allocation of device memory.
void check_device_memory(const void* begin, size_t bytes);

/// Queues the stages in the stream, or captures them. The operands are for `heddle check`.
void submit(CUstream stream, std::vector<Stage> stages, std::vector<events::Operand> operands);

/// Without an observer, nobody reads the operands.
bool is_observed();

/// Tells an observer, if there is one, that the current function fails.
void note_failure(int status);

/// An axis of an array, with its step in bytes.
struct Axis {
  int64_t length;
  int64_t step;
};

/// The array as rows and slices. Nothing if it has more axes than those, or if they interleave.
std::optional<events::Region> region_of(void* begin, int64_t element_bytes, std::vector<Axis> axes);

void synchronize(CUstream stream);

/// `a * b + c`. Ends the call as invalid if that overflows.
int64_t multiply_add(int64_t a, int64_t b, int64_t c = 0);

constexpr int64_t divide_up(int64_t value, int64_t unit) { return (value + unit - 1) / unit; }

}  // namespace heddle::libs
