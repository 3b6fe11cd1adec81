// The device that the calling thread uses.
#pragma once

#include <cuda_runtime.h>

#include <string>

#include "common/error.h"

namespace app {

inline std::string device_name() {
  int device = 0;
  cudaDeviceProp properties{};
  check(cudaGetDevice(&device));
  check(cudaGetDeviceProperties(&properties, device));
  return properties.name;
}

}  // namespace app
