// Numbers on their way between the host and the device.
#pragma once

#include <span>
#include <vector>

#include "common/device_array.h"

namespace dft {

/// Sums over a grid. Kernels add short runs in single precision, and this adds those in double
/// precision and in a fixed order, so a result is the same from run to run.
class Sums {
 public:
  /// Room for `count` sums of `parts` parts each, with the parts of one sum side by side.
  float* begin(int count, int parts);
  /// Waits for the device.
  std::vector<double> collect();

 private:
  app::DeviceArray<float> partials_;
  app::DeviceArray<double> totals_;
  int count_ = 0, parts_ = 0;
};

/// Weights that the host computes for the next kernel.
class Coefficients {
 public:
  /// The copy lasts until the next call.
  const float* send(std::span<const double> values);

 private:
  app::DeviceArray<float> values_;
};

}  // namespace dft
