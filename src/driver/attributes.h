#pragma once

#include "driver/call.h"

namespace heddle::driver {

/// The value that all CPU devices share.
int common_attribute(CUdevice_attribute attribute);

inline bool is_at_most(size_t size, CUdevice_attribute limit) {
  return size <= static_cast<size_t>(common_attribute(limit));
}

}  // namespace heddle::driver
