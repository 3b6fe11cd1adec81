// What the kernel compiler and the running engine agree on. Needs no LLVM.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ir/service.h"
#include "support/dim3.h"

namespace heddle::engine {

/// Device memory is one arena with a guard of this size on either side, which is never mapped.
/// An address that is at most half a guard from one that passed the arena test needs no test.
inline constexpr uint64_t kArenaGuardBytes = uint64_t{1} << 38;

/// This much on either side of any byte that a kernel may touch in the arena can be read, so a
/// gang loads neighbouring elements without a mask. Around shared memory it can be written too.
inline constexpr uint64_t kReadableMarginBytes = 4096;

inline constexpr Dim3 kMaxBlockSize = {1024, 1024, 64};
inline constexpr Dim3 kMaxGridSize = {0x7fffffff, 65535, 65535};

/// The one argument of compiled code. On the vector path a call runs whole blocks; on the
/// single-thread path it runs one thread. Only `block_offset` changes during a call.
struct KernelContext {
  Dim3 thread_index;  ///< Single-thread path only.
  Dim3 block_index;
  Dim3 block_size;
  Dim3 grid_size;
  /// The call runs this many blocks along x, and notes which of them is running.
  uint32_t fused_blocks;
  uint32_t block_offset;
  uint32_t dynamic_shared_size;
  uint32_t processor_index;
  uint32_t processor_count;
  uint64_t launch_id;
  /// The arena and the inner half of each guard.
  uint64_t arena_begin;
  uint64_t arena_size;
  // All four point into the arena, as does the stack pointer, and are aligned to 128 bytes.
  const std::byte* parameters;
  std::byte* module_data;
  std::byte* shared_window;
  std::byte* frame;
  /// A recursive call traps if the stack pointer is below this.
  uint64_t stack_limit;
  uint64_t (*service)(KernelContext*, ir::Service, uint64_t, uint64_t, uint64_t, uint64_t);
};

using KernelEntry = void (*)(KernelContext*);

/// What compiled code may assume about the launches that use it. The default assumes nothing.
struct LaunchFacts {
  /// All zero if unknown. {0, 1, 1} is any one-dimensional block.
  Dim3 block_size = {};
  /// Bit i: the i-th 8-byte word of the parameters is an address in the arena.
  uint64_t arena_parameters = 0;
  /// Those of them that are the start of an allocation, and that no other word repeats.
  uint64_t unshared_parameters = 0;
  /// Each of those addresses is a multiple of this.
  uint32_t parameter_alignment = 1;
  /// No memory outside the arena is registered, so an address that fails the test is wild.
  bool only_arena_memory = false;
  /// No allocation reaches 4 GiB, so a 32-bit index cannot wrap between two valid addresses.
  bool only_small_allocations = false;

  bool operator==(const LaunchFacts&) const = default;
};

}  // namespace heddle::engine
