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
  /// The FFT's shared memory is laid out for a CPU's vector unit, and not for a GPU's banks.
  bool vector_unit;
  /// How much of a spectrum is in flight at once. It should stay in a cache.
  size_t slab_bytes;

  static Tuning for_current_device();
};

/// A core runs a whole block, so more workers would only add bookkeeping.
constexpr Tuning kCpuTuning{
    .column_lanes = 16, .row_lanes = 16, .workers = 1, .vector_unit = true, .slab_bytes = 4 << 20};
constexpr Tuning kGpuTuning{.column_lanes = 16,
                            .row_lanes = 16,
                            .workers = 16,
                            .vector_unit = false,
                            .slab_bytes = 128 << 20};

}  // namespace mri
