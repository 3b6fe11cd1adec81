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

Tuning Tuning::for_current_device() { return device_is_cpu() ? kCpuTuning : kGpuTuning; }

}  // namespace mri
