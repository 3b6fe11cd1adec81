#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace heddle::toolchain {

struct Device {
  std::string name;
  unsigned capability;  ///< 90 for compute capability 9.0.
  size_t memory_bytes;
};

/// The devices that a program would see now, from the runtime library itself.
/// Throws a UserError if there are none.
std::vector<Device> list_devices();

}  // namespace heddle::toolchain
