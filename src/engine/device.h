// What the engine offers as a whole.
//
// Its threads and its state last until the process ends, so it works during static destruction.
// A shared library that contains it must be linked with `-z nodelete`. It does not survive a fork.
#pragma once

#include <cstddef>
#include <cstdint>

namespace heddle::engine {

inline constexpr uint32_t kMaxSharedBytes = 227 * 1024;
inline constexpr uint32_t kMaxParameterBytes = 32764;

/// How much of one launch can be started and not yet finished: as much as on an H100.
inline constexpr uint32_t kMaxResidentBlocks = 132 * 32;
inline constexpr uint32_t kMaxResidentThreads = 132 * 2048;

/// HEDDLE_THREADS, or else this process's share of the cores. Starts no thread.
/// Throws a UserError if the variable is malformed.
unsigned worker_count();

/// Reads all of the engine's settings, so that a malformed one throws its UserError here.
void check_settings();

enum class Limit { StackBytes, PrintfBytes, HeapBytes };

size_t limit(Limit limit);

/// False if the value is out of range, or if it is for the heap and a kernel has already used that.
bool set_limit(Limit limit, size_t value);

/// Writes what kernels have printed to stdout. Costs nothing if there is nothing.
void flush_printf();

/// Forgets what kernels have allocated with malloc, and restores the limits. No kernel may be
/// running.
void reset_device();

}  // namespace heddle::engine
