// What copies and fills have in common.
#pragma once

#include <algorithm>

#include "driver/operation.h"
#include "engine/queue.h"

namespace heddle::driver {

/// The workers share a transfer in pieces of this size.
inline constexpr size_t kPieceBytes = size_t{1} << 20;

/// Up to this size, a transfer on an idle stream takes less time than handing it to a worker.
inline constexpr size_t kInlineBytes = size_t{128} << 10;

/// Which of a pair of API functions was called.
enum class Mode { Blocking, Async };

/// `a * b + c`. Throws CUDA_ERROR_INVALID_VALUE if that overflows.
inline size_t multiply_add(size_t a, size_t b, size_t c) {
  size_t result = 0;
  ensure(!__builtin_mul_overflow(a, b, &result) && !__builtin_add_overflow(result, c, &result));
  return result;
}

/// Fills in the block of a region, and checks that the extent, which is not empty, stays inside it.
/// Only the host's side of a copy may lie outside all blocks.
enum class Pageable { Allowed, Refused };
void locate(Region& region, Extent extent, Pageable pageable);

/// Calls `visit(x, y, z, bytes)` for each part of a row among bytes `begin` to `end` of the extent.
template <class Visit>
void for_each_run(Extent extent, size_t begin, size_t end, Visit visit) {
  while (begin < end) {
    size_t row = begin / extent.width;
    size_t x = begin % extent.width;
    size_t bytes = std::min(extent.width - x, end - begin);
    visit(x, row % extent.height, row / extent.height, bytes);
    begin += bytes;
  }
}

inline std::byte* at(const Region& region, size_t x, size_t y, size_t z) {
  return region.begin + z * region.slice_pitch + y * region.row_pitch + x;
}

/// Queues `transfer(begin, end)` for consecutive ranges of `bytes` bytes.
template <class Transfer>
void enqueue_in_pieces(engine::Queue& queue, size_t bytes, const Transfer& transfer) {
  if (bytes == 0) return;
  queue.run_pieces(round_up(bytes, kPieceBytes) / kPieceBytes, [=](size_t piece) {
    transfer(piece * kPieceBytes, std::min(bytes, (piece + 1) * kPieceBytes));
  });
}

}  // namespace heddle::driver
