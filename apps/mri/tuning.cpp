#include "mri/tuning.h"

#include <string_view>

#include "common/error.h"

namespace mri {

bool device_is_cpu() {
  int device = 0;
  cudaDeviceProp properties{};
  app::check(cudaGetDevice(&device));
  app::check(cudaGetDeviceProperties(&properties, device));
  return std::string_view(properties.name).starts_with("Heddle");
}

Tuning Tuning::for_current_device() {
  // A core runs a whole block, so more workers would only add bookkeeping.
  constexpr Tuning kCpu{.column_lanes = 16,
                        .row_lanes = 16,
                        .workers = 1,
                        .vector_unit = true,
                        .slab_bytes = 4 << 20};
  constexpr Tuning kGpu{.column_lanes = 16,
                        .row_lanes = 16,
                        .workers = 16,
                        .vector_unit = false,
                        .slab_bytes = 128 << 20};
  return device_is_cpu() ? kCpu : kGpu;
}

}  // namespace mri
