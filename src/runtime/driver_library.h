// Chooses and loads the driver: NVIDIA's for a GPU, or Heddle's for the CPU.
#pragma once

#include <cuda.h>

namespace heddle::runtime {

struct DriverLibrary {
  void* handle = nullptr;
  /// Without a handle, what every call returns. The reason has been reported.
  CUresult failure = CUDA_ERROR_NO_DEVICE;
  bool is_heddle = false;
  /// Finding out whether it works took a cuInit that the program had not made.
  bool was_initialized_early = false;
};

/// The driver that HEDDLE_DEVICE selects. It is loaded by the first call, and never unloaded.
const DriverLibrary& driver_library();

}  // namespace heddle::runtime
