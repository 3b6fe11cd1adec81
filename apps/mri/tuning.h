// The choices that affect speed alone, and that differ between a GPU and a CPU.
#pragma once

#include <cstddef>

namespace mri {

bool device_is_cpu();

struct Tuning {
  /// The lines that one block of an FFT transforms side by side: a power of two.
  int column_lanes;
  /// Likewise for lines along x. At most 16.
  int row_lanes;
  /// The threads that share the butterflies of one line.
  int workers;
  /// Neighboring threads read along a row, and not one row each.
  bool coalesce_rows;
  /// How much of a spectrum is in flight at once. It should stay in a cache.
  size_t slab_bytes;

  static Tuning for_current_device();
};

}  // namespace mri
